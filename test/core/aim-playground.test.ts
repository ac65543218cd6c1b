// Shots that are hard to get right in the playground's own worlds.
import { describe, expect, it, vi } from "vitest";
import { aim as scene } from "../../examples/playground/scenes/aim.ts";
import { p2Engine } from "../../examples/playground/stage/p2.ts";
import { rapierEngine } from "../../examples/playground/stage/rapier.ts";
import { GROUND, Stage } from "../../examples/playground/stage/stage.ts";
import { gap } from "../support/oracle.js";

/** The page's sliders as it opens. */
const USUAL = { gravity: 10, damping: 0.2, wind: 0, rate: 60, option: "" };

describe("the Aim scene on Rapier", () => {
  it.each([
    ["Peak 7 m up", 60],
    ["14 m/s, high arc", 30],
  ])("reaches the points along the ground: %s at %d Hz", (option, rate) => {
    const stage = new Stage(rapierEngine(), { ...USUAL, option, rate });
    const aim = vi.spyOn(stage.predictor, "aim");
    const play = scene.start(stage);
    for (let x = 200; x < 720; x += 23) {
      play.press({ x, y: GROUND });
      const [[ball, target], shot] = [aim.mock.lastCall, aim.mock.results.at(-1).value];
      expect(shot.ok, `${x}: ${shot.message}`).toBe(true);
      stage.predictor.launch(ball, shot);
      for (let step = 1; step <= shot.steps; step++) stage.step();
      const before = stage.engine.position(ball);
      stage.step();
      const [after, share] = [stage.engine.position(ball), shot.steps % 1];
      const [atX, atY] = ["x", "y"].map((key) => before[key] + share * (after[key] - before[key]));
      // Half of the ball's radius.
      expect(gap({ x: atX, y: atY }, target), `${x}`).toBeLessThan(stage.length(6.6));
    }
    stage.dispose();
  });
});

describe("artillery on p2, with weak gravity and a strong wind", () => {
  const bump = (x, middle, width) => Math.exp(-(((x - middle) / width) ** 2));
  const heightAt = (x) => 110 * bump(x, 290, 75) + 250 * bump(x, 570, 90) + 85 * bump(x, 850, 110);
  const ridge = Array.from({ length: 65 }, (_, i) => 15 * i - 30).map((x) => ({
    x,
    y: 590 - heightAt(x),
  }));
  const standing = (x) => {
    const tops = ridge.map((hill) => hill.y - Math.sqrt(58 ** 2 - (x - hill.x) ** 2));
    return { x, y: Math.min(...tops.filter(Number.isFinite)) };
  };

  it.each([400, 450])("sends no shell through the hill to a tank at %d", (x) => {
    const stage = new Stage(p2Engine(), { ...USUAL, gravity: 6, damping: 0, wind: -6 });
    for (const centre of ridge) stage.circle(centre, 40);
    const tank = stage.circle(standing(x), 18, { type: "kinematic" });
    const shell = stage.ball(standing(845), 8, { bounce: 0 });
    const shot = stage.predictor.aim(shell, tank, { forceEachStep: stage.wind });
    expect(shot.ok, `It takes ${shot.steps} steps.`).toBe(false);
    stage.dispose();
  });
});
