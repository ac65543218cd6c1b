import type { Hit, Recording } from "../path.js";
import { between, distance, type Vec, withLength } from "../vector.js";

/** Samples in one radius of the body, and the most between any two points. */
const SAMPLES_PER_RADIUS = 8;
const MAX_SAMPLES = 256;

/** Evenly spaced points after `from`, the last being `to`. */
export function samplesBetween(from: Vec, to: Vec, spacing: number): Vec[] {
  const length = Math.min(Math.ceil(distance(from, to) / spacing) || 0, MAX_SAMPLES);
  return Array.from({ length }, (_, i) => between(from, to, (i + 1) / length));
}

/** Terrain that is not in the engine, which a body of some radius is checked against. */
export class Terrain {
  constructor(
    private readonly solidAt: (point: Vec, radius: number) => boolean,
    private readonly radius: number,
  ) {}

  /** Where a path first enters it. Terrain that the path starts in does not count. */
  firstHit(path: Recording<unknown>, steps: number): Hit<null> | undefined {
    const { solidAt, radius } = this;
    const start = path.state(0).position;
    let leaving = solidAt(start, radius);
    for (let step = 1; step <= steps; step++) {
      for (const point of this.samples(path.track.get(step - 1), path.track.get(step))) {
        const solid = solidAt(point, radius);
        leaving &&= solid && distance(point, start) < radius;
        if (!solid || leaving) continue;
        const state = path.state(step);
        const normal = withLength(state.velocity, -1);
        return { step, body: null, point, normal, sensor: false, solid: true, state };
      }
    }
    return undefined;
  }

  /** Whether it is solid all the way between two points, so that they are on one piece of ground. */
  joins(from: Vec, to: Vec): boolean {
    return this.samples(from, to).every((point) => this.solidAt(point, this.radius));
  }

  private samples(from: Vec, to: Vec): Vec[] {
    return samplesBetween(from, to, this.radius / SAMPLES_PER_RADIUS);
  }
}
