import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string) => fileURLToPath(new URL(`packages/${path}.ts`, import.meta.url));

/** Points the package names at their sources, so that nothing has to be built first. */
export const alias = {
  "truearc/adapter": source("core/src/for-adapters"),
  truearc: source("core/src/index"),
  "@truearc/matter/phaser/lite": source("matter/src/phaser-lite"),
  ...Object.fromEntries(
    ["planck", "matter", "p2", "arcade", "rapier"].map((name) => [
      `@truearc/${name}/lite`,
      source(`${name}/src/lite`),
    ]),
  ),
  "@truearc/planck": source("planck/src/index"),
  "@truearc/matter/phaser": source("matter/src/phaser"),
  "@truearc/matter": source("matter/src/index"),
  "@truearc/arcade": source("arcade/src/index"),
  "@truearc/p2": source("p2/src/index"),
  "@truearc/rapier": source("rapier/src/index"),
};

export default defineConfig({
  resolve: { alias },
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/browser/**", "test/install/**"],
    testTimeout: 120_000,
    maxWorkers: "100%",
    // Compiled modules are kept between runs, as compiling takes half the time of a short one.
    experimental: { fsModuleCache: true, fsModuleCachePath: ".cache/vitest" },
    // Warming the engines up again for each file would take as long as the tests of the quick run do.
    // biome-ignore lint/suspicious/noUndeclaredEnvVars: turbo does not run the tests.
    isolate: process.env.ENGINES === ".",
    // Rapier's own `init` warns of the way in which it calls itself.
    onConsoleLog: (text) => !text.startsWith("using deprecated parameters"),
  },
});
