import type { RuleEvent } from "../../rules/body-access.js";
import { Caller } from "../../rules/caller.js";
import type { CheckedRule } from "../../rules/checked-rule.js";
import type { DataStore } from "../../rules/data.js";
import { OFF_TAPE, type Tape, TapedAccess } from "../../rules/tape.js";
import type { GameView } from "../game-view.js";

/** Says how to replay the calls on a tape. `Owner` is what each was filed under. */
export interface Replay<B, Owner> {
  /** The rule that is to answer for a call, null if there is none any more, or undefined to pass the call over. */
  ruleFor(owner: Owner, slot: number, self: B): CheckedRule<B> | null | undefined;
  /** The world's step count during the call. */
  stepsAt(owner: Owner, event: RuleEvent<B> | undefined): number;
  /** The rule now does something else. */
  onChange(owner: Owner): void;
}

/** Asks rules again at the states on their tapes, since they may read variables that the game has changed. */
export class Replayer<B> {
  /** The bodies' data after the calls that have been replayed. */
  readonly data: DataStore<B>;
  private readonly access: TapedAccess<B>;
  private readonly caller: Caller<B>;

  constructor({ binding }: GameView<B>) {
    this.data = binding.rulebook.forkData();
    this.access = new TapedAccess(this);
    this.caller = new Caller(this.access, binding.rulebook, false);
  }

  play<Owner>(tape: Tape, replay: Replay<B, Owner>): void {
    const { access, caller } = this;
    const { numbers, objects } = tape;
    access.tape = tape;
    for (let i = 0, j = 0; i < numbers.length; j = numbers[i + 2], i = numbers[i + 1]) {
      const owner = objects[j] as Owner;
      const slot = numbers[i];
      const rule = replay.ruleFor(owner, slot, objects[j + 1] as B);
      if (rule === undefined) continue;
      const event = objects[j + 2] as RuleEvent<B> | undefined;
      access.number = i + 3;
      access.object = j + 3;
      access.differs = !rule;
      caller.steps = replay.stepsAt(owner, event);
      try {
        if (rule) caller.call(rule, slot, objects[j + 1] as B, event);
      } catch (error) {
        if (error !== OFF_TAPE && !access.differs) throw error;
      }
      if (access.differs) replay.onChange(owner);
    }
    // The tapes of later steps are about the same bodies.
    caller.guardsSteps = false;
  }
}
