// Usage: npm run bench [-- planck | matter | p2 [openAir | crowded | routes | memory]]
import { spawnSync } from "node:child_process";
import { newest } from "../test/support/engines.js";
import { crowded } from "./crowded.js";
import { memory } from "./memory.js";
import { openAir } from "./open-air.js";
import { routes } from "./routes.js";

const [family, only] = process.argv.slice(2);

if (family) {
  const engine = newest.find((each) => each.family === family);
  console.log(`${engine.name}`);
  for (const part of [openAir, crowded, routes, memory])
    if (!only || part.name === only) await part(engine);
} else {
  // A game uses one engine, so each gets a process in which the JIT has seen no other.
  for (const engine of newest) {
    const args = [...process.execArgv, process.argv[1], engine.family];
    if (spawnSync(process.execPath, args, { stdio: "inherit" }).status) process.exitCode = 1;
  }
}
