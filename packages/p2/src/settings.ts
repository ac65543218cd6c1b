// The settings of a world that a step reads. The same lists are copied to shadows and fingerprinted.
import { fingerprint } from "truearc/adapter";
import { fieldsOf } from "./access.js";
import type { ContactMaterial, World } from "./internals.js";

const SETTINGS: [part: (world: World) => object, keys: string[]][] = [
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

function addMaterial(material: ContactMaterial): void {
  fingerprint.identity(material).identity(material.materialA).identity(material.materialB);
  fingerprint.add(material.friction).add(material.restitution).add(material.surfaceVelocity);
  fingerprint.add(material.stiffness).add(material.relaxation).add(material.contactSkinSize);
  fingerprint.add(material.frictionStiffness).add(material.frictionRelaxation);
}

export function settingsFingerprint(world: World): number {
  for (const [part, keys] of SETTINGS) {
    const fields = fieldsOf(part(world));
    for (const key of keys) {
      const value = fields[key];
      if (typeof value === "function") fingerprint.identity(value);
      else fingerprint.add(Number(value ?? 0));
    }
  }
  fingerprint.add(world.gravity[0]).add(world.gravity[1]);
  fingerprint.identity(world.broadphase).identity(world.contactMaterials);
  addMaterial(world.defaultContactMaterial);
  for (const material of world.contactMaterials) addMaterial(material);
  return fingerprint.take();
}
