import {
  type Body,
  type EventQueue,
  FIXED,
  generationOf,
  isRigidBody,
  type PhysicsHooks,
  type RigidBody,
  type World,
} from "../engine/internals.js";
import { restore } from "../engine/snapshot.js";
import { hasSoftBodies, listSoftPieces, stepPrivately } from "../engine/step.js";
import type { BodyRef } from "../world/body-ref.js";
import type { Live } from "../world/live.js";
import { WorldRef } from "../world/world-ref.js";
import { CopyRef } from "./copy-ref.js";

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
export class Copy extends WorldRef<CopyRef> {
  /** True if a rule or a launch may have woken a body since the last step. */
  changed = true;
  private readonly byOriginal = new Map<Body, CopyRef>();

  constructor(
    private readonly live: Live,
    snapshot: Uint8Array,
    timestep: number,
  ) {
    super(live.build, restore(live.build.rapier, live.world, snapshot), live);
    this.steps = live.steps;
    this.world.timestep = timestep;
    if (this.build.modern) for (const ends of live.journal.rejoined) this.relink(ends);
  }

  step(queue: EventQueue, hooks: PhysicsHooks): void {
    const unload = this.applyLoads();
    this.forcedSleep.beginStep();
    stepPrivately(this.world, queue, hooks);
    this.findLostPieces();
    this.forcedSleep.endStep();
    this.steps++;
    unload?.();
  }

  protected newRef(body: Body): CopyRef {
    const original = counterpartIn(this.live.world, body);
    const source = original ? this.live.refOf(original) : this.sourceOfPiece(body);
    const ref = new CopyRef(this, body, source);
    if (original) this.byOriginal.set(original, ref);
    return ref;
  }

  /** A live body's copy, if the snapshot had one. */
  find(original: Body): CopyRef | undefined {
    const known = this.byOriginal.get(original);
    if (known) return known;
    const counterpart = counterpartIn(this.world, original);
    return counterpart && this.refOf(counterpart);
  }

  /** The same, or one that stands for a live body that was removed before the snapshot. A recording may still list that. */
  findOrGone(original: Body): CopyRef {
    let ref = this.find(original);
    if (!ref) {
      ref = new CopyRef(this, original, this.live.refOf(original));
      Object.assign(ref.state, ref.source.state);
      ref.retire();
      this.byOriginal.set(original, ref);
    }
    return ref;
  }

  foreseen(change: () => void): void {
    this.changed = true;
    change();
  }

  unnoticed<T>(work: () => T): T {
    return work();
  }

  override remove(ref: BodyRef): void {
    super.remove(ref);
    this.findLostPieces();
  }

  /** Takes a live body's copy out of the simulation, if there is one. That wakes whatever the narrow phase pairs it with. */
  omit(original: Body): boolean {
    const counterpart = counterpartIn(this.world, original);
    if (!counterpart) return false;
    if (this.live.refOf(original).type === FIXED) this.forgetTargets();
    if (!isRigidBody(counterpart)) counterpart.setEnabled(false);
    else if (this.build.modern) this.disable(counterpart);
    else this.remove(this.refOf(counterpart));
    return true;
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

  /** A piece that has been torn off in the copy stands for the live soft body that it was part of. */
  private sourceOfPiece(body: Body): BodyRef | undefined {
    if (!hasSoftBodies(this.world) || !isRigidBody(body)) return undefined;
    for (let handle = body.softBody(); handle !== null; ) {
      const whole = this.live.world.getSoftBody(handle);
      if (whole?.handle === handle) return this.live.refOf(whole.rootBody());
      handle = this.world.getSoftBody(handle)?.origin() ?? null;
    }
    return undefined;
  }

  /** A soft body that tears or is removed takes bodies with it. */
  private findLostPieces(): void {
    if (!hasSoftBodies(this.world)) return;
    listSoftPieces(this.world);
    for (const ref of this.byOriginal.values()) if (!this.holds(ref.body)) ref.retire();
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
    const data = this.build.rapier.JointData.revolute(origin, origin);
    const joint = this.world.createImpulseJoint(data, a, b, false);
    this.world.removeImpulseJoint(joint, false);
    return joint.handle;
  }
}
