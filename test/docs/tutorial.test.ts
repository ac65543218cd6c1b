import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { bootPhaser } from "../support/headless-phaser.js";

const scratch = join(import.meta.dirname, "extracted-tutorial");
mkdirSync(scratch, { recursive: true });
afterAll(() => rmSync(scratch, { recursive: true }));

/** Runs a page's blocks as one program. */
async function run(page) {
  const text = readFileSync(join(import.meta.dirname, `../../docs/${page}.md`), "utf8");
  const code = [...text.matchAll(/```ts\n(.*?)```/gs)].map(([, block]) => block).join("\n");
  const file = join(scratch, `${page}.ts`);
  writeFileSync(file, code);
  return { code, exported: await import(file) };
}

it("prints at each step of the tutorial what its comments say, and no warning", async () => {
  const [log, warn] = ["log", "warn"].map((name) =>
    vi.spyOn(console, name).mockReturnValue().mockClear(),
  );
  const { code } = await run("tutorial");
  const promised = [...code.matchAll(/console\.log\(.*\/\/ (.*)/g)].map(([, value]) => value);
  expect(log.mock.calls.map(String)).toEqual(promised);
  expect([promised.length, warn.mock.calls]).toEqual([12, []]);
});

it("flies the Arcade start's bird through its dots", async () => {
  const { scene, frame } = await bootPhaser();
  const { bird, dots } = (await run("tutorial-arcade")).exported.addSling(scene);
  const drawn = vi.spyOn(dots, "fillCircle");
  const warn = vi.spyOn(console, "warn").mockClear();
  const pointer = { worldX: 0, worldY: 440, isDown: true };
  for (pointer.worldX = 100; pointer.worldX > 60; pointer.worldX -= 4) {
    frame();
    drawn.mockClear();
    scene.input.emit("pointermove", { ...pointer });
  }
  scene.input.emit("pointerup", { ...pointer, worldX: 64 });
  const flown = drawn.mock.calls.map(() => {
    const { x, y } = bird.body.center;
    for (let step = 0; step < 5; step++) frame();
    return [x, y, 3];
  });
  expect([flown.length, warn.mock.calls]).toEqual([37, []]);
  expect(flown).toEqual(drawn.mock.calls);
});
