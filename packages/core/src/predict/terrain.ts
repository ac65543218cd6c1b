import { between, distance, type Vec } from "../math/vector.js";
import type { PathBuffer } from "./path.js";
import { pointAt } from "./path-points.js";

/** Samples in one radius of the body, and the most between any two points. */
const SAMPLES_PER_RADIUS = 8;
const MAX_SAMPLES = 256;

/** Terrain that is not in the engine, which a body of some radius is checked against. */
export interface Terrain {
  isSolid(point: Vec): boolean;
  /**
   * Makes a test that gives the point at which a path enters it during a step. Ask it about each step
   * from 1. Terrain that the path starts in does not count.
   */
  entries(): (path: PathBuffer<unknown>, step: number) => Vec | undefined;
  /** Whether it is solid all the way between two points, so that they are on one piece of ground. */
  joins(from: Vec, to: Vec): boolean;
}

export function terrainOf(
  solidAt: (point: Vec, radius: number) => boolean,
  radius: number,
): Terrain {
  const isSolid = (point: Vec) => solidAt(point, radius);

  /** Evenly spaced points after `from`, the last being `to`. */
  function samples(from: Vec, to: Vec): Vec[] {
    const wanted = Math.ceil(distance(from, to) / (radius / SAMPLES_PER_RADIUS)) || 0;
    const length = Math.min(wanted, MAX_SAMPLES);
    return Array.from({ length }, (_, i) => between(from, to, (i + 1) / length));
  }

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

  return { isSolid, entries, joins: (from, to) => samples(from, to).every(isSolid) };
}
