// What a run asks of recordings. Only the full predictor has any, so nothing here imports them.

import type { Box } from "../../math/box.js";
import type { RuleData } from "../../rules/rule.js";
import type { GameView } from "../game-view.js";
import type { Request } from "../request.js";
import type { Simulation } from "../simulation/simulation.js";

/** The future of the active bodies that a prediction does not simulate. */
export interface RecordedFuture<B> {
  /** Whether a body's future is recorded, or will be before any path relies on it. */
  accountsFor(body: B): boolean;
  /** Undefined if it holds nothing but these movers. A lone one may pass through some bodies. */
  footprintOf(
    request: Request<B>,
    movers: ReadonlySet<B>,
    passesThrough?: (body: B) => boolean,
  ): Footprint<B> | undefined;
  /** Gives recorded bodies' `data` at a step of the world's count, until the world steps on. */
  dataAt(game: GameView<B>, step: number): (body: B) => RuleData | undefined;
}

/** Recorded bodies that join a run after its start, from a checkpoint. */
export interface LateJoin<B> {
  /** Counted from the launch. */
  step: number;
  /** How many they are. */
  size: number;
  /** Takes them in. False if the shadow cannot. */
  join(simulation: Simulation<B>): boolean;
}

/** All that a run has done which recorded bodies might notice. Its steps are counted from the launch. */
export interface Footprint<B> {
  /** The fixed bodies that its rules have altered, and where they are. */
  readonly altered: Map<B, Box>;
  /** The side channels that it has read, and those that it has written. */
  readonly channels: Set<object>;
  readonly written: Set<object>;
  /** A mover's rule has looked for bodies in a box. */
  probe(box: Box, mover: B): void;
  /** Adds the step that a simulation has just ended. Those up to `verified` may be forgotten. */
  trace(simulation: Simulation<B>, verified: number): void;
  /** The same for a step of the predicted body's free flight. */
  traceFlight(step: number, box: Box, verified: number): void;
  /**
   * Holds the steps after `verified` up to `step` against the recordings, as far as the deadline allows, and
   * gives the last that is right. Bodies that it has met go into `missing`. The path may go on to `foreseen`.
   */
  verify(verified: number, step: number, foreseen: number, missing: Set<B>): number;
  /** Notes which bodies the run has left to recordings, as it stops for this call. */
  pause(): void;
  /** False if one of those is no longer recorded, as when it has fallen asleep. Nothing would then check the run against it. */
  canResume(): boolean;
  /** The launch has been put off by some steps, and with it these steps that are not yet verified. */
  postpone(by: number, verified: number, step: number): void;
}
