import { atMost, distance, dot, minus, plus, type Vec, ZERO } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";
import { type Arc, speedOf } from "./arc.js";

/** Iteration limits of Newton's method, and of the halving of one of its steps. */
const NEWTON_ITERATIONS = 24;
const HALVINGS = 6;

/** It gives up after this many steps in a row that each leave more than this share of the miss. */
const SLOW_STEPS = 2;
const SLOW_SHARE = 0.9;

/** Guesses are kept to this share of the speed cap. Past the cap, more speed changes nothing. */
const UNDER_CAP = 0.99;

/** A Newton step of more than this many nudges comes from a flight that hardly answers its launch. */
const MAX_LEAP = 1e8;

/** Added to the slopes' squares, as a share, so that an axis that does not answer is left alone. */
const REGULARISER = 1e-12;

/** How the end of a flight moves with each axis of its launch. */
type Slopes = [byX: Vec, byY: Vec];

/** The change of launch that best cancels an error, by least squares. */
function correction([byX, byY]: Slopes, error: Vec): Vec {
  const extra = REGULARISER * (dot(byX, byX) + dot(byY, byY));
  const [xx, xy, yy] = [dot(byX, byX) + extra, dot(byX, byY), dot(byY, byY) + extra];
  const [ex, ey] = [dot(byX, error), dot(byY, error)];
  const determinant = xx * yy - xy * xy;
  return { x: (yy * ex - xy * ey) / determinant, y: (xx * ey - xy * ex) / determinant };
}

/**
 * Does what `Ballistics.toward` does where the closed form does not hold (a force that is a function, a
 * rule, a cap, linear drag, joints), by Newton's method on real flights. `pointAt` gives the goal.
 */
export function steppedArcs<B>(
  launcher: Launcher<B>,
  pointAt: (n: number) => Vec,
): (n: number) => Arc {
  const { precision } = launcher.stepper;
  // Each answer, and how far it is from the closed form's. Flights of like length are alike in that.
  const solved = new Map<number, { arc: Arc; shift?: Vec }>();

  function shiftNear(n: number): Vec {
    let [nearest, found] = [n / 2, ZERO];
    for (const [time, { shift }] of solved) {
      if (shift && Math.abs(time - n) < nearest) [nearest, found] = [Math.abs(time - n), shift];
    }
    return found;
  }

  function solve(guess: Arc): { arc: Arc; shift?: Vec } {
    const { n, point, gain } = guess;
    const none = { arc: { ...guess, x: NaN, y: NaN, endX: NaN, endY: NaN } };
    if (!Number.isFinite(speedOf(guess))) return none;
    const endOf = (velocity: Vec) => launcher.free(velocity, n).track.get(n);
    const fly = (wanted: Vec) => {
      const velocity = atMost(wanted, UNDER_CAP * launcher.cap);
      const end = endOf(velocity);
      return { velocity, end, miss: distance(end, point) };
    };
    let best = fly(plus(guess, shiftNear(n)));
    const noise = () => launcher.noise(best.velocity, point, n);
    const done = () => best.miss <= noise() / 64;

    if (!done()) {
      // A force that does not depend on the launch is corrected by this one step.
      const plain = fly(
        launcher.shifted(best.velocity, plus(ZERO, minus(point, best.end), 1 / gain), gain),
      );
      if (plain.miss < best.miss) best = plain;
    }
    for (let i = 0, slow = 0; i < NEWTON_ITERATIONS && slow < SLOW_STEPS && !done(); i++) {
      const { velocity, end, miss } = best;
      const nudge = Math.cbrt(precision) * (speedOf(velocity) + miss / Math.abs(gain));
      const slope = (axis: Vec) =>
        plus(ZERO, minus(endOf(plus(velocity, axis, nudge)), end), 1 / nudge);
      const change = correction([slope({ x: 1, y: 0 }), slope({ x: 0, y: 1 })], minus(point, end));
      if (!(speedOf(change) < MAX_LEAP * nudge)) break;
      // Within rounding, a step that does not help will not help by halves.
      const halvings = miss > noise() ? HALVINGS : 1;
      for (let half = 0; half < halvings && best.miss >= miss; half++) {
        const next = fly(plus(velocity, change, 0.5 ** half));
        if (next.miss < miss) best = next;
      }
      if (best.miss >= miss) break;
      slow = best.miss > SLOW_SHARE * miss ? slow + 1 : 0;
    }
    const { velocity, end, miss } = best;
    if (miss > noise()) return none;
    const arc = { ...guess, x: velocity.x, y: velocity.y, endX: end.vx, endY: end.vy };
    return { arc, shift: minus(velocity, guess) };
  }

  return (n) => {
    const known = solved.get(n) ?? solve(launcher.toward(pointAt(n), n));
    solved.set(n, known);
    return { ...known.arc };
  };
}
