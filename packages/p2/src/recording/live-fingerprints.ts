import { type Fingerprints, fingerprint } from "truearc/adapter";
import { type Body, type ContactMaterial, NO_SLEEPING, type World } from "../engine/internals.js";
import { fieldsOf } from "../engine/version.js";
import { gameListeners } from "../shadow/listeners.js";
import { SETTINGS } from "../shadow/settings.js";
import { boxLags } from "../world/boxes.js";
import type { P2View } from "../world/view.js";
import { Fingerprinter, settingsHash } from "./fingerprints.js";

function addMaterial(material: ContactMaterial): void {
  fingerprint.identity(material).identity(material.materialA).identity(material.materialB);
  fingerprint.add(material.friction).add(material.restitution).add(material.surfaceVelocity);
  fingerprint.add(material.stiffness).add(material.relaxation).add(material.contactSkinSize);
  fingerprint.add(material.frictionStiffness).add(material.frictionRelaxation);
}

function settingsFingerprint(world: World): number {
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
  for (const { reason, hears } of gameListeners(world)) fingerprint.identity(reason).flag(hears);
  return fingerprint.take();
}

export function liveFingerprints({ world, removalsOf }: P2View): Fingerprints<Body> {
  const fingerprinter = new Fingerprinter(world);
  const settingsOf = (body: Body) => settingsHash(body, removalsOf(body));
  return {
    settings: () => settingsFingerprint(world),
    of: (body) => fingerprinter.of(body, settingsOf(body), boxLags(body)),
    apartFromMotion: (body) => fingerprinter.apartFromMotion(body, settingsOf(body), boxLags(body)),
    // With sleep on, bodies at rest stop by themselves.
    trembles: world.sleepMode === NO_SLEEPING,
  };
}
