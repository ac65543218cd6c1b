// What the judge reads from a path: which hits stop a shot, hits that the engine does not report, and the nearest pass.
import { between, dot, minus, nearestShare, type Vec, withLength, ZERO } from "../math/vector.js";
import type { Hit, PathBuffer } from "../predict/path.js";
import type { Terrain } from "../predict/terrain.js";
import { speedOf } from "./arcs/arc.js";
import type { Launcher } from "./launcher.js";
import { type Face, STANDABLE, type Surroundings } from "./surroundings.js";

/** Steps flown past the arrival, since engines report a touch up to this much later. */
export const OVERRUN = 3;

/** A body that comes at a face with less than this share of its speed only moves along it. */
export const GLANCING = 0.1;

/** Two faces are parallel if their normals are within about 6°. */
export const PARALLEL = 0.995;

/** Whether a hit is a bounce. One in the first step is the ground that the body is leaving, unless it runs into that. */
export function deflects({ solid, step, approachSpeed, state }: Hit<unknown>): boolean {
  return solid && (step > 1 || approachSpeed > GLANCING * speedOf(state.velocity));
}

/** Whether a hit is part of a roll: on the ground that the body starts on, on more that is level with it, or glancing. */
export function isRolling<B>(
  { launcher: { up, radius }, around }: { launcher: Launcher<B>; around: Surroundings<B> },
  { body, point, normal, approachSpeed, state }: Hit<B>,
): boolean {
  if (!up || dot(normal, up) < STANDABLE) return false;
  // The foot of a ramp is level with the ground too, but its face is not.
  const goesOn = (ground: Face<B>) => (face: Face<B>) =>
    dot(face.normal, ground.normal) > PARALLEL &&
    Math.abs(dot(minus(face.point, ground.point), ground.normal)) < radius / 2;
  const isPartOf = (ground: Face<B>) =>
    ground.body === body || around.facesNear(point, radius, [body]).some(goesOn(ground));
  return approachSpeed <= GLANCING * speedOf(state.velocity) || around.restingOn.some(isPartOf);
}

export function hitAt<T>(
  path: PathBuffer<unknown>,
  step: number,
  { body, point, normal }: { body: T; point: Vec; normal?: Vec },
): Hit<T> {
  const state = path.state(step);
  normal ??= withLength(state.velocity, -1);
  const approachSpeed = Math.abs(dot(state.velocity, normal));
  return {
    step,
    body,
    point,
    normal,
    sensor: false,
    solid: true,
    impulse: 0,
    approachSpeed,
    state,
  };
}

/** Where a path first enters `solidAt` terrain, up to some step. */
export function terrainHit(terrain: Terrain, path: PathBuffer<unknown>, last: number) {
  const entryIn = terrain.entries();
  for (let step = 1; step <= last; step++) {
    const point = entryIn(path, step);
    if (point) return hitAt(path, step, { body: null, point });
  }
  return undefined;
}

/** The step, from `first` to `last`, at which a path is nearest to its mark. NaN if there is none. */
export function nearestPass<B>(
  path: PathBuffer<B>,
  errorAt: (step: number) => Vec,
  first: number,
  last: number,
) {
  let [best, least] = [NaN, Infinity];
  for (let step = first, next = step < last ? errorAt(step) : ZERO; step < last; step++) {
    const here = next;
    next = errorAt(step + 1);
    const share = nearestShare(here, next, ZERO);
    const gap = speedOf(between(here, next, share));
    if (gap < least && !path.isTeleported(step + 1)) [best, least] = [step + share, gap];
  }
  return best;
}
