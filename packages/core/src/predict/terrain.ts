import { between, distance, norm, type Vec, withLength } from "../math/vector.js";
import type { Hit, PathBuffer } from "./path.js";
import { pointAt } from "./path-points.js";

/** Samples in one radius of the body, and the most between any two points. */
const SAMPLES_PER_RADIUS = 8;
const MAX_SAMPLES = 256;

/** Evenly spaced points after `from`, the last being `to`. */
export function samplesBetween(from: Vec, to: Vec, spacing: number): Vec[] {
  const length = Math.min(Math.ceil(distance(from, to) / spacing) || 0, MAX_SAMPLES);
  return Array.from({ length }, (_, i) => between(from, to, (i + 1) / length));
}

/** Terrain that is not in the engine, which a body of some radius is checked against. */
export interface Terrain {
  /** Makes a test that gives the point at which a path enters it during a step. Ask it about each step from 1. */
  entries(): (path: PathBuffer<unknown>, step: number) => Vec | undefined;
  /** Where a path first enters it. Terrain that the path starts in does not count. */
  firstHit(path: PathBuffer<unknown>, steps: number): Hit<null> | undefined;
  /** Whether it is solid all the way between two points, so that they are on one piece of ground. */
  joins(from: Vec, to: Vec): boolean;
}

export function terrainOf(
  solidAt: (point: Vec, radius: number) => boolean,
  radius: number,
): Terrain {
  const samples = (from: Vec, to: Vec) => samplesBetween(from, to, radius / SAMPLES_PER_RADIUS);
  const isSolid = (point: Vec) => solidAt(point, radius);

  const entries: Terrain["entries"] = () => {
    let leaving = false;
    return (path, step) => {
      const { track } = path;
      const start = pointAt(track.xy, 0);
      if (step === 1) leaving = isSolid(start);
      const end = pointAt(track.xy, step);
      const way = path.isTeleported(step) ? [end] : samples(pointAt(track.xy, step - 1), end);
      return way.find((point) => {
        const solid = isSolid(point);
        leaving &&= solid && distance(point, start) < radius;
        return solid && !leaving;
      });
    };
  };

  return {
    entries,
    firstHit(path, steps) {
      const entryIn = entries();
      for (let step = 1; step <= steps; step++) {
        const point = entryIn(path, step);
        if (!point) continue;
        const state = path.state(step);
        return {
          step,
          body: null,
          point,
          normal: withLength(state.velocity, -1),
          sensor: false,
          solid: true,
          impulse: 0,
          approachSpeed: norm(state.velocity.x, state.velocity.y),
          state,
        };
      }
      return undefined;
    },
    joins: (from, to) => samples(from, to).every(isSolid),
  };
}
