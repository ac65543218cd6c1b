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

/** One kind of answer: the set of operations that a callback made. */
interface Kind {
  count: number;
  /** Repeats the first call that gave it, and says whether the answer has changed. */
  differs?: () => boolean;
}

/** What is known of one callback of one rule. */
interface Tally {
  readonly kinds: Map<number, Kind>;
  /** All the operations that it has made. */
  operations: number;
  valuesCopied: number;
}

/** True for 4, 16, 64 and so on, so that what a rule does often is checked seldom. */
function isDue(count: number): boolean {
  return !(count & (count - 1)) && Math.clz32(count) % 2 === 1;
}

/**
 * Calls the game's rules in a prediction, and doubts one that gives two answers to the same question. It keeps a
 * tape of the first call that gave each kind of answer. Those calls are repeated whenever a new kind appears, as
 * when a flag has been set or a counter has run out, and now and then besides.
 */
export class DoubleCheck<B> {
  private tallies: Tally[] = [];
  private tally!: Tally;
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
    const { caller, taping } = this;
    const { access } = caller;
    this.begin(3 * slot + (!event ? 0 : event.kind === "hit" ? 1 : 2));
    const objects = taping.tape.objects.length;
    taping.inner = access;
    caller.access = taping;
    try {
      const change = caller.call(rule, slot, self, event);
      if (this.findsSlip(rule, slot, self, event, objects)) unreliable.add(rule.source);
      if (unreliable.has(rule.source)) {
        this.world.doubt?.(TWO_ANSWERS, self);
        if (event) this.world.doubt?.(TWO_ANSWERS, event.other);
      }
      return change;
    } finally {
      caller.access = access;
    }
  }

  private begin(callback: number): void {
    const { guard } = this.caller.boundary.running;
    if (!guard || guard !== this.prediction) this.tallies = [];
    this.prediction = guard;
    this.tallies[callback] ??= { kinds: new Map(), operations: 0, valuesCopied: 0 };
    this.tally = this.tallies[callback];
    this.earlier = undefined;
    if (this.taping.tape.size > LONGEST_TAPE) this.taping.tape = new Tape();
  }

  /** Takes note of the call that has just ended, whose objects start at `objects` on the tape. */
  private findsSlip(
    rule: CheckedRule<B>,
    slot: number,
    self: B,
    event: RuleEvent<B> | undefined,
    objects: number,
  ): boolean {
    const { tally, earlier } = this;
    const { operations } = this.taping;
    if (earlier) tally.valuesCopied += earlier.values;
    const known = tally.kinds.get(operations);
    if (known) return isDue(++known.count) && !!(operations & CHANGES) && !!known.differs?.();

    const ask = () => this.caller.call(rule, slot, self, event);
    const differs = earlier === false ? undefined : this.repeater(ask, objects, earlier);
    tally.kinds.set(operations, { count: 1, differs });
    tally.operations |= operations;
    // A callback that changes nothing cannot make a path wrong.
    return (
      !!(tally.operations & CHANGES) && [...tally.kinds.values()].some((kind) => kind.differs?.())
    );
  }

  private repeater(ask: () => void, objects: number, earlier = this.copier()): () => boolean {
    const { caller, world } = this;
    const { tape, header } = this.taping;
    const { steps } = caller;
    return () => {
      const reading = new TapedAccess(world);
      const scratch = this.copier();
      reading.tape = tape;
      reading.number = header;
      reading.object = objects + 3;
      reading.dataOf = (body) => scratch.of(earlier.of(world.data.get(body))) as RuleData;
      const now = caller.steps;
      caller.access = reading;
      caller.steps = steps;
      try {
        ask();
      } catch {
        // It has left the tape, or has thrown before the tape's end. Either shows in `differs`.
      }
      caller.steps = now;
      return reading.differs;
    };
  }

  private copier(): DeepCopy {
    return new DeepCopy(new Map(), this.caller.boundary.isBody);
  }
}
