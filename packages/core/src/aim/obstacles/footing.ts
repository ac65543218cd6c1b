import { contains, type Outline, placed } from "../../math/outline.js";
import { across, distance, plus, type Vec, withLength, ZERO } from "../../math/vector.js";
import type { PathBuffer } from "../../predict/path.js";
import type { Launcher } from "../launcher.js";

/** A body stands on what is within this many of its inner radii. Engines leave a gap or an overlap. */
const FOOT_GAP = 0.2;

/** A body whose centre is past the edge stands on its foot's end, this share of its half width out. */
const FOOT_END = 0.9;

/** It then has to have kept still for this many seconds, or it is on its way over. */
const STILL_SECONDS = 0.25;

/**
 * Whether a path's body stands on a platform at a step. `normal` is that of the face that it landed on,
 * and the path of a platform that moves is the first of `path.others`.
 */
export function isStanding<B>(
  launcher: Launcher<B>,
  platform: B,
  path: PathBuffer<B>,
  step: number,
  normal: Vec,
): boolean {
  const surroundings = launcher.surroundings();
  const now = surroundings.read(platform);
  const gap = FOOT_GAP * (surroundings.innerRadius() || launcher.radius);
  const outlines = surroundings
    .outlines(platform)
    .map((each): Outline => ({ ...each, radius: each.radius + gap }));

  /** A point at some step, moved with the platform back to where that is now. */
  const carried = (point: Vec, when: number) => {
    const then = path.others[0]?.track.get(when) ?? now;
    return placed(point.x - then.x, point.y - then.y, now, now.angle - then.angle);
  };
  const isSolid = (point: Vec) =>
    outlines.some((outline) => contains(outline, carried(point, step)));
  const body = path.track.get(step);
  const reach = (direction: Vec) => surroundings.reach(direction, body.angle);
  const foot = plus(body, normal, -reach(plus(ZERO, normal, -1)));
  if (isSolid(body)) return false;
  if (isSolid(foot)) return true;

  const before = Math.max(0, step - Math.ceil(STILL_SECONDS / path.stepper.scheme.timestep));
  if (distance(carried(body, step), carried(path.track.get(before), before)) > gap / 4)
    return false;
  return [1, -1].some((sign) => {
    const side = withLength(across(normal), sign);
    return isSolid(plus(foot, side, FOOT_END * reach(side)));
  });
}
