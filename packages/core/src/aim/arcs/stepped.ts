import { velocityOf } from "../../flight/track.js";
import { minus, plus, type Vec, ZERO } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";
import { type Arc, type Mark, speedOf } from "./arc.js";
import { AXES, homeIn, type Slopes } from "./newton.js";

/**
 * Does what `Ballistics.toward` does where the closed form does not hold: under a force that is a
 * function, a rule, a cap, linear drag or joints.
 */
export function steppedArcs<B>(launcher: Launcher<B>, mark: Mark): (n: number) => Arc {
  const arcs = new Map<number, Arc>();
  /** What each solved flight passes on to those of like length. `shift` leads from the closed form's launch to its own. */
  const lessons: { n: number; shift: Vec; slopes: Slopes }[] = [];

  function solve(n: number): Arc {
    const guess = launcher.toward(mark.at(n), n);
    const none = { ...guess, x: NaN, y: NaN, endX: NaN, endY: NaN };
    if (!Number.isFinite(speedOf(guess))) return none;
    const read = (velocity: Vec) => {
      const end = launcher.free(velocity, n).track.get(n);
      const noise = launcher.noise(velocity, guess.point, n);
      return { velocity, error: minus(guess.point, end), noise, end: velocityOf(end) };
    };
    const like = lessons.reduce(
      (nearest, each) => (Math.abs(each.n - n) < Math.abs(nearest.n - n) ? each : nearest),
      { n: n / 2, shift: ZERO, slopes: AXES },
    );
    const first = plus(guess, like.shift);
    const { best, slopes } = homeIn(launcher, read, first, guess.gain, like.slopes);
    if (speedOf(best.error) > best.noise) return none;
    lessons.push({ n, shift: minus(best.velocity, guess), slopes });
    return { ...guess, ...best.velocity, endX: best.end.x, endY: best.end.y };
  }

  return (n) => {
    const arc = arcs.get(n) ?? solve(n);
    arcs.set(n, arc);
    return { ...arc };
  };
}
