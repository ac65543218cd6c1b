import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { manifest, tarball } from "./packages.js";
import { run } from "./run.js";

const scriptsOf = (...names: string[]) =>
  names.flatMap((name) => [`dist/truearc-${name}.min.js`, `dist/truearc-${name}-lite.min.js`]);

const PACKAGES = [
  { folder: "core", scripts: [] },
  { folder: "matter", scripts: scriptsOf("matter", "phaser") },
  ...["planck", "p2", "rapier", "arcade"].map((folder) => ({ folder, scripts: scriptsOf(folder) })),
];

describe.each(PACKAGES)("the $folder tarball", ({ folder, scripts }) => {
  test("passes publint", () => run(".", "npx", "publint", "--strict", tarball(folder)));

  // The profile leaves out `require`, which attw judges by Node 16 and the install tests run for real.
  test("passes attw", () => run(".", "npx", "attw", "--profile", "esm-only", tarball(folder)));

  test("holds its licence, its README and its script-tag files", async () => {
    const listing = await run(".", "tar", "-tzf", tarball(folder));
    const wanted = ["LICENSE", "README.md", ...scripts];
    expect(wanted.filter((file) => !listing.includes(`package/${file}\n`))).toEqual([]);
  });
});

describe("a git install", () => {
  const installed = join(inject("gitProject"), "node_modules/truearc");

  test("has the core's version", () => {
    expect(manifest(installed).version).toBe(manifest("packages/core").version);
  });

  test("holds every script-tag file", () => {
    const wanted = PACKAGES.flatMap(({ folder, scripts }) =>
      scripts.map((script) => join("packages", folder, script)),
    );
    expect(wanted.filter((file) => !existsSync(join(installed, file)))).toEqual([]);
  });
});
