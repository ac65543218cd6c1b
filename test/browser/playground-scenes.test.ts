import { describe, expect, test } from "vitest";
import { ENTRANCE, EXIT } from "../../examples/playground/scenes/parts/level-layout.js";
import { POCKETS } from "../../examples/playground/scenes/parts/table.js";
import { type Point, useExamples } from "./examples-site.js";
import {
  distance,
  distanceToLine,
  expectTrueToPreview,
  last,
  play,
  reach,
  type Take,
  trail,
} from "./playground-recorder.js";

interface Script {
  /** Ends the test's name. */
  outcome: string;
  gesture: [x: number, y: number][];
  /** True if the path is only worked out once the pointer is let go. */
  late?: boolean;
  /** Ends the page's address. */
  address?: string;
  verify(take: Take): void;
}

/** How often a body turns from falling to rising. */
const rebounds = (points: Point[]) =>
  points.slice(2).filter(({ y }, i) => points[i].y < points[i + 1].y && y < points[i + 1].y).length;

const STROKE: Script["gesture"] = [
  [200, 380],
  [280, 470],
  [400, 510],
  [520, 490],
  [640, 420],
  [720, 330],
];

const SCRIPTS: Record<string, Script> = {
  slingshot: {
    outcome: "the ball leaves from where it was pulled to, and bounces",
    gesture: [
      [112, 498],
      [100, 480],
      [85, 470],
    ],
    verify(take) {
      expect(distance(trail(take, "ball")[0], take.pointer)).toBeLessThan(0.01);
      expect(rebounds(trail(take, "ball"))).toBeGreaterThan(0);
    },
  },
  level: {
    outcome: "the ball goes through the portal and comes off the blocks",
    gesture: [[450, 300]],
    verify(take) {
      const ball = trail(take, "ball");
      const jump = ball.findIndex((point) => distance(point, EXIT) < 0.01);
      expect(distance(ball[jump - 1], ENTRANCE)).toBeLessThan(60);
      expect(ball.slice(jump + 1).some(({ x }, i) => x < ball[jump + i].x)).toBe(true);
    },
  },
  aim: {
    outcome: "the ball passes through the very point that was clicked",
    gesture: [[520, 240]],
    verify: (take) => expect(distanceToLine(take.pointer, trail(take, "ball"))).toBeLessThan(0.01),
  },
  pegs: {
    outcome: "the ball bounces from peg to peg",
    gesture: [
      [380, 150],
      [340, 130],
    ],
    verify: (take) => expect(rebounds(trail(take, "ball"))).toBeGreaterThan(2),
  },
  tower: {
    outcome: "every block that falls does so along its own path",
    gesture: [
      [60, 462],
      [55, 465],
    ],
    late: true,
    verify(take) {
      const fallen = take.real.filter(({ name, points }) => name !== "ball" && reach(points) > 20);
      expect(fallen.length).toBeGreaterThan(3);
      expect(take.predicted).toEqual(expect.arrayContaining(fallen));
    },
  },
  pool: {
    outcome: "the struck ball follows its own dots",
    gesture: [[560, 250]],
    verify(take) {
      expect(take.dotsBefore).toHaveLength(2);
      expect(reach(trail(take, "red"))).toBeGreaterThan(100);
    },
  },
  pot: {
    outcome: "the ball that was picked ends in a pocket, and the white does not",
    gesture: [[690, 390]],
    late: true,
    verify(take) {
      const toPocket = (name: string) =>
        Math.min(...POCKETS.map((pocket) => distance(pocket, last(trail(take, name)))));
      expect(take.predicted.map(({ name }) => name)).toEqual(["ball", "yellow"]);
      expect(toPocket("yellow")).toBeLessThan(31);
      expect(toPocket("ball")).toBeGreaterThan(30);
    },
  },
  artillery: {
    outcome: "the opponent's shell clears the hill and hits the tank where it was driven to",
    gesture: [[170, 540]],
    late: true,
    address: "&option=Ace",
    verify(take) {
      expect(last(trail(take, "target")).x).toBeCloseTo(take.pointer.x, 2);
      expect(distance(last(trail(take, "ball")), last(trail(take, "target")))).toBeLessThan(36);
    },
  },
  basketball: {
    outcome: "the ball comes off the board and drops into the moving hoop",
    gesture: [[330, 440]],
    late: true,
    verify(take) {
      const [ball, hoop] = [trail(take, "ball"), trail(take, "target")];
      expect(reach(hoop)).toBeGreaterThan(20);
      expect(Math.max(...ball.map(({ x }) => x))).toBeGreaterThan(825);
      expect(distanceToLine(last(hoop), ball.slice(-4))).toBeLessThan(25);
      expect(last(ball).y).toBeGreaterThan(ball[ball.length - 2].y);
    },
  },
  plinko: {
    outcome: "the ball ends in the slot that was picked",
    gesture: [[210, 520]],
    late: true,
    verify(take) {
      const end = last(trail(take, "ball"));
      expect(Math.abs(end.x - 210)).toBeLessThan(40);
      expect(end.y).toBeGreaterThan(500);
    },
  },
  sweep: {
    outcome: "the hand traces the stroke and scatters the pile",
    gesture: STROKE,
    late: true,
    verify(take) {
      const hand = trail(take, "hand");
      for (const [x, y] of STROKE) expect(distanceToLine({ x, y }, hand)).toBeLessThan(2);
      const swept = take.real.filter(({ name, points }) => name === "block" && reach(points) > 50);
      expect(swept.length).toBeGreaterThan(8);
    },
  },
  platform: {
    outcome: "the rider arrives on the platform",
    gesture: [[720, 420]],
    late: true,
    verify(take) {
      const [deck, rider] = [last(trail(take, "platform")), last(trail(take, "rider"))];
      expect(distance(deck, take.pointer)).toBeLessThan(0.01);
      expect(Math.abs(rider.x - deck.x)).toBeLessThan(95);
      expect(Math.abs(deck.y - rider.y - 31)).toBeLessThan(3);
    },
  },
};

const { open, visit } = useExamples();

test("every scene in the page's list is played here", async () => {
  const { page } = await open();
  const ids = await page.locator("nav a").evaluateAll((links) => links.map((link) => link.id));
  expect(ids).toEqual(Object.keys(SCRIPTS).map((scene) => `scene-${scene}`));
});

describe.each(["planck", "matter", "p2"])("on %s", (engine) => {
  for (const [scene, { outcome, gesture, late, address = "", verify }] of Object.entries(SCRIPTS)) {
    test(`${scene} goes as previewed, and ${outcome}`, async () => {
      const { page, errors } = await visit(`#scene=${scene}&engine=${engine}${address}`);
      const take = await play(
        page,
        gesture.map(([x, y]) => ({ x, y })),
      );
      expectTrueToPreview(take, late ? take.dotsAfter : take.dotsBefore);
      verify(take);
      expect(await page.textContent("#error")).toBe("0 px");
      expect(await page.textContent("#excerpt")).toMatch(/predictor\.\w+\(/);
      expect(errors).toEqual([]);
    });
  }
});
