import { type Fingerprints, fingerprint } from "truearc/adapter";
import { type Body, BY_POSITION, FIXED, type RigidBody } from "../engine/internals.js";
import type { BodyRef } from "../world/body-ref.js";
import type { Live } from "../world/live.js";
import { crowdingOf } from "./side-channels.js";

/** Adds the settings that rules can change. */
function addSettings(body: RigidBody): void {
  fingerprint.add(body.linearDamping()).add(body.angularDamping()).add(body.gravityScale());
}

/**
 * The revisions stand for all that the game sets, and what rules can set is hashed by value. The solver's memory
 * cannot be read, so a body that is awake never counts as repeating itself. `forced` leaves out the game's force.
 */
export function fingerprintOf(ref: BodyRef, forced?: boolean): number {
  const { rigid, load, worldRef, type, revision } = ref;
  const pushes = forced ? -1 : ref.forceRevision;
  if (!rigid || type === FIXED || !rigid.isEnabled())
    return fingerprint.add(revision).add(pushes).add(type).flag(ref.enabled).take();
  const state = ref.read();
  fingerprint.add(revision).add(pushes).add(type).add(worldRef.countJoints(ref));
  fingerprint.add(ref.awake ? worldRef.steps : -1);
  fingerprint.add(state.x).add(state.y).add(state.angle);
  fingerprint.add(state.vx).add(state.vy).add(state.spin);
  addSettings(rigid);
  if (load) fingerprint.add(load.x).add(load.y).add(load.torque);
  if (type === BY_POSITION) {
    const { x, y } = rigid.nextTranslation();
    fingerprint.add(x).add(y).add(rigid.nextRotation());
  }
  return fingerprint.take();
}

function settingsOf(live: Live): number {
  const { world, journal, usesHooks, usesQueue, index } = live;
  const crowding = crowdingOf(live, index.movers.length);
  const parameters = world.integrationParameters;
  return (
    fingerprint
      .add(world.gravity.x)
      .add(world.gravity.y)
      .add(parameters.lengthUnit)
      .add(parameters.normalizedAllowedLinearError)
      .add(parameters.normalizedPredictionDistance)
      .add(parameters.numSolverIterations)
      .add(parameters.numInternalPgsIterations)
      .add(parameters.maxCcdSubsteps)
      // This follows from `contact_natural_frequency`, which cannot be read.
      .add(parameters.contact_erp)
      .add(journal.otherRevision)
      .flag(crowding.contacts)
      .flag(crowding.joints)
      .flag(usesHooks && journal.hooked.size)
      .flag(usesQueue && journal.events.size)
      .take()
  );
}

export function fingerprintsOf(live: Live): Fingerprints<Body> {
  return {
    needsSleepers: true,
    settings: () => settingsOf(live),
    of: (body, forced) => fingerprintOf(live.refOf(body), forced),
    apartFromMotion(body) {
      const ref = live.refOf(body);
      const { rigid, settingsRevision, type, enabled } = ref;
      const joints = live.countJoints(ref);
      fingerprint.add(settingsRevision).add(type).flag(enabled).add(joints);
      if (rigid) addSettings(rigid);
      return fingerprint.take();
    },
  };
}
