import type { Predictor, PredictorOptions, Vec } from "truearc";
import { bindPredictor, readTimestep, reject } from "truearc/adapter";
import { matterAdapter } from "./adapter.js";
import { standIn } from "./copy.js";
import { type Body, type BodyModule, type Engine, emptyEngine, type Host } from "./internals.js";

export * from "truearc";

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
  runner: { delta: number };
  autoUpdate: boolean;
  add(body: Body): void;
  remove(item: object, deep: boolean): void;
  step(this: { engine: Engine }, delta: number): void;
}

/** Phaser does not expose its `Sleeping` module through a scene, and never changes these. */
const SLEEP_RULES = { _motionSleepThreshold: 0.08, _minBias: 0.9 };

/**
 * Makes a handle on the Matter world of a Phaser 3.90 or 4 scene. Sprites go wherever bodies do.
 * Lengths are in px, velocities in px per 1/60 s, and `timestep` in milliseconds.
 */
export function createPredictor<B = unknown>(
  scene: MatterScene<B>,
  options: PredictorOptions = {},
): Predictor<B, B | HasBody> {
  const timestep = readTimestep(options, "milliseconds", { timestep: true });
  const physics = scene?.matter as unknown as { world?: PhaserWorld; body: BodyModule } | undefined;
  const world = physics?.world;
  if (!world?.engine || !physics)
    return reject("scene", "a running Phaser scene with Matter physics", scene);
  // A scene offers no Engine module, but the world's own `step` runs it on any engine.
  const update: Host["update"] = (engine, delta) => world.step.call({ engine }, delta);

  const adapter = matterAdapter(
    {
      engine: world.engine,
      Body: physics.body,
      sleep: SLEEP_RULES,
      update,
      add: (body) => world.add(body),
      remove: (item) => world.remove(item, true),
      delta: () => timestep ?? (world.autoUpdate ? world.runner.delta : undefined),
      hasPlugins: () => false,
      gravity: scalesGravity(update) ? "scale" : "switch",
    },
    (value) => (value as HasBody | undefined)?.body ?? value,
  );
  return bindPredictor(adapter) as unknown as Predictor<B, B | HasBody>;
}

/** Both Phasers give bodies a `gravityScale`, and nothing but a step shows that only 4 honours it. */
function scalesGravity(update: Host["update"]): boolean {
  const zero = { x: 0, y: 0, angle: 0 };
  const vectors = {
    position: zero,
    positionPrev: zero,
    velocity: zero,
    force: zero,
    gravityScale: zero,
  };
  const numbers = {
    angle: 0,
    anglePrev: 0,
    torque: 0,
    frictionAir: 0,
    mass: 1,
    inertia: 1,
    timeScale: 1,
  };
  const blank = { ...vectors, ...numbers, positionImpulse: zero, constraintImpulse: zero };
  const probe = standIn(blank as unknown as Body, false);
  const engine = emptyEngine({ x: 0, y: 1 });
  probe.wrapBounds = null;
  engine.world.bodies.push(probe);
  update(engine, 1);
  return probe.position.y === 0;
}
