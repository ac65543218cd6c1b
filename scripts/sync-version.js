// Gives the root the core's version. A git install gets the root, which changesets leaves alone.
import { readFileSync, writeFileSync } from "node:fs";

const root = new URL("../package.json", import.meta.url);
const core = new URL("../packages/core/package.json", import.meta.url);
const read = (file) => JSON.parse(readFileSync(file, "utf8"));

const manifest = { ...read(root), version: read(core).version };
writeFileSync(root, `${JSON.stringify(manifest, null, 2)}\n`);
