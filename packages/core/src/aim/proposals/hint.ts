import { distance, minus, type Vec } from "../../math/vector.js";
import { speedOf } from "../arcs/arc.js";
import { Solver } from "../arcs/solver.js";
import type { Course, Proposals } from "../course.js";
import { tried } from "../judge.js";
import { offBy } from "../neighbours.js";
import { homingOrder } from "../search/order.js";
import { refine } from "./arcs.js";
import { bankFamily } from "./banks.js";
import { allowedNear, explore } from "./explore.js";
import { rollOf } from "./rolls.js";

/** An earlier launch, and when it arrived. */
export interface Earlier {
  velocity: Vec;
  n: number;
  /** True to try nothing but this very launch. */
  only: boolean;
}

/** A hint is the arc of its own flight time if it is within this share of that arc's speed. */
const LIKE_ARC = 0.1;

/** Any other is looked around by this many radians and this share of its speed, in this many tries. */
const AROUND = 0.1;
const TRIES = 10;

/** An earlier launch, brought up to date. */
export function* hinted<B>(course: Course<B>, hint: Earlier): Proposals<B, void> {
  const { launcher, goal, constraint, limits, minBounces, bounces } = course;
  const { mark } = goal;
  const solver = new Solver(course, mark, false);
  const arc = solver.arcAt(constraint.steps ?? hint.n);
  const velocity = hint.only ? hint.velocity : allowedNear(course, hint.velocity);
  const isLow = constraint.arc && hint.n < solver.slowest().n;
  if (!velocity || (constraint.arc && isLow !== (constraint.arc === "low"))) return;

  const isArc = !minBounces && distance(arc, velocity) <= LIKE_ARC * speedOf(velocity);
  const roll = isArc || minBounces ? undefined : rollOf(course, velocity);
  const other = roll ?? (bounces && !isArc ? bankFamily(course) : undefined);
  if (hint.only) {
    yield yield* tried(course, { way: "arc", mark, n: arc.n, ...other, velocity, asked: true });
  } else if (other) {
    const off = (t: number) => AROUND * (2 * t - 1);
    const vary = (t: number, u: number) =>
      offBy(velocity, { angle: roll ? 0 : off(t), speed: off(u) });
    yield* explore(course, { ...other, vary }, homingOrder(2, [0.5, 0.5]), TRIES);
  } else {
    // Where the closed form holds, it knows better than the hint how to fly for that long.
    const fresh = solver.arcNear(arc.n);
    const holds = !launcher.ruled && launcher.affine && limits.allow(fresh, fresh.point);
    if (holds && isArc && !goal.stay) yield yield* refine(course, solver, fresh);
    yield yield* refine(course, solver, { ...arc, ...velocity }, false, minus(velocity, arc));
  }
}
