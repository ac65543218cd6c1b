import type { DoubtCause, Path, PointsOptions } from "truearc";
import { distance, plus } from "./geometry.ts";
import { COLOURS, type Pen } from "./pen.ts";
import type { Stage } from "./stage.ts";

/** A doubt's `message` is for the game's developer, so the board has words of its own. */
const DOUBTS: Record<DoubtCause, string> = {
  steered: "a driver may change course",
  listener: "the game listens to this hit",
  "game-code": "the game's own code acts here",
  engine: "the last digits may differ",
  timestep: "the step rate is changing",
  "mid-step": "a step is under way",
  approximate: "the world has trembled since",
};

export function drawBodies<B>(pen: Pen, stage: Stage<B>): void {
  for (const [body, { shape, colour = COLOURS.scenery, type }] of stage.things) {
    if (colour)
      pen.body(shape, stage.where(body), stage.engine.turn(body), colour, type === "dynamic");
  }
}

/** How many of the points that these options give lie on the exact part of a path. */
function countExact<B>(path: Path<B>, { spacing, every = 1 }: PointsOptions): number {
  if (!path.doubts.length) return Infinity;
  if (!spacing) return Math.floor(path.exactSteps / every) + 1;
  const exact = path.points().slice(0, path.exactSteps + 1);
  const length = exact.slice(1).reduce((sum, point, i) => sum + distance(point, exact[i]), 0);
  return Math.floor(length / spacing) + 1;
}

/** Draws a path as dots, which are fainter from its first doubt on. */
export function drawDots<B>(
  pen: Pen,
  path: Path<B>,
  options: PointsOptions,
  colour?: string,
): void {
  pen.dots(path.points(options), colour, countExact(path, options));
}

/** Draws a path's dots, and names its first doubt where that begins. */
export function drawPath<B>(pen: Pen, stage: Stage<B>, path: Path<B>, dots = stage.dotted): void {
  drawDots(pen, path, dots);
  const [doubt] = path.doubts;
  if (!doubt) return;
  const from = stage.view.toScreen(path.at(Math.max(path.exactSteps, 0)).position);
  const note = plus(from, { x: 0, y: from.y > 200 ? -150 : 90 });
  pen.line([from, note], COLOURS.faint, 1.5);
  pen.label(`${doubt.cause}: ${DOUBTS[doubt.cause]}`, note, COLOURS.muted);
}

/** Draws a faint copy of a body, as it will lie at the end of its path. */
export function drawGhost<B>(pen: Pen, stage: Stage<B>, path: Path<B>): void {
  const thing = stage.things.get(path.body);
  if (!thing?.colour) return;
  const { position, angle } = path.at(path.steps);
  const axis = stage.boardVelocity({ x: Math.cos(angle), y: Math.sin(angle) });
  const turn = Math.atan2(axis.y, axis.x);
  pen.body(thing.shape, stage.view.toScreen(position), turn, `${thing.colour}50`);
}
