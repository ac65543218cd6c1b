import { fail, reject } from "truearc/adapter";
import type { World } from "./internals.js";

/** Refuses anything but a World of a supported planck. */
export function readWorld(value: unknown): World {
  const world = value as World | undefined;
  if (!world?.m_broadPhase || !world.m_solver) return reject("world", "a planck World", value);
  // planck does not publish its version. These fields came and went on the way to 1.0.
  if (!world.s_step || "m_proxyCount" in world.m_broadPhase) {
    const version = world.s_step ? "a prerelease of planck 1.0" : "planck-js 0.3 or older";
    fail("unsupported", `This world is from ${version}. truearc supports planck 1.0.6 and later.`);
  }
  return world;
}
