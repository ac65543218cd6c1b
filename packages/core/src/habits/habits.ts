import type { CheckedRule } from "../rules/checked-rule.js";

/** The body that a call is about, and what the caller has said of it. */
export interface Subject<B> {
  body: B;
  /** True if it is given a launch, which ends any hold on it. */
  launched: boolean;
  /** True if `forceEachStep` says all that pushes it. */
  forced: boolean;
  /** The steps until its launch. Default 0. */
  delay?: number;
}

/** What the game's own code has been seen to do to bodies between steps. */
export class Habits<B> {
  /** True once one of the game's contact listeners has been seen to change a body. */
  listenersMeddle = false;

  /** A rule that carries on what the game does, with a doubt for each body. Undefined if it does nothing. */
  rule(_subject: Subject<B>): CheckedRule<B> | undefined {
    return undefined;
  }
}
