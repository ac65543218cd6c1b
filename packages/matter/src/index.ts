import Matter from "matter-js";
import type { Predictor, PredictorOptions } from "truearc";
import { bindPredictor, fail, readPositive, readTimestep, reject } from "truearc/adapter";
import { matterAdapter } from "./adapter.js";
import { allBodies } from "./composites.js";
import type { Modules } from "./host.js";
import type { Body, Engine } from "./internals.js";
import { overrideTest } from "./overrides.js";

export * from "truearc";

/** The options of Matter's `createPredictor`. `timestep` is in milliseconds. */
export interface MatterOptions extends PredictorOptions {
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

/** The handle that `createPredictor` gives. For typed bodies, write `MatterPredictor<Matter.Body>`. */
export type MatterPredictor<B = unknown> = Predictor<B>;

interface MatterModule extends Modules {
  version: string;
  Composite: {
    add(world: Engine["world"], body: Body): void;
    remove(world: Engine["world"], item: object, deep: boolean): void;
  };
  Engine: { update(engine: Engine, delta: number): void };
}

const FIXED_RUNNER = "Matter 0.19's Runner takes fixed steps if it is created with isFixed: true.";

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

  const varies = () => !("lastUpdatesPerFrame" in engine.timing) && !runner?.isFixed;
  const adapter = matterAdapter({
    engine,
    matter,
    update: (shadow, delta) => matter.Engine.update(shadow, delta),
    add: (body) => matter.Composite.add(engine.world, body),
    remove: (item) => matter.Composite.remove(engine.world, item, true),
    delta: () => timestep ?? (varies() ? undefined : runner?.delta),
    likelyDelta: () => runner?.delta,
    timestepAdvice: () => (varies() ? FIXED_RUNNER : undefined),
    runsGameCode: overrideTest(matter),
    gravity: () => "shared",
  });
  return bindPredictor(adapter, options) as unknown as Predictor<B>;
}

/** Refuses a Matter that steps differently, and an engine that another Matter made. */
function checkVersion(engine: Engine, version: string): void {
  const [body] = engine.world.bodies;
  if ("wrapBounds" in engine.world || (body && "onCollideWith" in body)) {
    fail(
      "unsupported",
      "This engine is Phaser's. Use createPredictor(scene) from @truearc/matter/phaser.",
    );
  }
  const refuse = (release: string) =>
    fail("unsupported", `matter-js ${release} steps differently. truearc supports 0.19 and 0.20.`);
  if (!/^0\.(19|20)\./.test(version)) refuse(version);
  // The engine is from another copy of Matter, whose version it does not name.
  if (!engine.detector) refuse("before 0.18");
  if (allBodies(engine.world).some((each) => each.deltaTime === undefined)) refuse("0.18");
  if (version.startsWith("0.20") !== "lastUpdatesPerFrame" in engine.timing) {
    fail(
      "unsupported",
      `This engine was not made by matter-js ${version}. Pass the game's module as { matter }; 0.18 is not supported.`,
    );
  }
}
