import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { alias } from "../../vitest.config.js";

const root = join(import.meta.dirname, "../..");
const scratch = join(import.meta.dirname, "extracted");
const pages = [
  "README.md",
  ...readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
  ...readdirSync(join(root, "packages")).map((name) => `packages/${name}/README.md`),
].map((name) => ({ name, text: readFileSync(join(root, name), "utf8") }));

const GIVEN = `import { ball, crate, draw, platform, playCrash, pointer, predictor, sensor, spare, world } from "../prelude.js";
import { type Path, type Rule, type Vec, viewport } from "@truearc/planck";
import type { Body } from "planck";
`;

mkdirSync(scratch, { recursive: true });
afterAll(() => rmSync(scratch, { recursive: true }));

/** The tutorial's blocks are one program. */
function blocksOf({ name, text }) {
  const blocks = [...text.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
  return name === "docs/tutorial.md" ? [blocks.join("\n")] : blocks;
}

const examples = pages.flatMap((page) =>
  blocksOf(page).map((code, i) => {
    const file = join(scratch, `${page.name.replace(/\W/g, "-")}-${i}.ts`);
    writeFileSync(file, code.startsWith("import") ? code : GIVEN + code);
    return { name: `${page.name} #${i + 1}`, file, code };
  }),
);

it("type-checks every example", () => {
  const paths = Object.fromEntries(Object.entries(alias).map(([name, file]) => [name, [file]]));
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "preserve",
    target: "es2022",
    types: [],
    paths,
  };
  writeFileSync(join(scratch, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const { status, stdout } = spawnSync("npx", ["tsc", "-p", scratch], { encoding: "utf8" });
  expect([stdout, status, examples.length > 15]).toEqual(["", 0, true]);
});

// Phaser itself loads only in a browser, and the tutorial has a test of its own.
it.each(
  examples.filter(({ name, code }) => !code.includes('"phaser"') && !name.includes("tutorial")),
)("runs $name", async ({ file }) => {
  vi.resetModules();
  const log = vi.spyOn(console, "log").mockReturnValue().mockClear();
  const exported = await import(file);
  const { onDrag, onRelease, onFrame, step } = exported;
  onDrag?.({ x: -1, y: 1 });
  onRelease?.({ x: -1, y: 1 });
  onFrame?.(0.1);
  step?.();
  // A rule shows its faults only when it is run.
  const { ball, predictor, world } = await import("./prelude.js");
  predictor.predict(ball, { velocity: [9, 3] });
  for (let i = 0; i < 60; i++) world.step(1 / 60);
  // An example prints a message only if its shot failed.
  expect(
    log.mock.calls
      .flat()
      .filter((each) => typeof each === "string" || each === false || each?.ok === false),
  ).toEqual([]);
});

const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

it.each(pages)("links only to files and headings that exist in $name", ({ name, text }) => {
  const dead = [...text.matchAll(/\]\(([^)#]*)#?([^)]*)\)/g)].filter(([, link, anchor]) => {
    const file = link ? join(root, dirname(name), link) : join(root, name);
    return !existsSync(file) || (anchor && !anchorsOf(readFileSync(file, "utf8")).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});
