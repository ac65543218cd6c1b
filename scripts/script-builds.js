import { fileURLToPath } from "node:url";

function scriptBuild(name, folder, entry) {
  const dist = (file) =>
    fileURLToPath(new URL(`../packages/${folder}/dist/${file}`, import.meta.url));
  return { name, folder, entry: dist(entry), file: dist(`truearc-${name}.min.js`) };
}

/** The files for script tags: one for each adapter entry, with the core inside. */
export const SCRIPT_BUILDS = [
  scriptBuild("planck", "planck", "index.js"),
  scriptBuild("matter", "matter", "index.js"),
  scriptBuild("phaser", "matter", "phaser.js"),
  scriptBuild("p2", "p2", "index.js"),
  scriptBuild("arcade", "arcade", "index.js"),
];
