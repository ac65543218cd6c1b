// Finds out what Phaser's fork of Matter does. Every fork claims a version of matter-js, and a scene offers only some modules.
import { MATTER_BASE_DELTA } from "truearc/adapter";
import { probeFall } from "./check.js";
import { allBodies, allComposites } from "./composites.js";
import { intercept } from "./intercept.js";
import { type Engine, emptyEngine } from "./internals.js";
import { intactTest, STEP_FUNCTIONS } from "./overrides.js";
import type { Modules, Runtime } from "./runtime.js";

/** `scene.matter`, which has most of the modules under names in lower case. */
export type PhaserPhysics = Record<string, unknown> & { body?: Modules["Body"] };

interface PhaserGlobal {
  VERSION?: string;
  Physics?: { Matter?: { Matter?: Modules } };
}

/** Phaser 3 sets this however it is loaded, and Phaser 4 as a script. */
export const runningPhaser = () => (globalThis as { Phaser?: PhaserGlobal }).Phaser;

/** Every module of the fork if they can be had. Otherwise the scene's, with the constants of the two that it lacks. */
export function modulesOf(physics: PhaserPhysics): Modules {
  const all = runningPhaser()?.Physics?.Matter?.Matter;
  if (all && all.Body === physics.body) return all;
  const offered = Object.keys(STEP_FUNCTIONS).map((name) => [name, physics[name.toLowerCase()]]);
  return {
    ...Object.fromEntries(offered),
    Sleeping: { _motionSleepThreshold: 0.08, _minBias: 0.9 },
    Common: { _baseDelta: MATTER_BASE_DELTA },
  };
}

/**
 * Tests an Engine module that cannot be reached, by what it does. `Engine.update` reads an engine's world once,
 * so a plugin that is hooked into it shows by reading it again. A new override shows in how a body falls.
 */
function hiddenEngineTest(update: Runtime["update"]): Runtime["runsGameCode"] {
  const probe = emptyEngine();
  let reads = 0;
  let firstFall: number | undefined;
  intercept(probe, "world", (world) => {
    reads++;
    return world;
  });
  return (model) => {
    reads = 0;
    try {
      update(probe, 1);
      if (reads > 1) return true;
      const fall = probeFall(update, model);
      firstFall ??= fall;
      return fall !== firstFall;
    } catch {
      // Only the game's code can fail here, as it looks for its own state on the probe.
      return true;
    }
  };
}

export function gameCodeTest(
  engine: Engine,
  matter: Modules,
  update: Runtime["update"],
): Runtime["runsGameCode"] {
  const isIntact = intactTest(matter);
  const hooked = matter.Engine ? () => false : hiddenEngineTest(update);
  return (model) =>
    !isIntact() ||
    hooked(model) ||
    allBodies(engine.world).some((body) => body.attractors?.length) ||
    allComposites(engine.world).some((composite) => composite.wrapBounds);
}
