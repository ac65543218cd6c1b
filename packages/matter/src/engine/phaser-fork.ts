// Finds out what Phaser's fork of Matter does. Every fork claims a version of matter-js, and a scene offers only some modules.
import { MATTER_BASE_DELTA } from "truearc/adapter";
import { allBodies, allComposites } from "./composites.js";
import { intercept } from "./intercept.js";
import { type Engine, emptyEngine } from "./internals.js";
import { overrideTest } from "./overrides.js";
import type { Modules, Runtime } from "./runtime.js";

/** `scene.matter`. */
export interface PhaserPhysics {
  body: Modules["Body"];
  resolver: Modules["Resolver"];
  constraint: Modules["Constraint"];
  detector?: object;
  collision?: object;
  pairs?: object;
  pair?: object;
  bounds?: object;
  vertices?: object;
}

interface PhaserGlobal {
  VERSION?: string;
  Physics?: { Matter?: { Matter?: Modules } };
}

/** Phaser 3 sets this however it is loaded, and Phaser 4 as a script. */
export const runningPhaser = () => (globalThis as { Phaser?: PhaserGlobal }).Phaser;

/** Every module of the fork if they can be had. Otherwise the scene's, with the constants of the two that it lacks. */
export function modulesOf(physics: PhaserPhysics): Modules {
  const all = runningPhaser()?.Physics?.Matter?.Matter;
  if (all?.Body === physics.body) return all;
  const modules = {
    Body: physics.body,
    Resolver: physics.resolver,
    Constraint: physics.constraint,
    Detector: physics.detector,
    Collision: physics.collision,
    Pairs: physics.pairs,
    Pair: physics.pair,
    Bounds: physics.bounds,
    Vertices: physics.vertices,
    Sleeping: { _motionSleepThreshold: 0.08, _minBias: 0.9 },
    Common: { _baseDelta: MATTER_BASE_DELTA },
  };
  return modules;
}

/** `Engine.update` reads an engine's world once. A plugin that is hooked into it has to read it again. */
function hookTest(update: Runtime["update"]): () => boolean {
  const probe = emptyEngine({ x: 0, y: 0, scale: 0 });
  let reads = 0;
  intercept(probe, "world", (world) => {
    reads++;
    return world;
  });
  return () => {
    reads = 0;
    try {
      update(probe, 1);
    } catch {
      // Only a plugin that looks for its own state on the engine can fail here.
      return true;
    }
    return reads > 1;
  };
}

export function gameCodeTest(
  engine: Engine,
  matter: Modules,
  update: Runtime["update"],
): () => boolean {
  const overridden = overrideTest(matter);
  const hooked = "Engine" in matter ? () => false : hookTest(update);
  return () =>
    overridden() ||
    hooked() ||
    allBodies(engine.world).some((body) => body.attractors?.length) ||
    allComposites(engine.world).some((composite) => composite.wrapBounds);
}
