import type { Vec } from "truearc";
import { plus, withLength } from "../../stage/geometry.ts";
import { COLOURS, type Pen } from "../../stage/pen.ts";
import { GROUND, type Stage } from "../../stage/stage.ts";

const TANK_RADIUS = 18;
const RIDGE_RADIUS = 40;

/** From a tank's centre to its muzzle, in pixels. */
export const BARREL = 42;

/** The stretch of level ground on which the player's tank can drive, and the height of its centre there. */
export const ROAD = { left: 40, right: 340, y: GROUND - TANK_RADIUS };

const bump = (x: number, middle: number, width: number) => Math.exp(-(((x - middle) / width) ** 2));

/** The hills are a row of overlapping static circles with these centres. */
const RIDGE = Array.from({ length: 34 }, (_, i) => {
  const x = 450 + 15 * i;
  return { x, y: GROUND + RIDGE_RADIUS + 2 - 190 * bump(x, 590, 70) - 95 * bump(x, 840, 110) };
});

/** The opponent's tank stands on the top of the far hill. */
export const FORT = { x: 840, y: GROUND + 2 - 95 - TANK_RADIUS };

/** Adds the ground, the hills and the two tanks. */
export function layOut<B>(stage: Stage<B>): { tank: B; enemy: B } {
  stage.ground();
  for (const centre of RIDGE) stage.circle(centre, RIDGE_RADIUS, { colour: null });
  const start = { x: 150, y: ROAD.y };
  return {
    tank: stage.circle(start, TANK_RADIUS, { type: "kinematic", name: "target", colour: null }),
    enemy: stage.circle(FORT, TANK_RADIUS, { colour: null }),
  };
}

export function drawHills(pen: Pen): void {
  pen.fill([...RIDGE, { x: 945, y: 700 }, { x: 450, y: 700 }], COLOURS.ground);
  pen.line(RIDGE, COLOURS.ground, 2 * RIDGE_RADIUS);
}

export function drawTank(pen: Pen, at: Vec, colour: string, heading: Vec): void {
  const tracks = [-15, 15].map((x) => plus(at, { x, y: 11 }));
  pen.line([at, plus(at, withLength(heading, BARREL - 9))], colour, 6);
  pen.disc(at, 14, colour);
  pen.line(tracks, COLOURS.ink, 17);
  pen.line(tracks, colour, 12);
}

export function drawFlag(pen: Pen, x: number): void {
  const at = (dx: number, dy: number) => ({ x: x + dx, y: GROUND + dy });
  pen.line([at(0, 0), at(0, -62)], COLOURS.faint);
  pen.fill([at(0, -62), at(20, -54), at(0, -46)], COLOURS.good);
}

export function drawBurst(pen: Pen, at: Vec): void {
  pen.disc(at, 34, "#ff4d5e66");
  pen.disc(at, 20, "#ffc247cc");
}
