// The settings of a world that a step reads. The same lists are copied to shadows and fingerprinted.

import type { World } from "../engine/internals.js";
import { fieldsOf } from "../engine/version.js";

export const SETTINGS: [part: (world: World) => object, keys: string[]][] = [
  [
    (world) => world,
    [
      "frictionGravity",
      "useWorldGravityAsFrictionGravity",
      "useFrictionGravityOnZeroGravity",
      "applyGravity",
      "applyDamping",
      "applySpringForces",
      "solveConstraints",
      "islandSplit",
      "sleepMode",
    ],
  ],
  [
    (world) => world.solver,
    ["iterations", "tolerance", "frictionIterations", "useZeroRHS", "equationSortFunction"],
  ],
  [(world) => world.broadphase, ["type", "boundingVolumeType", "axisIndex"]],
  [(world) => world.narrowphase, ["enableFrictionReduction"]],
];

/** Contact materials are shared, since a step only reads them. */
export function copySettings(world: World, live: World): void {
  for (const [part, keys] of SETTINGS) {
    const [to, from] = [fieldsOf(part(world)), fieldsOf(part(live))];
    for (const key of keys) if (to[key] !== from[key]) to[key] = from[key];
  }
  if (world.gravity.constructor !== live.gravity.constructor) world.gravity = live.gravity.slice();
  world.gravity[0] = live.gravity[0];
  world.gravity[1] = live.gravity[1];
  world.time = live.time;
  world.defaultContactMaterial = live.defaultContactMaterial;
  world.contactMaterials = live.contactMaterials;
}
