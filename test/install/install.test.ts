import { cpSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, describe, expect, inject, test } from "vitest";
import { expectExact, expectLite } from "./expect-exact.js";
import { GAMES } from "./games.js";
import { tarball } from "./packages.js";
import { install, run } from "./run.js";

const TSC = resolve("node_modules/.bin/tsc");
const ENGINES = [...new Set(GAMES.map((game) => game.engine))];

const SOURCES = [
  {
    source: "the tarballs",
    prefix: "@truearc/",
    games: GAMES,
    add(project: string, entry: string, engine: string[]) {
      writeFileSync(join(project, "package.json"), "{}");
      return install(project, tarball("core"), tarball(entry.split("/")[0]), ...engine);
    },
  },
  {
    source: "git",
    prefix: "truearc/",
    // The code is the tarballs', so one version for each entry shows that it is found.
    games: GAMES.filter((game) => game === GAMES.find(({ entry }) => entry === game.entry)),
    add(project: string, _entry: string, engine: string[]) {
      cpSync(inject("gitProject"), project, { recursive: true });
      return install(project, ...engine);
    },
  },
];

const LOADERS = [
  {
    loader: "import",
    file: "game.mjs",
    load: (binding: string, name: string) => `import ${binding} from "${name}";`,
  },
  {
    loader: "require",
    file: "game.cjs",
    load: (binding: string, name: string) =>
      `const ${binding.replace("* as ", "")} = require("${name}");`,
  },
];

const RESOLUTIONS = [
  { moduleResolution: "nodenext", module: "nodenext" },
  { moduleResolution: "bundler", module: "esnext" },
];

for (const { source, prefix, games, add } of SOURCES) {
  for (const { engine, version, typings, entry, binding, headless, shots, typed } of games) {
    describe(`a game on ${engine} ${version} with ${entry}, installed from ${source}`, () => {
      const project = mkdtempSync(join(inject("release"), "game-"));

      beforeAll(async () => {
        await add(project, entry, [`${engine}@${version}`, ...(typings ? [typings] : [])]);
        cpSync("test/install/shots.js", join(project, "shots.mjs"));
        if (headless) cpSync(join("test/support", headless), join(project, "headless.mjs"));
      });

      test("gets no other engine", () => {
        const present = ENGINES.filter((name) => existsSync(join(project, "node_modules", name)));
        expect(present).toEqual([engine]);
      });

      for (const { loader, file, load } of LOADERS) {
        /** The value of an expression in a plain Node script that has loaded the adapter. */
        const evaluate = async (expression: string, ...lines: string[]) => {
          const print = `Promise.resolve(${expression}).then((value) => console.log(JSON.stringify(value)));`;
          const entries = [
            load("* as adapter", prefix + entry),
            load("* as lite", `${prefix + entry}/lite`),
          ];
          const script = [...entries, ...lines, print];
          writeFileSync(join(project, file), script.join("\n"));
          return JSON.parse(await run(project, process.execPath, file));
        };

        test(`gets both entries and the core's own exports through ${loader}`, async () => {
          const found = await evaluate(
            "[adapter, lite].map((each) => [typeof each.createPredictor, each.TruearcError === core.TruearcError])",
            load("* as core", "truearc"),
          );
          expect(found).toEqual(Array(2).fill(["function", true]));
        });

        for (const shot of shots) {
          test(`predicts the ${shot} shot exactly on both entries through ${loader}`, async () => {
            const module = headless ? "./headless.mjs" : engine;
            const lines = [load(binding, module), load("* as shots", "./shots.mjs")];
            const plays = `(async (play) => [await play(engine, adapter), await play(engine, lite)])(shots.${shot})`;
            const [full, small] = await evaluate(plays, ...lines);
            expectExact(full);
            expectLite(small, entry);
          });
        }
      }

      test.each(RESOLUTIONS)("type-checks with $moduleResolution resolution", async (options) => {
        const files = [...typed, "lite.ts"].map((name) => {
          const code = readFileSync(join("test/install/typed", name), "utf8")
            .replace("planck/lite", `${entry}/lite`)
            .replaceAll("@truearc/", prefix);
          const file = name.replace(".ts", ".mts");
          writeFileSync(join(project, file), code);
          return file;
        });
        const compilerOptions = { ...options, strict: true, noEmit: true, target: "es2022" };
        const config = { compilerOptions, files };
        writeFileSync(join(project, "tsconfig.json"), JSON.stringify(config));
        expect(await run(project, TSC)).toBe("");
      });
    });
  }
}
