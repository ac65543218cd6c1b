import type { ContactChange } from "../adapter/contact-listener.js";
import type { Kinematics } from "../flight/track.js";
import type { Launched } from "../input/launch.js";
import type { Vec } from "../math/vector.js";
import { type BodyAccess, type Changes, Op, type RuleEvent } from "./body-access.js";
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

/** The bits of the operations that change a contact or a body. */
export const CHANGES = -1 << Op.Contact;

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
    this.note(change ? Op.Contact : -1);
    if (change) {
      this.operations |= 1 << Op.Contact;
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

  near(point: Vec, radius: number): readonly B[] {
    return this.note(Op.Near).operand(point).note(radius).answer(this.inner?.near(point, radius));
  }

  change<K extends keyof Changes>(
    op: K,
    body: B,
    first?: Changes[K][0],
    second?: Changes[K][1],
  ): void {
    this.op(op, body);
    if (op === Op.Launch) for (const each of Object.values(first as Launched)) this.operand(each);
    else this.operand(first as Vec | number).operand(second);
    this.inner?.change(op, body, first, second);
  }

  /** Rules pass only finite numbers, so Infinity can stand for one that was left out. */
  private note(value = Infinity): this {
    if (this.inner) this.tape.numbers.push(value);
    else if (this.tape.numbers[this.number++] !== value) this.depart();
    return this;
  }

  private operand(value?: Vec | number): this {
    return typeof value === "object" ? this.note(value.x).note(value.y) : this.note(value);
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
