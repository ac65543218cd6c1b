import { spawn } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { manifest } from "./packages.js";
import { env, run } from "./run.js";

const checkout = join(inject("release"), "checkout");

beforeAll(async () => {
  await run(".", "git", "clone", inject("repository"), checkout);
  await run(checkout, "npm", "ci", "--prefer-offline", "--no-audit", "--no-fund");
});

test("npm start serves the playground and its code", async () => {
  const server = spawn("npm", ["start", "--", "--host", "127.0.0.1", "--port", "0"], {
    cwd: checkout,
    env: { ...env, NO_COLOR: "1" },
    detached: true,
  });
  // npm runs the server as a grandchild, so the whole process group is ended.
  onTestFinished(() => void process.kill(-(server.pid as number)));
  let printed = "";
  server.stdout.on("data", (text) => {
    printed += text;
  });
  const address = () => printed.match(/http:\S+\//)?.[0];
  await expect.poll(address, { timeout: 60_000 }).toBeDefined();

  const get = async (path: string) => (await fetch(address() + path)).text();
  expect(await get("")).toContain("<title>truearc playground</title>");
  expect(await get("playground/stage/planck.ts")).toContain("packages/planck/src/index.ts");
});

test("npm run example prints no miss for truearc and a miss for the parabola, on three engines", async () => {
  const printed = await run(checkout, "npm", "run", "example");
  const lastRows = [...printed.matchAll(/^ +144 .* (\S+) px +(\S+) px$/gm)];
  expect(lastRows.map(([, truearc, parabola]) => [truearc, Number(parabola) > 50])).toEqual(
    Array(3).fill(["0", true]),
  );
});

test("npm run version-packages moves every package to one new version, with changelogs", async () => {
  const before = manifest(join(checkout, "packages/core")).version;
  writeFileSync(join(checkout, ".changeset/trial.md"), '---\n"truearc": patch\n---\n\nA trial.\n');
  await run(checkout, "npm", "run", "version-packages");

  const folders = readdirSync("packages").map((name) => join(checkout, "packages", name));
  const { version } = manifest(checkout);
  expect(version).not.toBe(before);
  for (const folder of folders) {
    const { version: own, dependencies = { truearc: version } } = manifest(folder);
    expect([own, dependencies.truearc]).toEqual([version, version]);
    expect(readFileSync(join(folder, "CHANGELOG.md"), "utf8")).toContain(`## ${version}`);
  }
  // This fails if the lockfile was left behind.
  await run(checkout, "npm", "ci", "--dry-run", "--ignore-scripts");
});
