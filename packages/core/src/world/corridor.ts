import type { Scene } from "../engine.js";
import { type Stepper, toPush, type Wind } from "../flight/stepper.js";
import type { Track } from "../flight/track.js";
import { norm } from "../vector.js";

/** A broadphase box reaches ahead of a moving body by fewer than this many steps' travel. */
const LOOK_AHEAD = 3;

/** Steps that are asked about at once. Only where that finds something are they halved. */
const STRETCH = 16;

/** Steps that the stepper runs ahead at first. While they are clear, it runs four times as far. */
const FIRST_RUN = 256;

/**
 * Fills the track with free flight from step `from`, and returns the last step up to `to` for which
 * that is right. `describe` gives the body as it is at `from`.
 */
export type Corridor = (track: Track, describe: () => Stepper, from: number, to: number) => number;

/**
 * Finds how far a body flies with nothing near it, in a world where nothing else moves. `radius` is
 * how far its shapes reach from its centre of mass.
 */
export function corridorOf<B>(
  scene: Scene<B>,
  radius: number,
  blocks: (body: B) => boolean,
  wind?: Wind,
): Corridor {
  let found = false;
  const visit = (body: B): void => {
    found ||= blocks(body);
  };

  /** The last of these steps before something is near. Less than `first` if it is from the start. */
  function clearUntil(xy: Float64Array, first: number, last: number, reach: number): number {
    let minX = xy[2 * first];
    let minY = xy[2 * first + 1];
    let maxX = minX;
    let maxY = minY;
    let stride = 0;
    for (let i = 2 * first + 2; i <= 2 * last; i += 2) {
      minX = Math.min(minX, xy[i]);
      minY = Math.min(minY, xy[i + 1]);
      maxX = Math.max(maxX, xy[i]);
      maxY = Math.max(maxY, xy[i + 1]);
      stride = Math.max(stride, Math.abs(xy[i] - xy[i - 2]), Math.abs(xy[i + 1] - xy[i - 1]));
    }
    const margin = reach + scene.slack + LOOK_AHEAD * stride;
    found = false;
    scene.near([minX - margin, minY - margin, maxX + margin, maxY + margin], visit);
    if (!found) return last;
    const middle = (first + last) >> 1;
    if (middle === first) return first - 1;
    const early = clearUntil(xy, first, middle, reach);
    return early < middle ? early : Math.max(middle, clearUntil(xy, middle, last, reach));
  }

  return (track, describe, from, to) => {
    if (clearUntil(track.xy, from, from, radius) < from) return from;
    const stepper = describe();
    const { centre } = stepper;
    // A held body's centre of mass may shift as it is released.
    const reach = radius + (centre ? norm(centre.x, centre.y) : 0);
    let clear = from;
    for (let length = FIRST_RUN; clear < to; length *= 4) {
      const end = Math.min(from + length, to);
      const exact = stepper.run(track, from, end, toPush(wind, stepper, track));
      while (clear < exact) {
        const next = Math.min(clear + STRETCH, exact);
        clear = Math.max(clear, clearUntil(track.xy, clear, next, reach));
        if (clear < next) return clear;
      }
      if (exact < end) break;
    }
    return clear;
  };
}
