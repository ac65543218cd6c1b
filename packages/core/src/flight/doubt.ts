/** Why a path is not exact. These strings are stable. */
export type DoubtCause =
  "steered" | "listener" | "game-code" | "engine" | "timestep" | "mid-step" | "approximate";

/** A reason why the real flight may differ from a path. */
export interface Doubt<B = unknown> {
  /** The first step that may differ. `exactSteps` ends just before the earliest. */
  step: number;
  /** The cause, for programs to test. */
  cause: DoubtCause;
  /** The body that the game steers, or that is touched, if the doubt is about one. */
  body?: B;
  /** The cause in words, with what to do about it. */
  message: string;
}

/** A {@link Doubt} without its body. */
export type DoubtData = Omit<Doubt, "body">;

/** What an adapter knows of a doubt. Doubts are told apart by message, so keep numbers that vary out of it. */
export interface Reason {
  readonly cause: DoubtCause;
  /** One or two sentences for the game's developer: what happens, and what to do. */
  readonly message: string;
  /** True if the game's code stands in the way, so that `aim` and `search` accept no shot that passes it. */
  readonly barsShots?: boolean;
  /** True for a callback that decides whether a contact happens. Only `onContact` or `contactRule` answers for one. */
  readonly decides?: boolean;
}

/** The reason for a step that may be off in its last bits only. `what` is a sentence without its full stop. */
export function lastBits(what: string, advice = "The path is still very close."): Reason {
  return { cause: "engine", message: `${what}, so the last bits may differ. ${advice}` };
}

/** The reason for code of the game's that a prediction cannot run. `what` names it, and starts a sentence. */
export function cannotRun(what: string): Reason {
  return {
    cause: "game-code",
    message: `${what} cannot be run faithfully in a prediction. Write what it does as a rule.`,
    barsShots: true,
  };
}

/** The reason for a contact that the game listens to. `what` names the listener, and starts a sentence. */
export function listenerRuns(what: string): Reason {
  return {
    cause: "listener",
    message: `${what} runs for this contact, and a prediction does not run it. If it only plays sounds and keeps score, pass trustListeners: true to createPredictor. If it changes bodies, write that as a rule or a contactRule.`,
  };
}
