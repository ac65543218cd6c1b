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

const contract = (names: string) => `test/contract/{${names}}.test.ts`;

/** Suites that throw many random shots at the core. An engine's version has little say in them. */
const AIMING = contract("aim*,search*,budget,settled");

/** Suites of many random worlds, which take seconds on each engine. */
const LONG = [
  AIMING,
  contract(
    "busy,collisions,delay,free-flight,habits*,isolation,kept,rules-cases,stray,timestep,watch",
  ),
  "test/fuzz/*.test.ts",
];

/** Suites of the same kind for a single adapter. */
const LONG_ON_ONE_ENGINE =
  "test/engines/{*-{busy,edits,far-bodies,module,recordings},rapier-flight}.test.ts";

const ALL = "test/**/*.test.ts";

interface Part {
  include: string[];
  exclude?: string[];
  /** The engine versions, as in the variable ENGINES. Default: the newest of each. */
  engines?: string;
}

/** The parts of the run that `--mode` names. With no mode, every test runs on the newest version of each engine. */
const RUNS: Record<string, Part[]> = {
  test: [{ include: [ALL] }],
  quick: [
    { include: [ALL], exclude: [...LONG, LONG_ON_ONE_ENGINE] },
    { include: LONG, engines: "Matter 0.20" },
  ],
  older: [{ include: [ALL], exclude: [AIMING, "test/{core,docs,games}/**"], engines: "older" }],
  lite: [
    {
      include: [
        contract("collisions,drift,free-flight,habits*,isolation,listeners,overflow,path,timestep"),
      ],
    },
  ],
};

export default defineConfig(({ mode }) => ({
  resolve: { alias: aliasFor(mode === "lite") },
  test: {
    projects: RUNS[mode].map(({ include, exclude = [], engines }) => ({
      extends: true,
      mode,
      test: {
        name: engines ?? "newest",
        include,
        exclude: [...exclude, "test/{browser,install}/**"],
        // biome-ignore lint/suspicious/noUndeclaredEnvVars: turbo does not run the tests.
        env: { ENGINES: process.env.ENGINES ?? engines ?? "" },
      },
    })),
    setupFiles: mode === "lite" ? ["test/support/entry.js"] : [],
    testTimeout: 120_000,
    // Compiled modules are kept between runs, as compiling takes half the time of a short one.
    experimental: { fsModuleCache: true, fsModuleCachePath: `.cache/vitest-${mode}` },
    // Warming the engines up again for each file would take as long as the tests themselves do.
    isolate: false,
    // Rapier's own `init` warns of the way in which it calls itself.
    onConsoleLog: (text: string) => !text.startsWith("using deprecated parameters"),
  },
}));
