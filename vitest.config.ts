import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string) => fileURLToPath(new URL(`packages/${path}.ts`, import.meta.url));

/** Each adapter's entry, with the sources of that and of its lite entry. */
const ENTRIES = [
  ["@truearc/matter/phaser", "matter/src/phaser", "matter/src/phaser-lite"],
  ...["planck", "matter", "p2", "arcade", "rapier"].map((name) => [
    `@truearc/${name}`,
    `${name}/src/index`,
    `${name}/src/lite`,
  ]),
];

/** Points the package names at their sources, so that nothing has to be built first. */
const aliasFor = (liteOnly: boolean) => ({
  "truearc/adapter": source("core/src/for-adapters"),
  truearc: source("core/src/index"),
  ...Object.fromEntries(
    ENTRIES.flatMap(([name, full, lite]) => [
      [`${name}/lite`, source(lite)],
      [name, source(liteOnly ? lite : full)],
    ]),
  ),
});

export const alias = aliasFor(false);

/** The contract tests of `predict`, `flight` and `launch`. `--mode lite` runs them on the lite entries. */
const LITE_TESTS =
  "test/contract/{collisions,free-flight,isolation,listeners,overflow,path,rules-slips,settled,timestep}.test.ts";

export default defineConfig(({ mode }) => {
  const lite = mode === "lite";
  return {
    resolve: { alias: aliasFor(lite) },
    test: {
      include: [lite ? LITE_TESTS : "test/**/*.test.ts"],
      exclude: ["test/browser/**", "test/install/**"],
      setupFiles: lite ? ["test/support/entry.js"] : [],
      testTimeout: 120_000,
      maxWorkers: "100%",
      // Compiled modules are kept between runs, as compiling takes half the time of a short one.
      experimental: { fsModuleCache: true, fsModuleCachePath: `.cache/vitest-${mode}` },
      // Warming the engines up again for each file would take as long as the tests themselves do.
      isolate: false,
      // Rapier's own `init` warns of the way in which it calls itself.
      onConsoleLog: (text: string) => !text.startsWith("using deprecated parameters"),
    },
  };
});
