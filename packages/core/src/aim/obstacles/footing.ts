import { contains, type Outline, placed } from "../../math/outline.js";
import { across, distance, plus, type Vec, withLength, ZERO } from "../../math/vector.js";
import type { PathBuffer } from "../../predict/path.js";
import { samplesBetween } from "../../predict/terrain.js";
import type { Launcher } from "../launcher.js";

/** A body stands on what is within this many of its inner radii. Engines leave a gap or an overlap. */
const FOOT_GAP = 0.2;

/** A body whose centre is past the edge stands on its foot's end, this share of its half width out. */
const FOOT_END = 0.9;

/** On the steepest face that can be stood on, the ground is this many radii below the centre. */
const STEEPEST = 2;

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
  if (isSolid(body) || !isOver(launcher, platform, carried(body, step), gap, body.angle))
    return false;
  if (isSolid(foot)) return true;

  const before = Math.max(0, step - Math.ceil(STILL_SECONDS / path.stepper.scheme.timestep));
  if (distance(carried(body, step), carried(path.track.get(before), before)) > gap / 4)
    return false;
  return [1, -1].some((sign) => {
    const side = withLength(across(normal), sign);
    return isSolid(plus(foot, side, FOOT_END * reach(side)));
  });
}

/** Whether some of a platform lies straight below a body. One that leans on its side has none. */
function isOver<B>(
  launcher: Launcher<B>,
  platform: B,
  centre: Vec,
  gap: number,
  angle: number,
): boolean {
  const surroundings = launcher.surroundings();
  const up = launcher.up as Vec;
  const outlines = surroundings
    .outlines(platform)
    .map((each) => ({ ...each, radius: each.radius + gap / 4 }));
  return [0, 1, -1].some((sign) => {
    const side = withLength(across(up), sign);
    const top = plus(centre, side, FOOT_END * surroundings.reach(side, angle));
    const below = samplesBetween(top, plus(top, up, -STEEPEST * launcher.radius - gap), gap / 2);
    return below.some((point) => outlines.some((outline) => contains(outline, point)));
  });
}
