import type { Reason } from "../flight/doubt.js";
import type { RuleEvent } from "./body-access.js";
import type { Caller } from "./caller.js";
import type { CheckedRule } from "./checked-rule.js";
import { DeepCopy } from "./deep-copy.js";
import type { RuledWorld } from "./direct-access.js";
import type { RuleData } from "./rule.js";
import { CHANGES, Tape, TapedAccess } from "./tape.js";

const TWO_ANSWERS: Reason = {
  cause: "game-code",
  message:
    "A rule gave two answers to the same question, so it draws random numbers or changes a variable of its own. Keep what it has to remember, such as a flag or a seed, in self.data, and change other variables only under if (world.live).",
};

/** Most calls on the tape are never read, so it is replaced at this size. */
const LONGEST_TAPE = 1024;

/** To be asked again, a callback needs its data as it was. So many values are copied for each, in one prediction. */
const MOST_VALUES_COPIED = 16;

/** The rules that have given two answers. Luck may hide that in a later prediction, so it is never forgotten. */
const unreliable = new WeakSet<object>();

/** A call of a callback, and where among the objects on the tape it starts. */
interface Call<B> {
  rule: CheckedRule<B>;
  slot: number;
  self: B;
  event: RuleEvent<B> | undefined;
  objects: number;
}

/** A call with all that is needed to repeat it. */
interface Sample<B> extends Call<B> {
  tape: Tape;
  header: number;
  steps: number;
  data: DeepCopy;
}

/** What is known of one callback of one rule. */
interface Tally<B> {
  /** How often it has given each kind of answer. A kind is the set of operations in it. */
  readonly counts: Map<number, number>;
  /** The first call of each kind. */
  readonly samples: Sample<B>[];
  /** All the operations that it has made. */
  operations: number;
  valuesCopied: number;
}

/** True for 1, 4, 16, 64 and so on, so that what a rule does often is checked seldom. */
function isDue(count: number): boolean {
  return !(count & (count - 1)) && Math.clz32(count) % 2 === 1;
}

/**
 * Calls the game's rules in a prediction, and doubts one that gives two answers to the same question. It keeps a
 * tape of the first call that gave each kind of answer. Those calls are repeated whenever a new kind appears, as
 * when a flag has been set or a counter has run out, and now and then besides.
 */
export class DoubleCheck<B> {
  private tallies: Tally<B>[] = [];
  private tally!: Tally<B>;
  /** Stands for the prediction that the tallies are from. Between two, the game may change its variables. */
  private prediction?: object;
  private readonly taping: TapedAccess<B>;
  /** Copies of the data that this call has used, from before it did. False if they were not made. */
  private earlier?: DeepCopy | false;

  constructor(
    private readonly caller: Caller<B>,
    private readonly world: RuledWorld<B>,
  ) {
    this.taping = new TapedAccess(world);
    this.taping.dataOf = (body) => {
      const data = this.taping.inner?.dataOf(body) as RuleData;
      this.earlier ??= this.tally.valuesCopied < MOST_VALUES_COPIED && this.copier();
      if (this.earlier) this.earlier.of(data);
      return data;
    };
  }

  call(rule: CheckedRule<B>, slot: number, self: B, event?: RuleEvent<B>) {
    const { caller, taping, world } = this;
    const { access } = caller;
    if (unreliable.has(rule.source)) {
      world.doubt?.(TWO_ANSWERS, self);
      if (event) world.doubt?.(TWO_ANSWERS, event.other);
      return caller.call(rule, slot, self, event);
    }
    this.begin(3 * slot + (!event ? 0 : event.kind === "hit" ? 1 : 2));
    const objects = taping.tape.objects.length;
    taping.inner = access;
    caller.access = taping;
    try {
      const change = caller.call(rule, slot, self, event);
      if (this.isWorthRepeating()) this.repeat({ rule, slot, self, event, objects });
      return change;
    } finally {
      caller.access = access;
    }
  }

  private begin(callback: number): void {
    const { guard } = this.caller.context;
    if (!guard || guard !== this.prediction) this.tallies = [];
    this.prediction = guard;
    this.tallies[callback] ??= { counts: new Map(), samples: [], operations: 0, valuesCopied: 0 };
    this.tally = this.tallies[callback];
    this.earlier = undefined;
    if (this.taping.tape.size > LONGEST_TAPE) this.taping.tape = new Tape();
  }

  /** Counts the call that has just ended. */
  private isWorthRepeating(): boolean {
    const { tally, earlier } = this;
    const { operations } = this.taping;
    const count = (tally.counts.get(operations) ?? 0) + 1;
    tally.counts.set(operations, count);
    tally.operations |= operations;
    if (earlier) tally.valuesCopied += earlier.values;
    return isDue(count);
  }

  private repeat(call: Call<B>): void {
    const { tally, earlier, caller } = this;
    const { tape, header, operations } = this.taping;
    const { steps } = caller;
    if (earlier !== false && tally.counts.get(operations) === 1)
      tally.samples.push({ ...call, tape, header, steps, data: earlier ?? this.copier() });
    // A callback that changes nothing cannot make a path wrong.
    if (!(tally.operations & CHANGES)) return;
    const changed = tally.samples.find((sample) => this.differs(sample));
    caller.steps = steps;
    if (!changed) return;
    unreliable.add(call.rule.source);
    this.world.doubt?.(TWO_ANSWERS);
    // The prediction has used something up, so the live world will not even take the steps so far alike.
    if (changed.steps < steps) call.rule.slip = TWO_ANSWERS;
  }

  private differs(sample: Sample<B>): boolean {
    const { caller, world } = this;
    const reading = new TapedAccess(world);
    const scratch = this.copier();
    reading.tape = sample.tape;
    reading.number = sample.header;
    reading.object = sample.objects + 3;
    reading.dataOf = (body) => scratch.of(sample.data.of(world.data.get(body))) as RuleData;
    caller.access = reading;
    caller.steps = sample.steps;
    try {
      caller.call(sample.rule, sample.slot, sample.self, sample.event);
    } catch {
      // It has left the tape, or has thrown before the tape's end. Either shows in `differs`.
    }
    return reading.differs;
  }

  private copier(): DeepCopy {
    return new DeepCopy(new Map(), this.caller.context.isBody);
  }
}
