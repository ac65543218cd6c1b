import { type ContactPoint, lengthOf, pointsAlong, reachOf } from "../../math/outline.js";
import { evenly } from "../../math/sampling.js";
import { distance, dot, plus, type Vec, withLength, ZERO } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";
import type { Surroundings } from "../surroundings.js";
import type { Goal } from "./goal.js";

/** A body's outline is aimed at in about this many places at most. */
const MAX_MARKS = 64;

/** The centre is aimed this share of its stand-off from such a place: to be sure to touch, or to graze. */
const TOUCH_DEPTH = 0.6;
const GRAZE_DEPTH = 0.92;

/** A face is a top if its normal is within 45° of up. */
const TOP = Math.SQRT1_2;

/** The most places of a target that are tried, to see whether any can be touched. */
const MOST_FELT = 7;

/** A body that is to be touched. One that the aimed body cannot touch is to be passed through. */
export function bodyGoal<B>(launcher: Launcher<B>, around: Surroundings<B>, body: B): Goal<B> {
  const { world, radius, up, stepper } = launcher;
  const outlines = launcher.moment.outlines(body, true);
  const centre = launcher.moment.read(body);
  // A body with no mass has its centre at its origin, wherever its shapes are.
  const [[right, left], [above, below]] = [
    { x: 1, y: 0 },
    { x: 0, y: 1 },
  ].map((axis: Vec) => [axis, withLength(axis, -1)].map((way) => reachOf(outlines, centre, way)));
  const outside = outlines.length && Math.min(right, left, above, below) <= 0;
  const middle = plus(centre, outside ? { x: right - left, y: above - below } : ZERO, 0.5);
  const places = (spacing: number) =>
    pointsAlong(outlines, Math.max(spacing, lengthOf(outlines) / MAX_MARKS)).sort(
      (a, b) => distance(a.point, stepper.start) - distance(b.point, stepper.start),
    );

  /** Whether the aimed body makes a `wanted` hit at any of a few of some places. */
  const feels = (among: ContactPoint[], wanted: (hit: { solid: boolean }) => boolean) =>
    among.slice(0, MOST_FELT).some((_, i) => {
      const hit = around.feel({ body, ...among[Math.floor(evenly(i) * among.length)] });
      return hit && wanted(hit);
    });
  const { collide } = world.conditions;
  // One that is solid from above is a platform, which passing through does not reach.
  const tops =
    launcher.mayPass && collide && up
      ? places(radius).filter(({ normal }) => dot(normal, up) > TOP)
      : [];
  const oneWay = feels(tops, (hit) => hit.solid);
  let touchable: boolean | undefined;

  return {
    body,
    mark: around.markOn(body, middle),
    size: reachOf(outlines, middle) + radius,
    isCovered: lengthOf(outlines) / MAX_MARKS <= 2 * radius,
    marks: (fine) =>
      places(fine ? radius / 2 : radius).map(({ point, normal }) => {
        const depth = fine ? GRAZE_DEPTH : TOUCH_DEPTH;
        return around.markOn(body, plus(point, normal, depth * around.standOff(normal)));
      }),
    isReachedBy: (hit) => hit.body === body && (hit.solid || hit.sensor || !oneWay),
    isPassable(step) {
      touchable ??= collide && (oneWay || feels(places(radius), () => true));
      return !touchable && (around.isFixed(body) || around.futureOf(body).lastTaken >= step);
    },
  };
}
