// Usage: npm run bench [-- ENGINE [PART [ROW]]]
// ENGINE is a family in test/support/engines.js, PART one of those below, and ROW a pattern for row names.
import "./optimised-wasm.js";
import { spawnSync } from "node:child_process";
import { newest } from "../test/support/engines.js";
import { note } from "./report.js";

/** Each is a file that lists rows: `{ name, baseline?(engine), run(engine, baseline) }`. */
const PARTS = [
  "open-air",
  "crowded",
  "busy",
  "levels",
  "kept",
  "random",
  "misses",
  "options",
  "outcomes",
  "aim",
  "growth",
  "budget",
  "memory",
  "browser",
  "live",
  "rules",
];

/** Parts that are about one engine, by family. */
const OWN_PARTS = { arcade: ["arcade"], matter: ["matter"], rapier: ["rapier"] };
const partsOf = (engine) => [...PARTS, ...(OWN_PARTS[engine.family] ?? [])];

const [family, part, pattern = ""] = process.argv.slice(2);
const engines = newest.filter((engine) => !family || engine.family === family);

/** Every baseline is taken before any row has predicted, since predicting could change the JIT's code. */
async function runPart(engine) {
  const { default: all } = await import(`./${part}.js`);
  const rows = all.filter(({ name }) => name.match(pattern));
  if (!rows.length) refuse(`No row matches. There are: ${all.map(({ name }) => name).join("; ")}`);
  const baselines = [];
  for (const row of rows) baselines.push(await row.baseline?.(engine));
  for (const [i, row] of rows.entries()) {
    try {
      await row.run(engine, baselines[i]);
    } catch (error) {
      note(row.name, `   ${pattern ? error.stack : error.message}`, error.code === "unsupported");
    }
  }
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}

if (!engines.length) refuse(`The engines are ${newest.map((each) => each.family).join(", ")}.`);
const parts = partsOf(engines[0]);
if (part && !parts.includes(part)) refuse(`The parts are ${parts.join(", ")}.`);

if (part) {
  await runPart(engines[0]);
} else {
  // A game uses one engine, so each part gets a process in which the JIT has seen no other.
  for (const engine of engines) {
    console.log(engine.name);
    for (const each of partsOf(engine)) {
      const args = [...process.execArgv, process.argv[1], engine.family, each];
      if (spawnSync(process.execPath, args, { stdio: "inherit" }).status) process.exitCode = 1;
    }
  }
}
