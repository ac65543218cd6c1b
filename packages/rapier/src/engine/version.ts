import { fail } from "truearc/adapter";
import type { Rapier } from "./internals.js";

/** One build of the engine, and what its version does differently. */
export interface Build {
  readonly rapier: Rapier;
  /**
   * True from 0.20, which caps speeds, judges sleep by distance moved, and solves contacts in an order
   * that a snapshot keeps.
   */
  readonly modern: boolean;
  /**
   * True for 0.20, whose sweeps keep a list of the fixed colliders and miss changes to them that come in a
   * step with no fast body. It then passes through a new one, and traps on one that was removed.
   */
  readonly cachesTargets: boolean;
}

/** The minor versions whose snapshots the adapter can read. */
const OLDEST = 19;
const NEWEST = 21;
const FIRST_MODERN = 20;

export function buildOf(rapier: Rapier): Build {
  const version = rapier.version();
  const [major, minor] = version.split(".").map(Number);
  if (major || minor < OLDEST || minor > NEWEST)
    fail("unsupported", `Rapier must be version 0.${OLDEST} to 0.${NEWEST}; got ${version}.`);
  return { rapier, modern: minor >= FIRST_MODERN, cachesTargets: minor === FIRST_MODERN };
}
