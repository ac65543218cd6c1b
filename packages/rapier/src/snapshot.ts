import { fail } from "truearc/adapter";
import type { Rapier, World } from "./engine.js";

/** A private world from a snapshot. The caller frees it. */
export function restore(rapier: Rapier, source: World, snapshot: Uint8Array): World {
  // World.restoreSnapshot leaves this shell to the garbage collector, and WASM memory grows meanwhile.
  const shell =
    source.serializationPipeline.raw.deserializeAll(snapshot) ??
    fail("unsupported", "Rapier could not restore a snapshot of this world.");
  const world = rapier.World.fromRaw(shell);
  shell.free();
  // After each step 0.21 looks through every body for new soft ones, which costs more than the step.
  if (!hasSoftBodies(world)) Object.assign(world, { mapNewSoftBodies() {} });
  return world;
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
