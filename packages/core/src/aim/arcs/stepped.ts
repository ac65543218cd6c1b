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

/** An axis that does not answer may be past a cap of its own. Its speed is halved up to this many times. */
const RETREATS = 3;

/** A Newton step of more than this many nudges comes from a flight that hardly answers its launch. */
const MAX_LEAP = 1e8;

/** Added to the slopes' squares, as a share, so that an axis that does not answer is left alone. */
const REGULARISER = 1e-12;

/** How the end of a flight moves with each axis of its launch. */
type Slopes = [byX: Vec, byY: Vec];

const AXES: Slopes = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
];

/** The change of launch that best cancels an error, by least squares. */
function correction([byX, byY]: Slopes, error: Vec): Vec {
  const extra = REGULARISER * (dot(byX, byX) + dot(byY, byY));
  const [xx, xy, yy] = [dot(byX, byX) + extra, dot(byX, byY), dot(byY, byY) + extra];
  const [ex, ey] = [dot(byX, error), dot(byY, error)];
  const determinant = xx * yy - xy * xy;
  return { x: (yy * ex - xy * ey) / determinant, y: (xx * ey - xy * ex) / determinant };
}

/** The slopes, changed as little as explains what a change of launch did (Broyden's update). */
function updated([byX, byY]: Slopes, change: Vec, effect: Vec): Slopes {
  const surprise = minus(effect, plus(plus(ZERO, byX, change.x), byY, change.y));
  const size = dot(change, change);
  return size
    ? [plus(byX, surprise, change.x / size), plus(byY, surprise, change.y / size)]
    : [byX, byY];
}

/** What a solved flight passes on to those of like length. */
interface Lesson {
  /** From the closed form's launch to the real one. */
  shift: Vec;
  slopes: Slopes;
  gain: number;
}

/**
 * Does what `Ballistics.toward` does where the closed form does not hold (a force that is a function, a
 * rule, a cap, linear drag, joints), by Newton's method on real flights. `pointAt` gives the mark.
 */
export function steppedArcs<B>(
  launcher: Launcher<B>,
  pointAt: (n: number) => Vec,
): (n: number) => Arc {
  const { precision } = launcher.stepper;
  const arcs = new Map<number, Arc>();
  const lessons = new Map<number, Lesson>();

  function lessonNear(n: number): Lesson {
    let found: Lesson = { shift: ZERO, slopes: AXES, gain: 1 };
    let nearest = n / 2;
    for (const [time, lesson] of lessons) {
      if (Math.abs(time - n) < nearest) [nearest, found] = [Math.abs(time - n), lesson];
    }
    return found;
  }

  function solve(guess: Arc): Arc {
    const { n, point, gain } = guess;
    const none = { ...guess, x: NaN, y: NaN, endX: NaN, endY: NaN };
    if (!Number.isFinite(speedOf(guess))) return none;
    const endOf = (velocity: Vec) => launcher.free(velocity, n).track.get(n);
    const fly = (wanted: Vec) => {
      const velocity = atMost(wanted, UNDER_CAP * launcher.cap);
      const end = endOf(velocity);
      return { velocity, end, miss: distance(end, point) };
    };
    const lesson = lessonNear(n);
    let slopes = lesson.slopes.map((each) => plus(ZERO, each, gain / lesson.gain)) as Slopes;
    let best = fly(plus(guess, lesson.shift));
    const noise = () => launcher.noise(best.velocity, point, n);
    // Slopes that are carried over cost no flight. They are measured only when they fail.
    let measure = false;
    let retreats = 0;

    for (
      let i = 0, slow = 0;
      i < NEWTON_ITERATIONS && slow < SLOW_STEPS && best.miss > noise() / 64;
      i++
    ) {
      const { velocity, end, miss } = best;
      const nudge = Math.cbrt(precision) * (speedOf(velocity) + miss / Math.abs(gain));
      const slope = (axis: Vec) =>
        plus(ZERO, minus(endOf(plus(velocity, axis, nudge)), end), 1 / nudge);
      if (measure) slopes = [slope(AXES[0]), slope(AXES[1])];
      const error = minus(point, end);
      const capped =
        measure &&
        AXES.find(
          (axis, j) =>
            !speedOf(slopes[j]) && dot(velocity, axis) && Math.abs(dot(error, axis)) > noise(),
        );
      if (capped && retreats++ < RETREATS) {
        best = fly(plus(velocity, capped, -dot(velocity, capped) / 2));
        continue;
      }
      const change = correction(slopes, error);
      const tries = speedOf(change) < MAX_LEAP * nudge ? (measure ? HALVINGS : 1) : 0;
      for (let half = 0; half < tries && best.miss >= miss; half++) {
        const next = fly(plus(velocity, change, 0.5 ** half));
        if (next.miss < miss) best = next;
      }
      if (best.miss >= miss && (measure || miss <= noise())) break;
      slopes = updated(slopes, minus(best.velocity, velocity), minus(best.end, end));
      if (measure) slow = best.miss > SLOW_SHARE * miss ? slow + 1 : 0;
      measure = best.miss > miss / 2 && best.miss > noise();
    }
    const { velocity, end, miss } = best;
    if (miss > noise()) return none;
    lessons.set(n, { shift: minus(velocity, guess), slopes, gain });
    return { ...guess, x: velocity.x, y: velocity.y, endX: end.vx, endY: end.vy };
  }

  return (n) => {
    const arc = arcs.get(n) ?? solve(launcher.toward(pointAt(n), n));
    arcs.set(n, arc);
    return { ...arc };
  };
}
