import type { Reason } from "../flight/doubt.js";
import type { Reading } from "./reading.js";

/** What the game will make of a number before a step, given the body's pose and velocity then. Undefined if it will leave it. */
export type Edit = (step: number, body: Reading) => number | undefined;

/** The step that the last edit came before, and the steps from one to the next. They need not be whole. */
export interface Pace {
  last: number;
  gap: number;
}

export const EVERY_STEP: Pace = { last: -1, gap: 1 };

/** How many more edits will have been made by a step. */
export const countBy = ({ last, gap }: Pace, step: number): number =>
  Math.floor((step - last) / gap);

/** Where a body was taken out of the world, along one axis, and how far it went in the step before. */
export interface Fence {
  at: number;
  stride: number;
}

/** The body that a call is about, and what the caller has said of it. */
export interface Subject<B> {
  body: B;
  /** True if it is given a launch, which ends any hold on it. */
  launched: boolean;
  /** True if `forceEachStep` says all that pushes it. */
  forced: boolean;
  /** The steps until its launch. */
  delay: number;
}

/** What the game is taken to go on doing to one number of a body. */
export interface Habit {
  /** The number's place in a Reading. */
  index: number;
  /** A launch ends a hold, and all other steering. A push goes on. */
  kind: "hold" | "steer" | "push";
  /** Undefined if the edits are too fitful to foresee. */
  edit?: Edit;
  /** Default: in every step. */
  pace?: Pace;
  /** The numbers that `edit` goes by. Undefined if they hold only until the next step. */
  key?: number[];
  /** The first step that it acts before, if that is not the coming one. */
  from?: number;
  /** What to tell the user, if it is not that the game does this by hand. */
  reason?: Reason;
  /** Given if it puts the predicted body in doubt only after some step of its path, or past a fence. */
  later?: { step: number; fence?: Fence };
  /** The value that was last set. */
  value?: number;
  /** True if it may be what `forceEachStep` describes. */
  isForce?: boolean;
  /** True if it has not always been the same, and keeps to no cycle. */
  varies?: boolean;
}

const steered = (message: string): Reason => ({ cause: "steered", message });

export const BY_HAND = steered(
  "The game moves or pushes this body, and the path assumes that it goes on as it has. To make it exact, do that in a rule, with follow, or with forceEachStep.",
);
export const BY_SCRIPT = steered(
  "A tween moves or changes this body, and the path reads ahead where it can. To make it exact, move the body with follow.",
);
export const IN_FLIGHT = steered(
  "The game pushed, turned or set the speed of a body like this in its last flight. To make it exact, do that in a rule, or with forceEachStep.",
);
export const TAKEN_OUT = steered(
  "The game has taken a body like this out of the world here. End the path there with until.",
);
export const BY_SETTING = steered(
  "The game keeps changing a setting, such as gravity or a body's size, and the path assumes that it stays as it is.",
);

export const REASONS = [BY_HAND, BY_SCRIPT, IN_FLIGHT, TAKEN_OUT, BY_SETTING];
