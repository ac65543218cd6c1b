import { createRequire } from "node:module";
import { dirname } from "node:path";
import { createPredictor as onMatter } from "@truearc/matter";
import { createPredictor as onPhaser } from "@truearc/matter/phaser";
import { createPredictor as onP2 } from "@truearc/p2";
import { createPredictor as onPlanck } from "@truearc/planck";
import { createPredictor as onRapier } from "@truearc/rapier";
import * as p2es from "p2-es";
import * as planck from "planck";
import { ARCADE_VERSIONS, arcadeEngine } from "./arcade-sim.js";
import { MatterSim } from "./matter-sim.js";
import { P2Sim } from "./p2-sim.js";
import { PlanckSim } from "./planck-sim.js";
import { RapierSim } from "./rapier-sim.js";

const require = createRequire(import.meta.url);

/** An engine whose module is loaded when it is first used, since most runs use few versions. */
function engineOf(facts, load, create) {
  let module;
  const engine = {
    ...facts,
    get module() {
      module ??= load();
      return module;
    },
    create: (options = {}) => create(engine.module, options),
  };
  return engine;
}

const planckEngine = (name, load) =>
  engineOf(
    { name, family: "planck" },
    load,
    (module, options) => new PlanckSim(module, onPlanck, options),
  );

const p2Engine = (name, load, single = true) =>
  engineOf(
    { name, family: "p2", single },
    load,
    (module, options) => new P2Sim(module, onP2, options),
  );

/** Matter warns about steps longer than 1/60 s, which the tests take on purpose. */
function requireQuietMatter(path) {
  const matter = require(path);
  matter.Common.logLevel = 4;
  return matter;
}

const matterEngine = (name, folder) =>
  engineOf(
    { name, family: "matter" },
    () => requireQuietMatter(folder),
    (matter, options) => {
      const engine = matter.Engine.create();
      const createPredictor = (given) => onMatter(engine, { matter, ...given });
      return new MatterSim(matter, { engine, createPredictor }, options);
    },
  );

/** Phaser as a whole needs a browser, but its Matter fork and its physics World load without one. */
function phaserEngine(name, folder, restingThresholds) {
  const root = `${dirname(require.resolve(`${folder}/package.json`))}/src/physics/matter-js`;
  const load = () => {
    const matter = requireQuietMatter(`${root}/CustomMain.js`);
    // What that version's scene plugin sets as it boots.
    [matter.Resolver._restingThresh, matter.Resolver._restingThreshTangent] = restingThresholds;
    return matter;
  };
  return engineOf({ name, family: "matter", phaser: true, root }, load, (matter, options) => {
    const World = require(`${root}/World.js`);
    const world = new World({ sys: {} }, { autoUpdate: false });
    const { Body: body, Resolver: resolver, Constraint: constraint, Detector: detector } = matter;
    const { Collision: collision, Pair: pair } = matter;
    const scene = { matter: { world, body, resolver, constraint, detector, collision, pair } };
    const createPredictor = (given) => onPhaser(scene, given);
    return Object.assign(
      new MatterSim(matter, { engine: world.engine, createPredictor }, options),
      { scene },
    );
  });
}

/** `exact` is false for the version whose snapshots lose the order of simultaneous contacts. */
async function rapierEngine(name, build, exact = true) {
  const module = await import(`@dimforge/rapier2d-${build}`);
  await module.init();
  const create = (options = {}) =>
    Object.assign(new RapierSim(module, onRapier, options), { exact });
  return {
    name,
    family: "rapier",
    module,
    exact,
    single: true,
    contactSettings: false,
    // Events come when the step is over, the world holds its timestep, and damping follows the move.
    lateEvents: true,
    ownTimestep: true,
    dampsLast: true,
    wrapsAngle: true,
    // From 0.20 it sweeps every fast body, and holds a contact still until its bodies have moved 5 cm.
    sweepsSensors: exact,
    recyclesContacts: exact,
    // 0.20 traps, with no predictor on the world, if the game removes a fixed body that a fast one has hit.
    trapsOnRemoval: build === "deterministic-compat",
    create,
  };
}

/** A second copy of p2-es, which reads the array type as it loads. */
function loadWithFloat64() {
  globalThis.P2_ARRAY_TYPE = Float64Array;
  delete require.cache[require.resolve("p2-es")];
  const module = require("p2-es");
  delete globalThis.P2_ARRAY_TYPE;
  return module;
}

const RAPIER_BUILDS = [
  ["Rapier 0.21", "compat"],
  ["Rapier 0.20 (deterministic)", "deterministic-compat"],
  ["Rapier 0.19 (SIMD)", "simd-compat", false],
];

/** Each build is megabytes of WASM, so the older ones are loaded only where they may be used. */
export const loadRapiers = (count) =>
  Promise.all(RAPIER_BUILDS.slice(0, count).map((build) => rapierEngine(...build)));

// biome-ignore lint/suspicious/noUndeclaredEnvVars: turbo does not run the tests.
const wanted = process.env.ENGINES;

/** ENGINES is a pattern for the names of the versions to test, or "older" for all but the newest, which are the default. */
function isWanted(name, isNewest) {
  if (wanted === "older") return !isNewest;
  return wanted ? !!name.match(wanted) : isNewest;
}

const rapiersWanted = RAPIER_BUILDS.filter(([name], i) => isWanted(name, i === 0));

/** Every supported engine version, the newest of each family first. Of Rapier it has only those under test. */
export const versions = [
  planckEngine("planck 1.5", () => planck),
  planckEngine("planck 1.4 (required)", () => require("planck-1.4")),
  planckEngine("planck 1.0", () => require("planck-1.0")),
  matterEngine("Matter 0.20", "matter-js"),
  matterEngine("Matter 0.19", "matter-0.19"),
  phaserEngine("Phaser 4", "phaser", [2, Math.sqrt(6)]),
  phaserEngine("Phaser 3.90", "phaser-3", [4, 6]),
  phaserEngine("Phaser 3.80", "phaser-3.80", [4, 6]),
  phaserEngine("Phaser 3.60", "phaser-3.60", [4, 6]),
  p2Engine("p2-es 1.2", () => p2es),
  p2Engine("p2-es 1.2 (Float64)", loadWithFloat64, false),
  p2Engine("p2-es 1.1", () => require("p2-es-1.1")),
  p2Engine("p2 0.7", () => require("p2")),
  ...ARCADE_VERSIONS.map(([name, folder]) => arcadeEngine(name, folder)),
  ...(await Promise.all(rapiersWanted.map((build) => rapierEngine(...build)))),
];

/** The newest version of each engine. */
export const newest = versions.filter(
  (engine) => engine === versions.find(({ family }) => family === engine.family),
);

/** The versions under test. */
export const engines = versions.filter(
  (engine) => engine.family === "rapier" || isWanted(engine.name, newest.includes(engine)),
);

export const family = (name) => engines.filter((engine) => engine.family === name);
