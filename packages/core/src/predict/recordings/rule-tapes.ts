import type { DataStore } from "../../rules/data.js";
import { Tape, type TapedAccess } from "../../rules/tape.js";
import type { Deadline } from "../deadline.js";
import type { GameView } from "../game-view.js";
import type { SimulatedRules } from "../simulation/simulated-rules.js";
import type { RecordedIsland } from "./islands.js";
import type { RecordedBody } from "./recorded-body.js";
import { type Replay, Replayer } from "./replayer.js";

/** This many entries of a tape take about the memory of one recorded body step. */
const ENTRIES_PER_BODY_STEP = 4;

/** What the rules have read and done in each step of a recording. */
export class RuleTapes<B> {
  readonly byStep = new Map<number, Tape>();
  private readonly access: TapedAccess<B>;

  constructor(rules: SimulatedRules<B>, now: number, members: ReadonlyMap<B, RecordedBody<B>>) {
    let step = now + 1;
    this.access = rules.tape(() => {
      const member = members.get(rules.focused);
      if (member) member.lastCall = step;
      return member;
    });
    this.endStep = () => {
      const { tape } = this.access;
      if (tape.numbers.length) {
        this.byStep.set(step, tape);
        this.access.tape = new Tape();
      }
      step++;
    };
  }

  /** To be called after each step of the simulation. */
  readonly endStep: () => void;

  /** The memory that one step's tape takes, in body steps. */
  weightOf(step: number): number {
    return (this.byStep.get(step)?.size ?? 0) / ENTRIES_PER_BODY_STEP;
  }

  /**
   * Asks the rules again about the steps from now to `end`. An island whose rules now do something else goes to
   * `onChange`. Gives the last step that the deadline let it reach, and the bodies' data as it is then.
   */
  replay(
    game: GameView<B>,
    end: number,
    deadline: Deadline,
    onChange: (island: RecordedIsland<B>) => void,
  ): { reached: number; data: DataStore<B> } {
    const { now, rules } = game;
    const replayer = new Replayer(game);
    let step = now + 1;
    const replay: Replay<B, RecordedBody<B>> = {
      ruleFor: ({ island }, slot) => (island.discarded ? undefined : (rules[slot] ?? null)),
      stepsAt: (_, event) => (event?.kind === "hit" ? step : step - 1),
      onChange: ({ island }) => onChange(island),
    };
    for (; step <= end; step++) {
      const tape = this.byStep.get(step);
      if (tape && step > now + 1 && deadline.passed()) break;
      if (tape) replayer.play(tape, replay);
    }
    return { reached: step - 1, data: replayer.data };
  }
}
