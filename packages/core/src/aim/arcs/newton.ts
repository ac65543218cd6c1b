// Newton's method on real flights, for whatever the closed form can only guess at.
import { atMost, dot, minus, plus, type Vec, ZERO } from "../../math/vector.js";
import { speedOf } from "./arc.js";
import type { Ballistics } from "./ballistics.js";

/** Iteration limits of Newton's method, and of the halving of one of its steps. */
const ITERATIONS = 24;
const HALVINGS = 6;

/** It stops at this share of the noise, or after this many steps in a row that leave this share of the miss. */
const GOAL = 1 / 64;
const SLOW_STEPS = 2;
const SLOW_SHARE = 0.9;

/** Where slopes that are measured closely lead nowhere, as on a sawtooth or in a dead zone, they are measured over this share of the speed. */
const WIDE = 0.15;

/** An axis that does not answer may be past a cap of its own. Its speed is halved up to this many times. */
const RETREATS = 3;

/** A step of more than this many nudges comes from a flight that hardly answers its launch. */
const MAX_LEAP = 1e8;

/** Added to the slopes' squares, as a share, so that an axis that does not answer is left alone. */
const REGULARISER = 1e-12;

/** What one flight showed. */
export interface Reading {
  velocity: Vec;
  /** The way from where it ended to where it should have, and the length of that which rounding may leave. */
  error: Vec;
  noise: number;
}

/** How the end of a flight moves with each axis of its launch, against how the closed form says it does. */
export type Slopes = Vec[];

export const AXES: Slopes = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
];

/** The change of launch that best makes a move, by least squares. */
function changeFor([byX, byY]: Slopes, move: Vec): Vec {
  const extra = REGULARISER * (dot(byX, byX) + dot(byY, byY));
  const [xx, xy, yy] = [dot(byX, byX) + extra, dot(byX, byY), dot(byY, byY) + extra];
  const [ex, ey] = [dot(byX, move), dot(byY, move)];
  const determinant = xx * yy - xy * xy;
  return { x: (yy * ex - xy * ey) / determinant, y: (xx * ey - xy * ex) / determinant };
}

/** The slopes, changed as little as explains the move that a change of launch made (Broyden's update). */
function updated([byX, byY]: Slopes, change: Vec, move: Vec): Slopes {
  const surprise = plus(plus(move, byX, -change.x), byY, -change.y);
  const size = dot(change, change) || 1;
  return [plus(byX, surprise, change.x / size), plus(byY, surprise, change.y / size)];
}

/** Corrects a launch until only noise is left, or nothing helps. `gain` is as in an Arc. */
export function homeIn<R extends Reading>(
  { cap, stepper }: Ballistics,
  read: (velocity: Vec) => R,
  first: Vec,
  gain: number,
  slopes = AXES,
): { best: R; slopes: Slopes } {
  const fly = (wanted: Vec) => read(atMost(wanted, cap));
  let best = read(atMost(first, cap));
  // Slopes that are carried over cost no flight. They are measured only when they fail.
  let measures = false;
  let isWide = false;
  for (let i = 0, slow = 0, retreats = 0; i < ITERATIONS && slow < SLOW_STEPS; i++) {
    const { velocity, error, noise } = best;
    const miss = speedOf(error);
    if (!(miss > GOAL * noise)) break;
    const moveTo = (next: R, unit = 1) => plus(ZERO, minus(error, next.error), 1 / (gain * unit));
    const share = isWide ? WIDE : Math.cbrt(stepper.precision);
    const nudge = share * (isWide ? speedOf(velocity) : speedOf(velocity) + miss / Math.abs(gain));
    if (measures) {
      slopes = AXES.map((axis) => {
        // Past the cap, more speed changes nothing.
        const by = speedOf(plus(velocity, axis, nudge)) > cap ? -nudge : nudge;
        return moveTo(read(plus(velocity, axis, by)), by);
      });
    }
    const capped = AXES.find(
      (axis, j) => !speedOf(slopes[j]) && dot(velocity, axis) && Math.abs(dot(error, axis)) > noise,
    );
    if (measures && capped && retreats++ < RETREATS) {
      best = fly(plus(velocity, capped, -dot(velocity, capped) / 2));
      continue;
    }
    const change = changeFor(slopes, plus(ZERO, error, 1 / gain));
    const tries = speedOf(change) < MAX_LEAP * nudge ? (measures ? HALVINGS : 1) : 0;
    for (let half = 0; half < tries && best.error === error; half++) {
      const next = fly(plus(velocity, change, 0.5 ** half));
      if (speedOf(next.error) < miss) best = next;
    }
    const left = speedOf(best.error);
    if (left === miss && (isWide || miss <= noise)) break;
    isWide = measures && !isWide && left > SLOW_SHARE * miss;
    slopes = updated(slopes, minus(best.velocity, velocity), moveTo(best));
    if (measures && !isWide) slow = left > SLOW_SHARE * miss ? slow + 1 : 0;
    measures = left > Math.max(miss / 2, noise);
  }
  return { best, slopes };
}
