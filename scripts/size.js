// Prints the size of each script-tag file beside the target, and fails if one has outgrown the ceiling.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { SCRIPT_BUILDS } from "./script-builds.js";

/** In bytes, for an adapter with the core, minified and gzipped. The files do not meet it. */
const TARGET = 20_000;

/** Just above today's sizes, so that they cannot grow unnoticed. */
const CEILING = 31_000;

const sizes = SCRIPT_BUILDS.map(({ file }) => {
  const code = readFileSync(file);
  const gzipped = gzipSync(code, { level: 9 }).length;
  return [
    basename(file),
    {
      minified: code.length,
      gzipped,
      [`over the ${TARGET} target`]: Math.max(0, gzipped - TARGET),
    },
  ];
});
console.table(Object.fromEntries(sizes));

for (const [name, { gzipped }] of sizes) {
  if (gzipped <= CEILING) continue;
  console.error(`${name} is ${gzipped} bytes gzipped, which is over the ceiling of ${CEILING}.`);
  process.exitCode = 1;
}
