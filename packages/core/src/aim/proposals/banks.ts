import { clamp, minus, plus, type Vec, withLength, ZERO } from "../../math/vector.js";
import { speedOf } from "../arcs/arc.js";
import type { Course } from "../judge.js";
import { offBy } from "../neighbours.js";
import { type Family, scaleOf } from "./explore.js";

/** A bank shot is followed for this many seconds, or for twice the time of the slowest direct one. */
const BANK_SECONDS = 4;

/** The patience for each bounce that is allowed, up to this many. */
const PATIENCE = 36;
const PATIENT_BOUNCES = 4;

/** Directions near that of a lob are tried this share as far apart as an even fan would have them. */
const AHEAD = 0.4;

const RIGHT_ANGLE = Math.PI / 2;

/** All allowed launches, as bank shots. Most set off much as a lob does, and need most of the speed that a limit leaves. */
export function banks<B>(course: Course<B>): Family<B> {
  const { launcher, constraint, limits, goal, bounces } = course;
  const { minSpeed, maxVelocity: box } = limits;
  const { elevation, peak, residual, steps } = constraint;
  const { top, n } = scaleOf(course);
  const point = goal.mark.at(0);
  const lob = plus(withLength(minus(point, launcher.stepper.start), 1), launcher.up ?? ZERO);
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

  // With a budget, the game has said how long the search may go on.
  const { limited } = launcher.effort.deadline;
  return {
    way: "bank",
    mark: goal.mark,
    n: steps ?? Math.max(launcher.toSteps(BANK_SECONDS), 2 * n),
    vary,
    dimensions: residual ? 1 : 2,
    patience: limited ? Infinity : PATIENCE * Math.min(bounces, PATIENT_BOUNCES),
  };
}
