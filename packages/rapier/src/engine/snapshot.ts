import { fail, oneForEach } from "truearc/adapter";
import type { Rapier, World } from "./internals.js";

/** A private world from a snapshot. The caller frees it. */
export function restore(rapier: Rapier, source: World, snapshot: Uint8Array): World {
  // World.restoreSnapshot leaves this shell to the garbage collector, and WASM memory grows meanwhile.
  const shell =
    source.serializationPipeline.raw.deserializeAll(snapshot) ??
    fail("unsupported", "Rapier could not restore a snapshot of this world.");
  const world = rapier.World.fromRaw(shell);
  shell.free();
  world.profilerEnabled = false;
  return world;
}

const emptyWorldOf = oneForEach((rapier: Rapier) => new rapier.World({ x: 0, y: 0 }));

/** A snapshot of a world's rigid bodies and nothing else, which is several times smaller. */
export function snapshotOfBodies(rapier: Rapier, { bodies }: World): Uint8Array {
  const empty = emptyWorldOf(rapier);
  const own = empty.bodies;
  empty.bodies = bodies;
  try {
    return empty.takeSnapshot();
  } finally {
    empty.bodies = own;
  }
}
