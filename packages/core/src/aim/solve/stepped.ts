import { atMost, distance, minus, norm, plus, type Vec, ZERO } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";
import { type Arc, speedOf } from "./arc.js";

/** Iteration limits of Newton's method, and of the halving of one of its steps. */
const NEWTON_ITERATIONS = 24;
const HALVINGS = 6;

/** Guesses are kept to this share of the speed cap. Past the cap, more speed changes nothing. */
const UNDER_CAP = 0.99;

/** A Newton step of more than this many nudges comes from a flight that hardly answers its launch. */
const MAX_LEAP = 1e8;

/**
 * Does what `Launcher.toward` does where the closed form does not hold (a force that is a function,
 * a speed cap, joints), by Newton's method on the real stepper.
 */
export function steppedArcs<B>(launcher: Launcher<B>): (point: Vec, n: number) => Arc {
  const { precision } = launcher.stepper;
  // How far the last answer was from the closed form's. Flights of like length are alike in that.
  let last = { n: 0, shift: ZERO };

  return (point, n) => {
    const guess = launcher.toward(point, n);
    const endOf = (velocity: Vec) => launcher.free(velocity, n).track.get(n);
    const fly = (wanted: Vec) => {
      const velocity = atMost(wanted, UNDER_CAP * launcher.cap);
      const end = endOf(velocity);
      return { velocity, end, miss: distance(end, point) };
    };
    const none = { ...guess, x: NaN, y: NaN, endX: NaN, endY: NaN };
    if (!Number.isFinite(speedOf(guess))) return none;
    let best = fly(Math.abs(n - last.n) < n / 2 ? plus(guess, last.shift) : guess);
    const noise = () => launcher.noise(best.velocity, point, n);

    // A force that does not depend on the launch is corrected by this one step.
    const plain = fly(plus(best.velocity, minus(point, best.end), 1 / guess.gain));
    if (plain.miss < best.miss) best = plain;

    for (let i = 0; i < NEWTON_ITERATIONS && best.miss > noise() / 64; i++) {
      const { velocity, end, miss } = best;
      const nudge = Math.cbrt(precision) * (speedOf(velocity) + miss / Math.abs(guess.gain));
      const byX = minus(endOf({ x: velocity.x + nudge, y: velocity.y }), end);
      const byY = minus(endOf({ x: velocity.x, y: velocity.y + nudge }), end);
      const error = minus(point, end);
      const scale = nudge / (byX.x * byY.y - byX.y * byY.x);
      const change = {
        x: (error.x * byY.y - error.y * byY.x) * scale,
        y: (error.y * byX.x - error.x * byX.y) * scale,
      };
      if (!(norm(change.x, change.y) < MAX_LEAP * nudge)) break;
      for (let half = 0; half < HALVINGS && best.miss >= miss; half++) {
        const next = fly(plus(velocity, change, 0.5 ** half));
        if (next.miss < miss) best = next;
      }
      if (best.miss >= miss) break;
    }
    if (best.miss > noise()) return none;
    last = { n, shift: minus(best.velocity, guess) };
    return {
      ...guess,
      x: best.velocity.x,
      y: best.velocity.y,
      endX: best.end.vx,
      endY: best.end.vy,
    };
  };
}
