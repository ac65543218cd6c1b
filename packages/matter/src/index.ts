import Matter from "matter-js";
import type { Predictor, PredictorOptions } from "truearc";
import { bindPredictor, fail, readPositive, readTimestep, reject } from "truearc/adapter";
import { matterAdapter } from "./adapter.js";
import {
  allBodies,
  type Body,
  type BodyModule,
  type Engine,
  type SleepRules,
} from "./internals.js";

export * from "truearc";

/** The options of Matter's `createPredictor`. `timestep` is in milliseconds. */
export interface MatterOptions extends PredictorOptions {
  /** The Runner that steps the engine. Its `delta` is read on every call. */
  runner?: { delta: number };
  /** The game's Matter module, if it is not the `matter-js` that this package imports. */
  matter?: object;
}

/** A Matter Engine, as far as its type is needed to tell its body type. */
export interface MatterEngine<B> {
  world: { bodies: B[] };
  timing: object;
}

interface MatterModule {
  version: string;
  Body: BodyModule;
  Sleeping: SleepRules;
  Composite: {
    add(world: Engine["world"], body: Body): void;
    remove(world: Engine["world"], item: object, deep: boolean): void;
  };
  Engine: { update: ((engine: Engine, delta: number) => void) & { _chained?: unknown } };
}

/** Makes a handle on a live Matter Engine. Lengths are in px, and velocities in px per 1/60 s. */
export function createPredictor<B = unknown>(
  matterEngine: MatterEngine<B>,
  options: MatterOptions = {},
): Predictor<B> {
  const timestep = readTimestep(options, "milliseconds", {
    timestep: true,
    runner: true,
    matter: true,
  });
  const engine = matterEngine as unknown as Engine;
  const { runner } = options;
  const matter = (options.matter ?? Matter) as unknown as MatterModule;
  if (!engine?.timing || !engine.world) reject("engine", "a Matter Engine", matterEngine);
  if (runner !== undefined) readPositive("runner.delta", runner?.delta);
  checkVersion(engine, matter.version);

  const adapter = matterAdapter({
    engine,
    Body: matter.Body,
    sleep: matter.Sleeping,
    update: (shadow, delta) => matter.Engine.update(shadow, delta),
    add: (body) => matter.Composite.add(engine.world, body),
    remove: (item) => matter.Composite.remove(engine.world, item, true),
    delta: () => timestep ?? runner?.delta,
    hasPlugins: () => !!matter.Engine.update._chained,
    gravity: "shared",
  });
  return bindPredictor(adapter) as unknown as Predictor<B>;
}

/** Refuses a Matter that steps differently, and an engine that another Matter made. */
function checkVersion(engine: Engine, version: string): void {
  if ("wrapBounds" in engine.world) {
    fail(
      "unsupported",
      "This engine is Phaser's. Use createPredictor(scene) from @truearc/matter/phaser.",
    );
  }
  const old = allBodies(engine.world).some((body) => body.deltaTime === undefined);
  const release = old ? "0.18" : version?.split(".", 2).join(".");
  if (release !== "0.19" && release !== "0.20") {
    fail("unsupported", `matter-js ${release} steps differently. truearc supports 0.19 and 0.20.`);
  }
  if ((release === "0.20") !== "lastUpdatesPerFrame" in engine.timing) {
    fail(
      "unsupported",
      `This engine was not made by matter-js ${version}. Pass the game's module as { matter }; 0.18 is not supported.`,
    );
  }
}
