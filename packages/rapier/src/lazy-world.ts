import { type Rapier, slotOf, type World } from "./engine.js";

type Shell = Parameters<Rapier["World"]["fromRaw"]>[0];

/** Takes the place of a set's table of JavaScript objects, and makes each when it is first asked for. */
class LazyTable<T> {
  private readonly made = new Map<number, T>();

  constructor(
    private readonly raw: { contains(handle: number): boolean; len(): number },
    private readonly forEachHandle: (visit: (handle: number) => void) => void,
    private readonly make: (handle: number) => T,
  ) {}

  get(handle: number): T | null {
    const known = this.made.get(slotOf(handle));
    if (known || !this.raw.contains(handle)) return known ?? null;
    const item = this.make(handle);
    this.set(handle, item);
    return item;
  }

  set(handle: number, item: T): void {
    this.made.set(slotOf(handle), item);
  }

  delete(handle: number): void {
    this.made.delete(slotOf(handle));
  }

  clear(): void {
    this.made.clear();
  }

  len(): number {
    return this.raw.len();
  }

  getAll(): T[] {
    const all: T[] = [];
    this.forEachHandle((handle) => all.push(this.get(handle) as T));
    return all;
  }

  forEach(visit: (item: T) => void): void {
    for (const item of this.getAll()) visit(item);
  }
}

/**
 * The World of a restored snapshot. Rapier would make an object for every body and collider at once, which
 * takes about as long as restoring them, and a path meets few.
 */
export function lazyWorld(rapier: Rapier, shell: Shell): World {
  const rawBodies = shell.takeBodies() as World["bodies"]["raw"];
  const rawColliders = shell.takeColliders() as World["colliders"]["raw"];
  // Each can be taken only once, so the World starts with empty sets.
  const world = rapier.World.fromRaw(shell);
  const { bodies, colliders } = world;
  bodies.raw.free();
  colliders.raw.free();

  const bodyTable = new LazyTable(
    rawBodies,
    (visit) => rawBodies.forEachRigidBodyHandle(visit),
    (handle) => new rapier.RigidBody(rawBodies, colliders, handle),
  );
  const colliderTable = new LazyTable(
    rawColliders,
    (visit) => rawColliders.forEachColliderHandle(visit),
    (handle) => {
      const parent = rawColliders.coParent(handle);
      const body = parent === undefined ? null : bodyTable.get(parent);
      return new rapier.Collider(colliders, handle, body);
    },
  );
  Object.assign(bodies, { raw: rawBodies, map: bodyTable });
  Object.assign(colliders, { raw: rawColliders, map: colliderTable });
  return world;
}
