// Bank shots. Many launches are sketched, and the best of them are flown and improved.
import { clamp, minus, plus, type Vec, withLength, ZERO } from "../../math/vector.js";
import { speedOf } from "../arcs/arc.js";
import type { Course, Proposals } from "../course.js";
import { ifAffordable } from "../effort.js";
import { offBy } from "../neighbours.js";
import { Descent, type Sample, type Values } from "../search/descent.js";
import { homingOrder } from "../search/order.js";
import { allowedNear, explore, type Family, scaleOf, tryAt, wayTo } from "./explore.js";
import { Sketch } from "./sketch.js";

/** A bank shot is followed for this many seconds, or for twice the time of the slowest direct one. */
const BANK_SECONDS = 4;

/** Directions near that of a lob are tried this share as far apart as an even fan would have them. */
const AHEAD = 0.4;

/** A round sketches this many launches for each dimension. The first only shows how the body bounces, and is small. */
const SKETCHES = 192;
const FIRST_SKETCHES = 48;

/** It flies this many of them, or fewer if they do not come near. */
const FLOWN = 5;
const LEAST_FLOWN = 2;

/** It makes one more round if a flight comes within this share of the way, two within half of that, and so on. */
const HOPEFUL = 0.25;

/** The most such rounds for each bounce that is allowed. */
const MORE_ROUNDS = 4;

/** A flight is improved if it comes within this share of the way, or its sketch this many times nearer. */
const NEAR = 0.12;
const SKETCH_DOUBT = 4;

/** That begins within this share of the family's range, and no launch so near an earlier one is flown. */
const REACH = 0.01;

/** Bodies are sketched up to this many times as far off as the goal. */
const SKETCHED_RANGE = 3;

/** The launches that are tried with no sketch, where that cannot be trusted. */
const UNGUIDED = 150;

const RIGHT_ANGLE = Math.PI / 2;

/** All allowed launches, as bank shots. Most set off much as a lob does, and need most of the speed that a limit leaves. */
export function bankFamily<B>(course: Course<B>): Family<B> {
  const { launcher, constraint, limits, goal } = course;
  const { minSpeed, maxVelocity: box } = limits;
  const { elevation, peak, residual, steps } = constraint;
  const { top, n } = scaleOf(course);
  const point = goal.mark.at(0);
  const lob = plus(withLength(minus(point, launcher.start), 1), launcher.up ?? ZERO);
  const pace = (u: number) =>
    minSpeed + (top - minSpeed) * (top < limits.maxSpeed ? u : Math.sqrt(u));
  const part = (share: number, most: number, way: number) =>
    (2 * Math.sqrt(share) - 1) * Math.min(most, top) * (Math.sign(way) || 1);

  function vary(t: number, u = 1): Vec {
    const side = 2 * t - 1;
    if (elevation !== undefined) return limits.polar(pace(t), elevation, point);
    if (peak) return limits.polar((side * top) / 2, 0, point);
    if (limits.angles.length) {
      // One half faces away from the target, and the two meet at the highest elevation.
      const low = clamp(limits.minElevation, -RIGHT_ANGLE, RIGHT_ANGLE);
      const high = clamp(limits.maxElevation, -RIGHT_ANGLE, RIGHT_ANGLE);
      const angle = high - Math.abs(side) * (high - low);
      return limits.polar(pace(u), side < 0 ? Math.PI - angle : angle, point);
    }
    if (box && !residual) return { x: part(t, box.x, lob.x), y: part(u, box.y, lob.y) };
    const angle = Math.PI * side * (AHEAD + (1 - AHEAD) * Math.abs(side));
    return withLength(offBy(speedOf(lob) ? lob : { x: 1, y: 0 }, { angle }), pace(u));
  }
  const length = steps ?? Math.max(launcher.toSteps(BANK_SECONDS), 2 * n);
  return { way: "bank", mark: goal.mark, n: length, vary };
}

export function* banks<B>(course: Course<B>): Proposals<B, void> {
  const { launcher, constraint, goal, minBounces, bounces } = course;
  const family = bankFamily(course);
  const dimensions = constraint.residual ? 1 : 2;
  const way = wayTo(course);
  const near = goal.size + NEAR * way;
  const sketch = new Sketch(course, family.n, SKETCHED_RANGE * way);
  const order = homingOrder(dimensions);
  let next = order.next().value;

  /** Sketches the next launches of the order, and gives them with the nearest first. */
  function* sketched(count: number): Proposals<B, Sample[]> {
    const samples: Sample[] = [];
    while (samples.length < count) {
      const velocity = allowedNear(course, family.vary(next[0], next[1]));
      const score = velocity ? sketch.gapOf(velocity) : Infinity;
      samples.push({ at: next, score });
      next = order.next(score).value;
      yield undefined;
    }
    return samples.sort((a, b) => a.score - b.score || 0);
  }

  const flown: Values[] = [];
  const isNew = (at: Values) =>
    flown.every((other) => other.some((t, i) => Math.abs(t - at[i]) > REACH));
  let least = Infinity;
  const lastRound = () => 1 + Math.min(MORE_ROUNDS * bounces, (HOPEFUL * way) / least);
  for (let round = 0; round <= lastRound(); round++) {
    const before = flown.length;
    for (const { at, score } of yield* sketched(round ? dimensions * SKETCHES : FIRST_SKETCHES)) {
      if (flown.length - before >= (round && score < near ? FLOWN : LEAST_FLOWN)) break;
      const trial = isNew(at) && (yield* tryAt(course, family, at));
      if (!trial) continue;
      flown.push(at);
      sketch.learn(launcher.paths[0]);
      const descent = new Descent({ at, score: trial.gap }, REACH);
      const isNear = Math.min(trial.gap, SKETCH_DOUBT * score) < near;
      if (round && isNear && trial.gap < Infinity) yield* explore(course, family, descent.run(1));
      // The nearest so far earns more patience.
      if (descent.best.score < Math.min(least, near / 2))
        yield* explore(course, family, descent.run(2));
      least = Math.min(least, descent.best.score);
    }
  }
  // A sketch knows nothing of movers, rules and far walls, and its errors grow with each bounce.
  const isBent = launcher.ruled || !launcher.affine;
  const isRough = isBent || least === Infinity || minBounces > 1;
  if (isRough || (ifAffordable(() => sketch.hasMovers()) ?? true))
    yield* explore(course, family, homingOrder(dimensions), UNGUIDED);
}
