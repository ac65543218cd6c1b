import Matter from "matter-js";
import type { PredictorOptions } from "truearc";
import { readPositive, readTimestep, reject } from "truearc/adapter";
import { type Body, type Engine, isVersion20 } from "./engine/internals.js";
import { intactTest } from "./engine/overrides.js";
import type { Modules, Runtime } from "./engine/runtime.js";
import { checkVersion } from "./engine/version.js";

/** The options of Matter's `createPredictor`. `timestep` is in milliseconds. */
export interface MatterOptions<B = unknown> extends PredictorOptions<B> {
  /** The Runner that steps the engine. Its `delta` is read on every call. In 0.19 it varies, unless `isFixed`. */
  runner?: { delta: number; isFixed?: boolean };
  /** The game's Matter module, if it is not the `matter-js` that this package imports. */
  matter?: object;
}

/** A Matter Engine, as far as its type is needed to tell its body type. */
export interface MatterEngine<B> {
  world: { bodies: B[] };
  timing: object;
}

interface MatterModule extends Modules {
  version: string;
  Composite: {
    add(world: Engine["world"], body: Body): void;
    remove(world: Engine["world"], item: object, deep: boolean): void;
  };
  Engine: { update(engine: Engine, delta: number): void };
}

const FIXED_RUNNER = "Matter 0.19's Runner takes fixed steps if it is created with isFixed: true.";

/** Checks the arguments of `createPredictor` for matter-js. */
export function connect(matterEngine: MatterEngine<unknown>, options: MatterOptions): Runtime {
  const timestep = readTimestep(options, "milliseconds", { runner: true, matter: true });
  const engine = matterEngine as unknown as Engine;
  const { runner } = options;
  const matter = (options.matter ?? Matter) as unknown as MatterModule;
  if (!engine?.timing || !engine.world) reject("engine", "a Matter Engine", matterEngine);
  if (runner !== undefined) readPositive("runner.delta", runner?.delta);
  checkVersion(engine, matter.version);

  const isIntact = intactTest(matter);
  const varies = () => !isVersion20(engine) && !runner?.isFixed;
  return {
    engine,
    matter,
    update: (shadow, delta) => matter.Engine.update(shadow, delta),
    add: (body) => matter.Composite.add(engine.world, body),
    remove: (item) => matter.Composite.remove(engine.world, item, true),
    delta: () => timestep ?? (varies() ? undefined : runner?.delta),
    likelyDelta: () => runner?.delta,
    timestepAdvice: () => (varies() ? FIXED_RUNNER : undefined),
    runsGameCode: () => !isIntact(),
    gravity: () => "shared",
  };
}
