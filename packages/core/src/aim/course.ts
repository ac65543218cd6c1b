// What the judge and those who propose launches to it have in common.
import type { Vec } from "../math/vector.js";
import type { Conditions } from "../predict/conditions.js";
import type { Raised } from "../predict/doubts.js";
import type { Hit } from "../predict/path.js";
import type { Terrain } from "../predict/terrain.js";
import type { Mark } from "./arcs/arc.js";
import type { Problem } from "./arcs/solver.js";
import type { Goal } from "./goals/goal.js";
import type { Barriers } from "./proposals/barriers.js";
import type { Surroundings } from "./surroundings.js";

/** One call of `aim`: what is asked, and what is in the way. */
export interface Course<B> extends Problem<B> {
  goal: Goal<B>;
  around: Surroundings<B>;
  barriers: Barriers<B>;
  terrain?: Terrain;
  minBounces: number;
  bounces: number;
}

/** A launch, and how it is meant to get there. */
export interface Attempt<B> {
  velocity: Vec;
  /** A "brush" is an arc to a point so near a surface that the body passes it and lands in one step. */
  way: "arc" | "brush" | "roll" | "bank";
  mark: Mark;
  /** When an arc is at its mark, or for how long another way is followed. */
  n: number;
  /** True for the very launch that the options name. Any other may not tunnel through a wall. */
  asked?: boolean;
  until?: Conditions<B>["until"];
}

/** What came of an attempt. */
export interface Trial<B> {
  /** That of the call which flew it. */
  effort: object;
  attempt: Attempt<B>;
  verdict: "arrived" | "stopped" | "missed";
  /** When it arrives or passes nearest, and the way from there to the mark. */
  n: number;
  error: Vec;
  /** How far it is from arriving. Infinity if the flight tells nothing of that. */
  gap: number;
  /** The hit that ends it, whatever the verdict. */
  hit?: Hit<B | null>;
  doubts: Raised<B>[];
  /** The game's code that it would have had to pass, if that alone keeps it from arriving. */
  bar?: Raised<B>;
}

/**
 * Yields what came of each launch that it has had flown, and returns whether it has ruled out all of its kind.
 * It yields nothing where it only gives the call a chance to stop.
 */
export type Proposals<B, Result = boolean> = Generator<Trial<B> | undefined, Result>;
