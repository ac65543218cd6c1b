import type { PredictorOptions, Vec } from "truearc";
import { fail, readScripts, readTimestep, reject, type ScriptSystems } from "truearc/adapter";
import { probeGravity } from "./engine/check.js";
import type { Body, Engine } from "./engine/internals.js";
import { partHears, worldHears } from "./engine/phaser-events.js";
import {
  gameCodeTest,
  modulesOf,
  type PhaserPhysics,
  runningPhaser,
} from "./engine/phaser-fork.js";
import type { GravityControl, Runtime } from "./engine/runtime.js";

declare global {
  // Phaser 4's typings ask for its own Vector2 class here, though these calls read only x and y.
  namespace Phaser.GameObjects {
    interface Graphics {
      strokePoints(
        points: Vec[],
        closeShape?: boolean,
        closePath?: boolean,
        endIndex?: number,
      ): this;
      fillPoints(points: Vec[], closeShape?: boolean, closePath?: boolean, endIndex?: number): this;
    }
  }
}

/** A Phaser scene with Matter physics, as far as its type is needed to tell its body type. */
export interface MatterScene<B> {
  matter: { world: { getAllBodies(): B[] } };
}

/** A game object with a Matter body, such as a Matter sprite or image. */
export interface HasBody {
  body: unknown;
}

interface PhaserWorld {
  engine: Engine;
  /** Up to 3.80 its `delta` follows the frame rate, unless `isFixed` hands the choice to `getDelta`. */
  runner: { delta: number; isFixed?: boolean; timeBuffer?: number };
  autoUpdate: boolean;
  getDelta(time: number, delta: number): number;
  update60Hz(): number;
  update30Hz(): number;
  listenerCount(event: string): number;
  add(body: Body): void;
  remove(item: object, deep: boolean): void;
  step(this: { engine: Engine }, delta: number): void;
}

const FIXED_RUNNER =
  "This Phaser takes fixed steps with runner: { isFixed: true } in its Matter config.";

const SCENE_ENDED =
  "This predictor's scene has stopped or restarted, and its Matter world is gone. Call createPredictor in the scene's create.";

/** The delta that Phaser's runner steps by, if it is always the same. */
function fixedDelta(world: PhaserWorld): number | undefined {
  const { runner, getDelta, update60Hz, update30Hz } = world;
  if (!world.autoUpdate) return undefined;
  if ("timeBuffer" in runner) return runner.delta;
  // A game's own `getDelta` may keep state, so its answers are learnt from the steps that it causes.
  const own = [update60Hz, update30Hz].find((each) => each === getDelta);
  return runner.isFixed ? own?.() : undefined;
}

/** The delta of a runner that has yet to take its first step. */
function firstDelta(world: PhaserWorld): number | undefined {
  const { autoUpdate, runner } = world;
  if (!autoUpdate) return undefined;
  return (runner.isFixed && world.getDelta(0, runner.delta)) || runner.delta;
}

/** Checks the arguments of `createPredictor` for Phaser. */
export function connectPhaser(scene: MatterScene<unknown>, options: PredictorOptions): Runtime {
  const timestep = readTimestep(options, "milliseconds", {});
  const physics = scene?.matter as unknown as (PhaserPhysics & { world?: PhaserWorld }) | undefined;
  const world = physics?.world;
  if (!world?.engine || !physics)
    return reject("scene", "a running Phaser scene with Matter physics", scene);
  if (physics.body?._baseDelta === undefined) {
    const version = runningPhaser()?.VERSION ?? "before 3.60";
    fail("unsupported", `Phaser ${version} steps differently. truearc supports 3.60 and later.`);
  }
  const { engine, runner } = world;
  const matter = modulesOf(physics);
  // A scene offers no Engine module, but the world's own `step` runs it on any engine.
  const update: Runtime["update"] = (other, delta) => world.step.call({ engine: other }, delta);
  const varies = () => world.autoUpdate && !("timeBuffer" in runner) && !runner.isFixed;
  let gravity: GravityControl | undefined;

  return {
    engine,
    matter,
    update,
    add: (body) => world.add(body),
    remove: (item) => world.remove(item, true),
    delta: () => timestep ?? fixedDelta(world),
    likelyDelta: () => firstDelta(world),
    timestepAdvice: () => (varies() ? FIXED_RUNNER : undefined),
    runsGameCode: gameCodeTest(engine, matter, update),
    gravity: (body) => (gravity ??= probeGravity(update, body)),
    framework: {
      ended: () => (physics.world === world ? undefined : SCENE_ENDED),
      bodyOf: (value) => (value as HasBody | undefined)?.body,
      childrenOf: (value) => (value as { getChildren?(): unknown[] } | undefined)?.getChildren?.(),
      scripts: (delta) =>
        readScripts((scene as { sys?: ScriptSystems }).sys ?? {}, {
          stepSeconds: (delta * engine.timing.timeScale) / 1000,
          stepMilliseconds: delta,
          turns: true,
          movedBy: ({ body }: { body?: Body }) => (body?.type === "body" ? [body] : []),
        }),
      hearsAll: (event) => worldHears(world, event),
      hearsPart: partHears,
    },
  };
}
