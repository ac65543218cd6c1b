import { between, distance, norm, type Vec, withLength } from "../../math/vector.js";
import type { Hit, PathBuffer } from "../../predict/path.js";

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
  return {
    firstHit(path, steps) {
      const start = path.state(0).position;
      let leaving = isSolid(start);
      for (let step = 1; step <= steps; step++) {
        for (const point of samples(path.track.get(step - 1), path.track.get(step))) {
          const solid = isSolid(point);
          leaving &&= solid && distance(point, start) < radius;
          if (!solid || leaving) continue;
          const state = path.state(step);
          const normal = withLength(state.velocity, -1);
          return {
            step,
            body: null,
            point,
            normal,
            sensor: false,
            solid: true,
            impulse: 0,
            approachSpeed: norm(state.velocity.x, state.velocity.y),
            state,
          };
        }
      }
      return undefined;
    },
    joins: (from, to) => samples(from, to).every(isSolid),
  };
}
