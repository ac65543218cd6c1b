import type { Vec } from "truearc";
import { plus } from "../../stage/geometry.ts";
import { COLOURS, type Pen } from "../../stage/pen.ts";
import { GROUND, type Stage } from "../../stage/stage.ts";

export const ENTRANCE = { x: 310, y: 285 };
export const EXIT = { x: 580, y: 285 };
export const HUB = { x: 450, y: 440 };

const BLOCK = { width: 30, height: 42 };
const LINK_LENGTH = 11;
const SAILS = 4;
const SAIL = { width: 14, length: 70, reach: 52 };

/** Each rope's peg, its number of links, and the angle from which it is let go. */
const ROPES = [
  { x: 120, y: 14, links: 18, angle: -0.4 },
  { x: 300, y: 14, links: 12, angle: 0.4 },
  { x: 460, y: 14, links: 14, angle: -0.4 },
  { x: 640, y: 14, links: 11, angle: 0.4 },
  { x: 800, y: 14, links: 10, angle: -0.4 },
];

/** Where the blocks stand, in three walls. */
export const HOMES = [3, 5, 7].flatMap((height, wall) =>
  Array.from({ length: height }, (_, row) => ({
    x: 640 + 105 * wall,
    y: GROUND - (BLOCK.height + 2) * (row + 0.5),
  })),
);

/** The level's bodies. The scene gives them their rules. */
export interface Layout<B> {
  /** Each from its peg to its weight. */
  ropes: B[][];
  sails: B[];
  portal: B;
  /** In the order of `HOMES`. */
  blocks: B[];
}

/** A block is static until it breaks. A loose one would be simulated in each preview that comes near. */
export function addBlock<B>(stage: Stage<B>, at: Vec): B {
  return stage.box(at, BLOCK.width, BLOCK.height, { colour: COLOURS.wood });
}

/** Where a sail's middle is, this share of a turn after the top. */
export function sailAt(turns: number): Vec {
  const angle = 2 * Math.PI * turns;
  return plus(HUB, { x: SAIL.reach * Math.sin(angle), y: -SAIL.reach * Math.cos(angle) });
}

function addRope<B>(stage: Stage<B>, { x, y, links, angle }: (typeof ROPES)[number]): B[] {
  // On planck, any impact near a static peg may move it in the last bits, which ties its rope to the shot.
  const rope = [stage.circle({ x, y }, 6, { type: "kinematic", apart: true })];
  for (let i = 1; i <= links; i++) {
    const isWeight = i === links;
    const down = LINK_LENGTH * i + (isWeight ? 10 : 0);
    const at = { x: x + down * Math.sin(angle), y: y + down * Math.cos(angle) };
    const colour = isWeight ? "#9dadd4" : "#e9c48f";
    rope.push(stage.circle(at, isWeight ? 13 : 5, { type: "dynamic", apart: true, colour }));
    stage.engine.tie(rope[i - 1], rope[i]);
  }
  return rope;
}

/**
 * Nothing that moves rests on the ground. On planck, a body that did would be simulated with every
 * shot that lands there, so it would want a floor of its own.
 */
export function layOut<B>(stage: Stage<B>): Layout<B> {
  stage.ground();
  stage.walls();
  const cloth = { type: "kinematic", colour: "#dfe7fb" } as const;
  return {
    ropes: ROPES.map((rope) => addRope(stage, rope)),
    sails: Array.from({ length: SAILS }, (_, i) =>
      stage.box(sailAt(i / SAILS), SAIL.width, SAIL.length, cloth),
    ),
    portal: stage.circle(ENTRANCE, 22, { sensor: true, colour: null }),
    blocks: HOMES.map((home) => addBlock(stage, home)),
  };
}

/** What is not a body: the mill's tower, the ropes' cords and the portal's two mouths. */
export function drawScenery<B>(pen: Pen, stage: Stage<B>, { ropes }: Layout<B>): void {
  const corners = [-38, -12, 12, 38].map((x) =>
    plus(HUB, { x, y: Math.abs(x) > 12 ? GROUND - HUB.y : 0 }),
  );
  pen.fill(corners, "#33456f");
  pen.disc(HUB, 19, COLOURS.scenery);
  for (const rope of ropes)
    pen.line(
      rope.map((link) => stage.where(link)),
      COLOURS.wood,
      3,
    );
  for (const [at, text, colour] of [
    [ENTRANCE, "in", "#5cb8ff"],
    [EXIT, "out", "#ff9a3d"],
  ] as const) {
    pen.disc(at, 30, `${colour}30`);
    pen.ring(at, 30 + 2 * Math.sin(3 * stage.time), colour, 4);
    pen.label(text, plus(at, { x: 0, y: 48 }), colour);
  }
}
