import { fail, reject } from "../input/error.js";
import { CheckedRule } from "./checked-rule.js";
import type { ContactLog } from "./contact-log.js";
import { RuleContext } from "./context.js";
import { DataStore } from "./data.js";
import type { RuledWorld } from "./direct-access.js";
import type { Rule } from "./rule.js";
import { RuleRunner } from "./runner.js";

/** The way in to rules. Only a full predictor gives its world one, so the lite entries hold no code for them. */
export class Rulebook<B> extends RuleContext<B> {
  readonly data = new DataStore<B>();

  /** The rules of a prediction: the live ones, then the what-ifs, whose steps count from `origin`. */
  rulesFor(
    live: readonly CheckedRule<B>[],
    whatIfs: readonly Rule<B, unknown>[] | undefined,
    origin: number,
  ): readonly CheckedRule<B>[] {
    // One level is a callback that looks ahead. A second means that it meets itself there.
    if (this.depth > 1) {
      fail(
        "bad-input",
        "A rule predicts from inside its own prediction, without end. Put that call under if (world.live).",
      );
    }
    if (!this.running.paths) this.calls++;
    for (const rule of live) rule.refresh();
    if (whatIfs === undefined) return live;
    if (!Array.isArray(whatIfs)) reject("rules", "a list of rules", whatIfs);
    return [...live, ...whatIfs.map((rule) => new CheckedRule(rule, this, origin))];
  }

  /** The data for a prediction, which copies each body's as it is first used. */
  forkData(): DataStore<B> {
    return this.data.fork(this.isBody);
  }

  /** Makes what runs some rules in a shadow. */
  runnerIn(
    world: RuledWorld<B>,
    rules: readonly CheckedRule<B>[],
    log: ContactLog<B>,
  ): RuleRunner<B> {
    return new RuleRunner(rules, world, log, this, false);
  }

  /** To be called when the outermost prediction ends. It throws if a rule has changed the live world meanwhile. */
  endPrediction(): void {
    const { guard } = this;
    this.guard = undefined;
    guard?.check();
  }
}
