import type { ContactChange } from "../adapter/contact-listener.js";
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

/** Only the last call's part of the tape is of use, so the tape is replaced at this size. */
const LONGEST_TAPE = 1024;

/** To be asked again, a callback needs its data as it was. So many values are copied for each, in one simulation. */
const MOST_VALUES_COPIED = 24;

/** The rules that have given two answers. Luck may hide that in a later prediction, so it is never forgotten. */
const unreliable = new WeakSet<object>();

/** What is counted for one callback of one rule. */
interface Tally {
  /** How often it has given each kind of answer, by the set of operations in it. */
  readonly answers: Map<number, number>;
  valuesCopied: number;
}

/** True for 1, 4, 16, 64 and so on, so that what a rule does often is checked seldom. */
function isDue(count: number): boolean {
  return !(count & (count - 1)) && Math.clz32(count) % 2 === 1;
}

/**
 * Calls the game's rules in a prediction. When a callback changes something in a way that it seldom has, it is
 * asked again from a tape of what it read. A rule that then does something else is doubted.
 */
export class DoubleCheck<B> {
  private readonly tallies: Tally[] = [];
  private readonly first: TapedAccess<B>;
  private tally!: Tally;
  /** The copies of the data that this call has used, from before it did. False if they were not made. */
  private earlier?: DeepCopy | false;

  constructor(
    private readonly caller: Caller<B>,
    private readonly world: RuledWorld<B>,
  ) {
    this.first = new TapedAccess(world);
    this.first.dataOf = (body) => {
      const data = this.first.inner?.dataOf(body) as RuleData;
      this.earlier ??=
        this.tally.valuesCopied < MOST_VALUES_COPIED &&
        new DeepCopy(new Map(), caller.boundary.isBody);
      if (this.earlier) this.earlier.of(data);
      return data;
    };
  }

  call(rule: CheckedRule<B>, slot: number, self: B, event?: RuleEvent<B>) {
    const { caller, first } = this;
    const index = 3 * slot + (!event ? 0 : event.kind === "hit" ? 1 : 2);
    this.tallies[index] ??= { answers: new Map(), valuesCopied: 0 };
    this.tally = this.tallies[index];
    this.earlier = undefined;
    if (first.tape.size > LONGEST_TAPE) first.tape = new Tape();
    const { access } = caller;
    const objects = first.tape.objects.length;
    let change: ContactChange | undefined;
    try {
      first.inner = access;
      caller.access = first;
      change = caller.call(rule, slot, self, event);
      if (this.isWorthRepeating()) {
        const second = this.repeater(objects);
        caller.access = second;
        try {
          caller.call(rule, slot, self, event);
        } catch {
          // It has left the tape, or has thrown and so not reached the tape's end. Either shows in `differs`.
        }
        if (second.differs) unreliable.add(rule.source);
      }
    } finally {
      caller.access = access;
    }
    if (unreliable.has(rule.source)) {
      this.world.doubt?.(TWO_ANSWERS, self);
      if (event) this.world.doubt?.(TWO_ANSWERS, event.other);
    }
    return change;
  }

  private isWorthRepeating(): boolean {
    const { tally, earlier } = this;
    const { operations } = this.first;
    if (earlier) tally.valuesCopied += earlier.values;
    if (!(operations & CHANGES) || earlier === false) return false;
    const count = (tally.answers.get(operations) ?? 0) + 1;
    tally.answers.set(operations, count);
    return isDue(count);
  }

  /** An access that reads the last call from the tape, where its objects start at `objects`. */
  private repeater(objects: number): TapedAccess<B> {
    const { first, world, caller } = this;
    const earlier = this.earlier || new DeepCopy(new Map(), caller.boundary.isBody);
    const second = new TapedAccess(world);
    second.tape = first.tape;
    second.number = first.header;
    second.object = objects + 3;
    second.dataOf = (body) => earlier.of(world.data.get(body)) as RuleData;
    return second;
  }
}
