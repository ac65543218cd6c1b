import { fail, reject } from "truearc/adapter";
import type { World } from "./internals.js";

/** The Arcade world of a scene. Phaser before 3.60 has other bodies and another step, and is refused. */
export function readWorld(scene: unknown): World {
  const world = (scene as { physics?: { world?: World } } | undefined)?.physics?.world;
  if (!world?.staticTree)
    return reject("scene", "a running Phaser scene with Arcade physics", scene);
  if (!world.tileFilterOptions)
    fail(
      "unsupported",
      "Arcade steps differently in Phaser before 3.60. truearc supports 3.60 to 4.",
    );
  return world;
}
