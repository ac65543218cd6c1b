import { COLOURS, type Pen } from "./pen.ts";
import type { Stage, Traits } from "./stage.ts";

const CENTRE = { x: 450, y: 300 };

/** A pool ball's size and make. */
export const RADIUS = 16;
export const RESIN: Traits = { type: "dynamic", bounce: 0.9, friction: 0, drag: 0.75 };

export const POCKET_RADIUS = 26;
export const POCKETS = [66, 450, 834].flatMap((x) => [96, 504].map((y) => ({ x, y })));

export function addCushions<B>(stage: Stage<B>): void {
  const cushion: Traits = { colour: null, friction: 0 };
  for (const y of [40, 560]) stage.box({ x: 450, y }, 1000, 100, cushion);
  for (const x of [10, 890]) stage.box({ x, y: 300 }, 100, 600, cushion);
}

export function drawTable(pen: Pen): void {
  pen.body({ width: 850, height: 490 }, CENTRE, 0, "#6e4428");
  pen.body({ width: 806, height: 446 }, CENTRE, 0, "#0f5a45");
  pen.body({ width: 780, height: 420 }, CENTRE, 0, "#17785c");
  for (const pocket of POCKETS) pen.disc(pocket, POCKET_RADIUS, COLOURS.ink);
}
