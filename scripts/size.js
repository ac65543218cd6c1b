// Prints the size of each script-tag file, in bytes.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { SCRIPT_BUILDS } from "./script-builds.js";

const sizes = SCRIPT_BUILDS.map(({ file }) => {
  const code = readFileSync(file);
  return [basename(file), { minified: code.length, gzipped: gzipSync(code, { level: 9 }).length }];
});
console.table(Object.fromEntries(sizes));
