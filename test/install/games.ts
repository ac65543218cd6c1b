/** A user's project: one engine and its adapter. */
export interface Game {
  /** The engine's package name and version. */
  engine: string;
  version: string;
  /** Typings that the game installs beside the engine. */
  typings?: string;
  /** The adapter's entry, after `@truearc/` or, from git, after `truearc/`. */
  entry: string;
  /** How an ES module imports the engine. */
  binding: "* as engine" | "engine";
  /** A file of test/support that loads the engine, if its own entry needs a browser. */
  headless?: string;
  /** The functions of shots.js that plain Node can run. */
  shots: string[];
  /** The files in typed/ that have to type-check, beside lite.ts. */
  typed: string[];
}

const planck = {
  engine: "planck",
  entry: "planck",
  binding: "* as engine",
  shots: ["planck", "planckCapped"] as string[],
  typed: ["planck.ts", "rules.ts"] as string[],
} as const;
const matter = { engine: "matter-js", entry: "matter", binding: "engine" } as const;
const p2es = {
  engine: "p2-es",
  entry: "p2",
  binding: "* as engine",
  shots: ["p2"] as string[],
  typed: ["p2-es.ts"] as string[],
} as const;
const phaser = { engine: "phaser", entry: "matter/phaser", binding: "* as engine" } as const;
const arcade = {
  ...phaser,
  entry: "arcade",
  headless: "arcade-scene.js",
  shots: ["arcade"] as string[],
  typed: ["arcade.ts"] as string[],
} as const;

/** The newest version of each engine comes first. */
export const GAMES: Game[] = [
  { ...planck, version: "1.5.0" },
  { ...planck, version: "1.0.6" },
  {
    ...matter,
    version: "0.20.0",
    typings: "@types/matter-js@0.20.2",
    shots: ["matter"],
    typed: ["matter.ts"],
  },
  { ...matter, version: "0.19.0", shots: ["matter"], typed: ["matter-untyped.ts"] },
  { ...p2es, version: "1.2.3" },
  { ...p2es, version: "1.1.6" },
  {
    engine: "p2",
    version: "0.7.1",
    typings: "@types/p2@0.7.45",
    entry: "p2",
    binding: "engine",
    shots: ["p2"],
    typed: ["p2.ts"],
  },
  {
    engine: "@dimforge/rapier2d-compat",
    version: "0.21.0",
    entry: "rapier",
    binding: "engine",
    shots: ["rapier"],
    typed: ["rapier.ts"],
  },
  { ...phaser, version: "4.3.0", shots: [], typed: ["phaser.ts"] },
  { ...phaser, version: "3.90.0", shots: [], typed: ["phaser.ts"] },
  { ...arcade, version: "4.3.0" },
  { ...arcade, version: "3.90.0" },
];
