import type { ContactChange } from "../adapter/contact-listener.js";
import type { Kinematics } from "../flight/track.js";
import type { Launched } from "../input/launch.js";
import type { Vec } from "../math/vector.js";
import type { BodyAccess, RuleEvent } from "./body-access.js";
import type { DataStore } from "./data.js";
import type { RuleData } from "./rule.js";

/** All that some callbacks read and did, in order. It is kept flat, as it is read through in every frame. */
export class Tape {
  readonly numbers: number[] = [];
  readonly objects: unknown[] = [];

  get size(): number {
    return this.numbers.length + this.objects.length;
  }
}

/** Thrown through a callback that has left its tape, since nothing is known of what it would read next. */
export const OFF_TAPE = new Error("A rule did not do what it did when it was recorded.");

enum Op {
  Read,
  Mass,
  Data,
  Removed,
  Reach,
  Near,
  Leave,
  Force,
  Torque,
  Velocity,
  Damping,
  Launch,
  Release,
  Remove,
}

/** The bits of the operations that change a contact or a body. */
export const CHANGES = -1 << Op.Leave;

/**
 * Stands between rules and a world. Given the world's access, it writes what passes on a tape. Without
 * one, it answers reads from the tape, and checks that the rules do just what they did before.
 */
export class TapedAccess<B> implements BodyAccess<B> {
  tape = new Tape();
  /** How far the tape has been read. */
  number = 0;
  object = 0;
  /** True once a callback has left the tape. It may have caught OFF_TAPE. */
  differs = false;
  /** A bit for each kind of operation in the last call. */
  operations = 0;
  /** Where among the numbers that call's operations start. */
  header = 0;

  constructor(
    private readonly source: { data: DataStore<B> },
    public inner?: BodyAccess<B>,
    /** Gives whatever a call is to be filed under. */
    private readonly owner?: () => unknown,
  ) {}

  /** A call starts with its slot and where it ends among the numbers and the objects; its owner, self and event. */
  enter(slot: number, self: B, event?: RuleEvent<B>): void {
    if (!this.inner) return;
    this.inner.enter(slot, self, event);
    this.operations = 0;
    this.header = this.tape.numbers.push(slot, 0, 0);
    this.tape.objects.push(this.owner?.(), self, event);
  }

  leave(change?: ContactChange): void {
    const { inner, tape } = this;
    if (this.differs) return;
    this.note(change ? Op.Leave : -1);
    if (change) {
      this.operations |= 1 << Op.Leave;
      this.note(+change.pass)
        .note(change.friction)
        .note(change.restitution)
        .note(change.surfaceSpeed);
    }
    if (!inner) return;
    inner.leave(change);
    tape.numbers[this.header - 2] = tape.numbers.length;
    tape.numbers[this.header - 1] = tape.objects.length;
  }

  read(body: B): Kinematics {
    return this.op(Op.Read, body).answer(this.inner?.read(body));
  }

  massOf(body: B): number {
    return this.op(Op.Mass, body).answer(this.inner?.massOf(body));
  }

  dataOf(body: B): RuleData {
    const { data } = this.source;
    const record = this.op(Op.Data, body).inner?.dataOf(body) ?? data.get(body);
    // A body that is found to share its data has to be recorded with the others.
    this.note(data.sharersOf(body).size);
    return record;
  }

  isRemoved(body: B): boolean {
    return this.op(Op.Removed, body).answer(this.inner?.isRemoved(body));
  }

  reach(body: B): void {
    this.op(Op.Reach, body).inner?.reach(body);
  }

  near(point: Vec, radius: number): readonly B[] {
    return this.note(Op.Near).vec(point).note(radius).answer(this.inner?.near(point, radius));
  }

  applyForce(body: B, force: Vec, point?: Vec): void {
    this.op(Op.Force, body).vec(force).vec(point).inner?.applyForce(body, force, point);
  }

  applyTorque(body: B, torque: number): void {
    this.op(Op.Torque, body).note(torque).inner?.applyTorque(body, torque);
  }

  setVelocity(body: B, velocity: Vec, spin?: number): void {
    this.op(Op.Velocity, body).vec(velocity).note(spin).inner?.setVelocity(body, velocity, spin);
  }

  setDamping(body: B, linear: number, angular?: number): void {
    this.op(Op.Damping, body).note(linear).note(angular).inner?.setDamping(body, linear, angular);
  }

  launch(body: B, launch: Launched): void {
    const { velocity, impulse, force, point, from, angle, angularVelocity, gravityScale } = launch;
    this.op(Op.Launch, body).vec(velocity).vec(impulse).vec(force).vec(point).vec(from);
    this.note(angle).note(angularVelocity).note(gravityScale).inner?.launch(body, launch);
  }

  release(body: B): void {
    this.op(Op.Release, body).inner?.release(body);
  }

  remove(body: B): void {
    this.op(Op.Remove, body).inner?.remove(body);
  }

  /** Rules pass only finite numbers, so Infinity can stand for one that was left out. */
  private note(value = Infinity): this {
    if (this.inner) this.tape.numbers.push(value);
    else if (this.tape.numbers[this.number++] !== value) this.depart();
    return this;
  }

  private vec(vector?: Vec): this {
    return vector ? this.note(vector.x).note(vector.y) : this.note();
  }

  private op(op: Op, body: B): this {
    this.operations |= 1 << op;
    this.note(op);
    if (this.inner) this.tape.objects.push(body);
    else if (this.tape.objects[this.object++] !== body) this.depart();
    return this;
  }

  private answer<T>(fresh: T | undefined): T {
    if (!this.inner) return this.tape.objects[this.object++] as T;
    this.tape.objects.push(fresh);
    return fresh as T;
  }

  private depart(): never {
    this.differs = true;
    throw OFF_TAPE;
  }
}
