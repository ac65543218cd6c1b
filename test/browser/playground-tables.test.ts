import { describe, expect, test } from "vitest";
import { POCKETS, RADIUS } from "../../examples/playground/scenes/parts/table.js";
import { flickMouse, runFrames, useExamples } from "./examples-site.js";
import { distance, look, type Playground, whereIs } from "./playground-recorder.js";

const { visit } = useExamples();

/** Runs in the page. Plays out the stroke that is being sought, and gives the balls that stay up. */
function playOut(): string[] {
  const { playground, runFrames } = window as unknown as Playground;
  const { meter, things } = playground.stage;
  const before = [...things];
  for (let frames = 0; !meter.body; frames++) {
    if (frames > 600) throw new Error(document.querySelector("#status")?.textContent ?? "");
    runFrames(1);
  }
  runFrames(meter.steps + 120);
  return before.flatMap(([body, { name }]) => (name && things.has(body) ? name : []));
}

describe.each(["planck", "matter", "p2", "rapier"])("with no damping, on %s", (engine) => {
  test("Pool's balls stop in their rings after the hardest stroke", async () => {
    const { page, errors } = await visit(`#scene=pool&engine=${engine}&damping=0`);
    await flickMouse(page, [{ x: 560, y: 245 }]);
    const { rings } = await look(page);
    await runFrames(page, 400);
    // Matter shifts a ball that lies against a cushion by a fraction of a pixel.
    expect(distance(await whereIs(page, "ball"), rings[0].at)).toBeLessThan(0.5);
    expect(distance(await whereIs(page, "red"), rings[1].at)).toBeLessThan(0.5);
    expect(distance(rings[1].at, { x: 560, y: 260 })).toBeGreaterThan(50);
    expect(errors).toEqual([]);
  });

  test("Pot leaves every ball at rest when its path ends, with the white up", async () => {
    const { page, errors } = await visit(`#scene=pot&engine=${engine}&damping=0`);
    await flickMouse(page, [await whereIs(page, "yellow")]);
    const up = await page.evaluate(playOut);
    expect(up).toContain("ball");
    expect(up).not.toContain("yellow");
    const white = await whereIs(page, "ball");
    await runFrames(page, 10);
    expect(await whereIs(page, "ball")).toEqual(white);
    expect(errors).toEqual([]);
  });
});

test.each(["pool", "pot"])(
  "in %s, a white that has dropped is not put back on another ball",
  async (scene) => {
    const { page } = await visit(`#scene=${scene}`);
    const spot = await whereIs(page, "ball");
    await page.evaluate(
      ([spot, pocket]) => {
        const { stage } = (window as unknown as Playground).playground;
        const moves = { ball: pocket, red: spot };
        for (const [body, { name }] of stage.things)
          if (name === "ball" || name === "red") stage.place(body, moves[name]);
      },
      [spot, POCKETS[1]],
    );
    await runFrames(page, 10);
    expect(distance(await whereIs(page, "red"), spot)).toBeLessThan(0.01);
    const gap = distance(await whereIs(page, "ball"), spot);
    expect(gap).toBeGreaterThan(2 * RADIUS);
    expect(gap).toBeLessThan(3 * RADIUS);
  },
);
