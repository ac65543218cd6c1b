import type { DataStore } from "../../rules/data.js";
import type { Tape } from "../../rules/tape.js";
import type { GameView } from "../game-view.js";
import { Replayer } from "../recordings/replayer.js";
import { SimulatedRules } from "../simulation/simulated-rules.js";
import type { Simulation } from "../simulation/simulation.js";

/** What the rules have read and done in a prediction's latest run. */
export class RunTape<B> {
  private rules?: SimulatedRules<B>;
  private tape?: Tape;

  get size(): number {
    return this.tape?.size ?? 0;
  }

  /** Tapes the rules of a run that opens, each call under the step of the run that it was made in. */
  readonly onOpen = (simulation: Simulation<B>): void => {
    const rules = SimulatedRules.in(simulation);
    const caller = rules?.runner?.caller;
    if (!caller) return;
    this.rules = rules;
    this.tape = rules.tape(() => caller.steps - simulation.openedAt).tape;
  };

  /**
   * Asks a later call's rules the same, as if the run had started now. Gives the data that they leave, or
   * nothing if they answer otherwise about a body that `counts`.
   */
  replay(game: GameView<B>, counts: (body: B) => boolean = () => true): DataStore<B> | undefined {
    const { tape } = this;
    const replayer = new Replayer(game);
    let same = true;
    if (!tape) return replayer.data;
    replayer.play<number>(tape, {
      ruleFor: (_, slot, self) => (same && counts(self) ? (game.rules[slot] ?? null) : undefined),
      stepsAt: (step) => game.now + step,
      onChange() {
        same = false;
      },
    });
    return same ? replayer.data : undefined;
  }

  /** Has the run go on under a later call's rules. */
  handOver({ rules }: GameView<B>, data?: DataStore<B>): void {
    this.rules?.takeOver(rules, data);
  }
}
