import {
  type Adapter,
  type ContactListener,
  checkNumbers,
  type Fingerprints,
  type Outline,
} from "truearc/adapter";
import { type Body, FIXED, intendedTimestep, type World } from "./engine/internals.js";
import type { Build } from "./engine/version.js";
import { MAX_SPEED } from "./flight/stepper.js";
import { gameWatchOf } from "./live/game-watch.js";
import { hook, liveOf } from "./live/hook.js";
import { createShadow, type ShadowParts } from "./shadow/shadow.js";
import { BodyRef } from "./world/body-ref.js";
import { applyLaunch, controlsOf, launchable } from "./world/controls.js";
import { describe } from "./world/describe.js";
import { FREED, type Live } from "./world/live.js";
import { moved } from "./world/outlines.js";
import { viewOf } from "./world/view.js";

/** What only the full entry has: all that recordings need, and the live world's contacts for rules. */
export interface FullParts extends ShadowParts {
  fingerprintsOf(live: Live): Fingerprints<Body>;
  listenToContacts(live: Live, listener: ContactListener<Body>): () => void;
}

export function rapierAdapter(
  build: Build,
  world: World,
  given: number | undefined,
  full?: FullParts,
): Adapter<Body> {
  const live = liveOf(world, build);
  const fingerprints = full?.fingerprintsOf(live);
  const { RigidBody, Collider } = build.rapier;
  const timestep = () => intendedTimestep(given ?? world.timestep) || undefined;
  const controls = controlsOf(
    () => live,
    (body) => live.refOf(body),
    () => live.index.update().bodies.filter((body) => live.refOf(body).enabled),
  );

  function outlines(body: Body, sensors?: boolean): Outline[] {
    const ref = live.refOf(body);
    if (ref.removed) return [];
    // Until a step has enabled them along with their body, its colliders all read as disabled.
    const isSettled = ref.enabled && !live.journal.reweighed.has(ref);
    const [origin, angle] = [body.translation(), body.rotation()];
    return ref.geometry.parts
      .filter(
        ({ collider }) => sensors || (!collider.isSensor() && (collider.isEnabled() || !isSettled)),
      )
      .flatMap((part) => part.outlines.map((outline) => moved(outline, origin, angle)));
  }

  return {
    world,
    // A game with a varying timestep leaves its last one in the world, which says little of the next.
    timestep: () => (given || world.timestep !== live.lastTimestep ? timestep() : undefined),

    // A step crosses into WASM and runs every stage of the pipeline, even for one body.
    stepLoad: 2,
    ended: () => (world.bodies ? undefined : FREED),

    toBody(value) {
      if (!(value instanceof RigidBody || value instanceof Collider)) return undefined;
      live.enter();
      return value instanceof Collider ? live.bodyOf(value) : value;
    },

    describe: (body, launch, step) =>
      describe(live, body instanceof BodyRef ? body : live.refOf(body), step, launch),

    launch(body, launch) {
      live.forgetTargets();
      live.pushes.launched(live.refOf(body));
      applyLaunch(live.refOf(body), launch);
    },

    membership: controls.membership,

    check(body, launch) {
      const ref = live.refOf(body);
      const rigid = launch ? launchable(ref) : ref.rigid;
      if (!rigid) return;
      const { x, y, vx, vy, angle, spin } = ref.read();
      const force = rigid.userForce();
      checkNumbers({
        position: x + y + angle,
        velocity: vx + vy + spin,
        mass: rigid.invMass(),
        damping: rigid.linearDamping() + rigid.angularDamping(),
        force: force.x + force.y + rigid.userTorque(),
        gravity: rigid.gravityScale() * (world.gravity.x + world.gravity.y),
      });
    },

    copy: {
      bodies: () => live.index.update().bodies,
      read: controls.read,
      outlines,
      createShadow: () => createShadow(live, full),
    },

    islands: { view: (step) => viewOf(live, step, fingerprints) },

    live: {
      controls,
      speedUnit: 1,
      maxTranslation: () =>
        build.modern ? MAX_SPEED * world.lengthUnit * (timestep() ?? 0) : Infinity,
      lastTimestep: timestep,
      midStep: () => live.midStep,
      game: gameWatchOf(live),
      hook: (hooks) => hook(live, hooks),
      listen: full && ((listener) => full.listenToContacts(live, listener)),
      drivable: (body) => live.refOf(body).type !== FIXED,
      touching: (body) => [...new Set(live.touching(live.refOf(body)))].map((ref) => ref.body),
    },
  };
}
