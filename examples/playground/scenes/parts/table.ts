import type { Vec } from "truearc";
import { distance, plus, times } from "../../stage/geometry.ts";
import { COLOURS, type Pen } from "../../stage/pen.ts";
import type { Stage, Traits } from "../../stage/stage.ts";

const CENTRE = { x: 450, y: 300 };

/** A pool ball's size and make. With few sides, it could be struck in only a few directions. */
export const RADIUS = 16;
const RESIN: Traits = { type: "dynamic", bounce: 0.9, friction: 0, drag: 0.75, sides: 64 };

/** The cloth slows a ball by this many pixels per second in each second. Drag alone would never stop it. */
const ROLLING_RESISTANCE = 80;

/** By then, in seconds, the hardest stroke has died away, even with no damping. */
export const ROLLING_TIME = 4;

const POCKET_RADIUS = 26;
export const POCKETS = [66, 450, 834].flatMap((x) => [96, 504].map((y) => ({ x, y })));

/** A ball, and the spot on which it belongs. */
export interface Spot extends Vec {
  name: string;
  colour: string;
}

/** Adds the cushions, the pockets and the cloth. */
export function addTable<B>(stage: Stage<B>): void {
  const { predictor } = stage;
  const cushion: Traits = { colour: null, friction: 0 };
  for (const y of [40, 560]) stage.box({ x: 450, y }, 1000, 100, cushion);
  for (const x of [10, 890]) stage.box({ x, y: 300 }, 100, 600, cushion);
  const sensor = { sensor: true, colour: null };
  const pockets = POCKETS.map((at) => stage.circle(at, POCKET_RADIUS - RADIUS + 4, sensor));

  // #region truearc
  // The pockets and the cloth work in the live world and in every prediction.
  predictor.addRule({
    bodies: pockets,
    onHit({ other }, world) {
      other.remove();
      if (world.live) stage.things.delete(other.body);
    },
  });

  predictor.addRule({
    beforeStep(self) {
      const speed = Math.hypot(self.velocity.x, self.velocity.y);
      const loss = stage.speed(ROLLING_RESISTANCE) / stage.settings.rate;
      if (speed) self.setVelocity(times(self.velocity, Math.max(0, 1 - loss / speed)));
    },
  });
  // #endregion
}

/** Puts a new ball on its spot or, if another lies there, as near it as is free toward the table's middle. */
export function spotBall<B>(stage: Stage<B>, { name, colour, x, y }: Spot): B {
  const balls = [...stage.things].filter(([, { type }]) => type === "dynamic");
  const isTaken = (at: Vec) =>
    balls.some(([ball]) => distance(stage.where(ball), at) < 2 * RADIUS + 4);
  let at = { x, y };
  while (isTaken(at)) at = plus(at, { x: x < CENTRE.x ? 2 : -2, y: 0 });
  return stage.circle(at, RADIUS, { ...RESIN, name, colour });
}

export function drawTable(pen: Pen): void {
  pen.body({ width: 850, height: 490 }, CENTRE, 0, "#6e4428");
  pen.body({ width: 806, height: 446 }, CENTRE, 0, "#0f5a45");
  pen.body({ width: 780, height: 420 }, CENTRE, 0, "#17785c");
  for (const pocket of POCKETS) pen.disc(pocket, POCKET_RADIUS, COLOURS.ink);
}
