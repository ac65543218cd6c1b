// Prints the size of each entry and of the source, and fails if an entry has outgrown its record.
// Usage: node scripts/size.js [--record]
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { SCRIPT_BUILDS } from "./script-builds.js";

/** The gzipped bytes of each file, as last recorded. */
const RECORD = "sizes.json";

/** The growth, as a share of the record, at which the check fails. */
const MOST_GROWTH = 0.05;

const { values } = parseArgs({ options: { record: { type: "boolean" } } });

const sizes = SCRIPT_BUILDS.map(({ file }) => {
  const code = readFileSync(file);
  const gzipped = gzipSync(code, { level: 9 }).length;
  return { file: basename(file), minified: code.length, gzipped };
});

if (values.record) {
  const record = Object.fromEntries(sizes.map(({ file, gzipped }) => [file, gzipped]));
  writeFileSync(RECORD, `${JSON.stringify(record, null, 2)}\n`);
}
const record = JSON.parse(readFileSync(RECORD, "utf8"));

console.table(
  Object.fromEntries(sizes.map(({ file, ...size }) => [file, { ...size, record: record[file] }])),
);

function linesOf(folder) {
  const source = `packages/${folder}/src`;
  return readdirSync(source, { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .reduce(
      (sum, file) => sum + readFileSync(`${source}/${file}`, "utf8").split("\n").length - 1,
      0,
    );
}

const lines = readdirSync("packages").map((folder) => [folder, linesOf(folder)]);
const total = lines.reduce((sum, [, count]) => sum + count, 0);
console.log(`${total} lines of source: ${lines.map((each) => each.join(" ")).join(", ")}.`);

for (const { file, gzipped } of sizes) {
  if (gzipped < record[file] * (1 + MOST_GROWTH)) continue;
  console.error(
    `${file} is ${gzipped} bytes gzipped, and its record is ${record[file] ?? "missing"}. Make it smaller, or run "npm run size -- --record" and say in the commit what the bytes bought.`,
  );
  process.exitCode = 1;
}
