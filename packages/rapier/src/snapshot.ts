import { fail } from "truearc/adapter";
import type { EventQueue, PhysicsHooks, Rapier, World } from "./engine.js";
import type { Method } from "./intercept.js";
import { lazyWorld } from "./lazy-world.js";

/** A private world from a snapshot. The caller frees it. */
export function restore(rapier: Rapier, source: World, snapshot: Uint8Array): World {
  // World.restoreSnapshot leaves this shell to the garbage collector, and WASM memory grows meanwhile.
  const shell =
    source.serializationPipeline.raw.deserializeAll(snapshot) ??
    fail("unsupported", "Rapier could not restore a snapshot of this world.");
  const world = lazyWorld(rapier, shell);
  shell.free();
  world.profilerEnabled = false;
  return world;
}

/** A world's sets as arguments of a raw call. Before 0.21 there is none of soft bodies, and no argument for it. */
export function rawsOf(sets: readonly ({ raw: unknown } | undefined)[]): unknown[] {
  return sets.flatMap((set) => (set ? [set.raw] : []));
}

/** A way to step a private world, and to give back what that holds. */
export interface Stepping {
  step(queue: EventQueue, hooks: PhysicsHooks): void;
  free(): void;
}

/**
 * Steps through the raw pipeline. `world.step` makes a WASM vector each time, and on 0.21 then looks through
 * every body for new soft ones, which costs many times what the step of a lone body does.
 */
export function steppingOf(rapier: Rapier, world: World): Stepping {
  if (hasSoftBodies(world)) return { step: (queue, hooks) => world.step(queue, hooks), free() {} };
  const gravity = rapier.VectorOps.intoRaw(world.gravity);
  const { integrationParameters, islands, broadPhase, narrowPhase, bodies, colliders } = world;
  const sets = [integrationParameters, islands, broadPhase, narrowPhase, bodies, colliders];
  const more = [world.softBodies, world.impulseJoints, world.multibodyJoints, world.ccdSolver];
  const raws = rawsOf([...sets, ...more]);
  const pipeline = world.physicsPipeline.raw;
  const step = (pipeline.stepWithEvents as Method).bind(pipeline, gravity, ...raws);
  return {
    step: (queue, hooks) =>
      step(queue.raw, hooks, hooks.filterContactPair, hooks.filterIntersectionPair),
    free: () => gravity.free(),
  };
}

export function hasSoftBodies(world: World): boolean {
  return !!world.softBodies?.len();
}

const emptyWorlds = new WeakMap<Rapier, World>();

/** A snapshot of a world's rigid bodies and nothing else, which is several times smaller. */
export function snapshotOfBodies(rapier: Rapier, { bodies }: World): Uint8Array {
  let empty = emptyWorlds.get(rapier);
  if (!empty) {
    empty = new rapier.World({ x: 0, y: 0 });
    emptyWorlds.set(rapier, empty);
  }
  const own = empty.bodies;
  empty.bodies = bodies;
  try {
    return empty.takeSnapshot();
  } finally {
    empty.bodies = own;
  }
}
