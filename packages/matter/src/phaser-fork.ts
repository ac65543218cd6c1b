// Finds out what Phaser's fork of Matter does. Every fork claims a version of matter-js, and a scene offers only some modules.
import { MATTER_BASE_DELTA } from "truearc/adapter";
import { allBodies, allComposites } from "./composites.js";
import { standIn } from "./copy.js";
import { GameState } from "./game-state.js";
import type { GravityControl, Host, Modules } from "./host.js";
import { intercept } from "./intercept.js";
import { type Body, type Engine, emptyEngine } from "./internals.js";
import { overrideTest } from "./overrides.js";

/** `scene.matter`. */
export interface PhaserPhysics {
  body: Modules["Body"];
  resolver: Modules["Resolver"];
  constraint: Modules["Constraint"];
  detector?: object;
  collision: Modules["Collision"];
  pairs?: object;
  pair: Modules["Pair"];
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
function hookTest(update: Host["update"]): () => boolean {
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
  update: Host["update"],
): () => boolean {
  const overridden = overrideTest(matter);
  const hooked = "Engine" in matter ? () => false : hookTest(update);
  return () =>
    overridden() ||
    hooked() ||
    allBodies(engine.world).some((body) => body.attractors?.length) ||
    allComposites(engine.world).some((composite) => composite.wrapBounds);
}

/** Every fork gives bodies `ignoreGravity` and `gravityScale`, and nothing but a step shows which it honours. */
export function gravityProbe({ Body }: Modules, update: Host["update"]): Host["gravity"] {
  let control: GravityControl | undefined;

  function fall(model: Body, changes: Partial<Body>): number {
    const engine = emptyEngine({ x: 0, y: 1, scale: 0.001 });
    const body = standIn(model);
    new GameState(new Map()).separate({ plugin: model.plugin }, body);
    Object.assign(body, { mass: 1, inertia: 1, timeScale: 1, isStatic: false, isSleeping: false });
    Object.assign(body, { ignoreGravity: false, gravityScale: { x: 1, y: 1 } }, changes);
    if (body.wrapBounds) body.wrapBounds = null;
    for (const vector of [body.position, body.positionPrev, body.force, body.constraintImpulse])
      vector.x = vector.y = 0;
    Body.setVelocity(body, { x: 0, y: 0 });
    engine.world.bodies.push(body);
    update(engine, 1);
    return body.velocity.y;
  }

  function probe(model: Body): GravityControl {
    const plain = fall(model, {});
    if (fall(model, { gravityScale: { x: 0, y: 0 } }) !== plain) return "scale";
    return fall(model, { ignoreGravity: true }) === plain ? "shared" : "switch";
  }

  return (body) => (control ??= probe(body));
}
