import type { Path } from "truearc";
import { PIXELS_PER_METRE } from "./engine.ts";
import { distance, plus, times } from "./geometry.ts";
import { COLOURS, type Pen } from "./pen.ts";
import type { Stage } from "./stage.ts";

/**
 * Draws the tutorials' p + vt + at²/2 beside a path, up to its first hit, and labels the gap there.
 * The formula is given the right units and the wind.
 */
export function drawParabola<B>(pen: Pen, stage: Stage<B>, path: Path<B>): void {
  const velocity = stage.boardVelocity(path.at(0).velocity);
  const { gravity, wind, rate } = stage.settings;
  const acceleration = times({ x: wind, y: gravity }, PIXELS_PER_METRE);
  const real = path.points({ view: stage.view }).slice(0, path.hits[0]?.step);
  const guessed = real.map((_, step) => {
    const t = step / rate;
    return plus(real[0], plus(times(velocity, t), times(acceleration, (t * t) / 2)));
  });
  const [truth, guess] = [real[real.length - 1], guessed[real.length - 1]];
  pen.line(guessed, COLOURS.other, 2, [7, 8]);
  pen.line([truth, guess], COLOURS.faint);
  pen.ring(guess, 7, COLOURS.other);
  const text = `tutorial parabola: ${distance(truth, guess).toFixed(1)} px off`;
  pen.label(text, { x: guess.x, y: Math.max(truth.y, guess.y) + 34 }, COLOURS.other);
}
