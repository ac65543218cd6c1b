// Prints the size of each script-tag file, and fails if one is over the limit.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { SCRIPT_BUILDS } from "./script-builds.js";

/** In bytes, for an adapter with the core, minified and gzipped. */
const LIMIT = 20_000;

const sizes = SCRIPT_BUILDS.map(({ file }) => {
  const code = readFileSync(file);
  return [basename(file), { minified: code.length, gzipped: gzipSync(code, { level: 9 }).length }];
});
console.table(Object.fromEntries(sizes));

for (const [name, { gzipped }] of sizes) {
  if (gzipped <= LIMIT) continue;
  console.error(
    `${name} is ${gzipped} bytes gzipped, ${gzipped - LIMIT} over the limit of ${LIMIT}.`,
  );
  process.exitCode = 1;
}
