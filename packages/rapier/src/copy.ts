import {
  type Body,
  type EventQueue,
  FIXED,
  generationOf,
  isRigidBody,
  type PhysicsHooks,
  type RigidBody,
  type World,
} from "./engine.js";
import { Entry } from "./entry.js";
import type { Live } from "./live.js";
import { restore, type Stepping, steppingOf } from "./snapshot.js";
import { Space } from "./space.js";

/** The body of another world that has the same handle, if that slot still holds it. */
function counterpartIn(world: World, body: Body): Body | undefined {
  const counterpart = isRigidBody(body)
    ? world.getRigidBody(body.handle)
    : world.getCollider(body.handle);
  return counterpart?.handle === body.handle ? counterpart : undefined;
}

/**
 * A restored snapshot of the live world. One that is built by hand would lack the solver's memory and
 * the order of things, so a copy starts whole and has bodies taken out.
 */
export class Copy extends Space {
  /** True if a rule or a launch may have woken a body since the last step. */
  changed = true;
  private stepping: Stepping;
  private readonly byOriginal = new Map<Body, Entry>();

  constructor(
    private readonly live: Live,
    snapshot: Uint8Array,
    timestep: number,
  ) {
    super(live.engine, restore(live.engine.rapier, live.world, snapshot), live);
    this.steps = live.steps;
    this.stepping = steppingOf(live.engine.rapier, this.world);
    this.world.timestep = timestep;
    if (this.engine.modern) for (const ends of live.journal.rejoined) this.relink(ends);
  }

  step(queue: EventQueue, hooks: PhysicsHooks): void {
    const unload = this.applyLoads();
    this.forcedSleep.beginStep();
    this.stepping.step(queue, hooks);
    this.forcedSleep.endStep();
    this.steps++;
    unload?.();
  }

  free(): void {
    this.stepping.free();
    this.world.free();
  }

  override entryOf(body: Body): Entry {
    let entry = this.entries.get(body);
    if (!entry && !this.holds(body)) {
      // A live body that was removed before the snapshot stands for itself.
      entry = new Entry(this, body, this.live.entryOf(body));
      Object.assign(entry.state, entry.source.state);
      entry.removed = true;
      entry.retire();
      this.entries.set(body, entry);
    } else if (!entry) {
      const original = counterpartIn(this.live.world, body);
      entry = new Entry(this, body, original && this.live.entryOf(original));
      this.entries.set(body, entry);
      if (original) this.byOriginal.set(original, entry);
    }
    return entry;
  }

  /** The entry of a live body's copy, if the snapshot had one. */
  find(original: Body): Entry | undefined {
    const known = this.byOriginal.get(original);
    if (known) return known;
    const counterpart = counterpartIn(this.world, original);
    return counterpart && this.entryOf(counterpart);
  }

  override foreseen(change: () => void): void {
    this.changed = true;
    change();
  }

  override forgetTargets(): void {
    if (!this.engine.cachesTargets) return;
    super.forgetTargets();
    this.stepping.free();
    this.stepping = steppingOf(this.engine.rapier, this.world);
  }

  override remove(entry: Entry): void {
    const { body, removed } = entry;
    if (removed) return;
    if (entry.type === FIXED) this.forgetTargets();
    entry.retire();
    entry.outdated = this.changed = true;
    if (isRigidBody(body)) this.world.removeRigidBody(body);
    else this.world.removeCollider(body, true);
  }

  /** Takes a live body's copy out of the simulation. That wakes whatever the narrow phase pairs it with. */
  omit(original: Body): void {
    const counterpart = counterpartIn(this.world, original);
    if (!counterpart) return;
    if (!isRigidBody(counterpart)) counterpart.setEnabled(false);
    else if (this.engine.modern) this.disable(counterpart);
    else this.remove(this.entryOf(counterpart));
  }

  /** Whether a joint has ever been removed from the world. */
  get hasLostJoints(): boolean {
    const [any] = this.world.bodies.getAll();
    return !!any && generationOf(this.join(any, any)) > 0;
  }

  /**
   * A snapshot leaves out the engine's notes of joints that were added or removed since the last step, so
   * islands would not merge or split as the live ones do. A joint that comes and goes makes new notes.
   */
  private relink(ends: RigidBody[]): void {
    const [a, b] = ends.map((end) => this.find(end));
    if (a?.rigid && b?.rigid && a.type !== FIXED && b.type !== FIXED) this.join(a.rigid, b.rigid);
  }

  /** Cheaper than removing, and it keeps the order of joints. It traps in 0.19. */
  private disable(body: RigidBody): void {
    body.setEnabled(false);
    // A new fixed body switches its joints on again, and the solver traps on one with a disabled dynamic end.
    if (this.world.impulseJoints.len()) body.setBodyType(FIXED, false);
  }

  /** Adds a joint and removes it again. Gives its handle. */
  private join(a: RigidBody, b: RigidBody): number {
    const origin = { x: 0, y: 0 };
    const data = this.engine.rapier.JointData.revolute(origin, origin);
    const joint = this.world.createImpulseJoint(data, a, b, false);
    this.world.removeImpulseJoint(joint, false);
    return joint.handle;
  }
}
