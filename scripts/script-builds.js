import { fileURLToPath } from "node:url";

/** Each adapter's name, its package's folder, its entry and its lite entry. */
const ADAPTERS = [
  ["planck", "planck", "index", "lite"],
  ["matter", "matter", "index", "lite"],
  ["phaser", "matter", "phaser", "phaser-lite"],
  ["p2", "p2", "index", "lite"],
  ["rapier", "rapier", "index", "lite"],
  ["arcade", "arcade", "index", "lite"],
];

/** The files for script tags: one for each entry of each adapter, with the core inside. */
export const SCRIPT_BUILDS = ADAPTERS.flatMap(([name, folder, full, small]) => {
  const dist = (file) =>
    fileURLToPath(new URL(`../packages/${folder}/dist/${file}.js`, import.meta.url));
  return [
    { name, folder, lite: false, entry: dist(full), file: dist(`truearc-${name}.min`) },
    { name, folder, lite: true, entry: dist(small), file: dist(`truearc-${name}-lite.min`) },
  ];
});
