import { fail, oneForEach } from "truearc/adapter";
import type { Rapier, World } from "./internals.js";

/** `World.restoreSnapshot` leaves this shell to the garbage collector, and WASM memory grows meanwhile. */
function shellOf({ serializationPipeline }: World, snapshot: Uint8Array) {
  return (
    serializationPipeline.raw.deserializeAll(snapshot) ??
    fail("unsupported", "Rapier could not restore a snapshot of this world.")
  );
}

/** A private world from a snapshot. The caller frees it. */
export function restore(rapier: Rapier, source: World, snapshot: Uint8Array): World {
  const shell = shellOf(source, snapshot);
  const world = rapier.World.fromRaw(shell);
  shell.free();
  world.profilerEnabled = false;
  return world;
}

/** Replaces a private world's rigid bodies by the same ones from a snapshot. Their JavaScript objects stay. */
export function restoreBodies(world: World, snapshot: Uint8Array): void {
  const shell = shellOf(world, snapshot);
  const raw = shell.takeBodies();
  shell.free();
  world.bodies.raw.free();
  Object.assign(world.bodies, { raw });
  world.bodies.forEach((body) => {
    (body as unknown as { rawSet: unknown }).rawSet = raw;
  });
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
