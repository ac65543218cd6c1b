import {
  type Adapter,
  checkBody,
  checkNumbers,
  type Fingerprints,
  type LiveTier,
  SpatialIndex,
} from "truearc/adapter";
import { checkEngine } from "./engine/check.js";
import { type Body, DYNAMIC, type World } from "./engine/internals.js";
import { Overrides } from "./engine/overrides.js";
import { applyLaunch } from "./engine/state.js";
import { holds } from "./engine/version.js";
import { P2Stepper } from "./flight/stepper.js";
import { liveTier } from "./live/hook.js";
import { standIns } from "./shadow/copy.js";
import { createShadow, type ShadowRecorder } from "./shadow/shadow.js";
import { boxOf } from "./world/boxes.js";
import { checkMass } from "./world/controls.js";
import { outlines } from "./world/outlines.js";
import { P2View } from "./world/view.js";

/** What the full entry adds. */
export interface RecordingParts {
  fingerprints(view: P2View): Fingerprints<Body>;
  Recorder: new () => ShadowRecorder;
}

/** A p2 body, or what Phaser CE wraps one in: its own Body, and a sprite with such a body. */
type BodyLike = Partial<Body> & { data?: BodyLike; body?: BodyLike };

function toBody(value: unknown): Body | undefined {
  const given = value as BodyLike | null | undefined;
  if (given?.vlambda) return given as Body;
  return [given?.body?.data, given?.data].find((each) => each?.vlambda) as Body | undefined;
}

function checkMotion(body: Body): void {
  const { position, velocity, force } = body;
  checkNumbers({
    position: position[0] + position[1] + body.angle,
    velocity: velocity[0] + velocity[1] + body.angularVelocity,
    force: force[0] + force[1] + body.angularForce,
  });
}

export function p2Adapter(
  world: World,
  timestep: () => number | undefined,
  doubtAhead: Required<LiveTier<Body>>["doubtAhead"],
  recording?: RecordingParts,
): Adapter<Body> {
  const standIn = standIns();
  const overrides = new Overrides(world, (like) =>
    checkEngine(world, like, (own, body, dt) => new P2Stepper(own, body, body, dt, false)),
  );
  const index = new SpatialIndex<Body>(boxOf);
  const live = liveTier(world);
  const { controls } = live;

  return {
    world,
    timestep,
    toBody,
    launch: controls.launch,
    membership: controls.membership,

    check(body, launch) {
      const { damping, angularDamping } = body;
      checkMotion(body);
      checkNumbers({ gravity: body.gravityScale * (world.gravity[0] + world.gravity[1]) });
      if (!launch && body.type !== DYNAMIC) return;
      checkMass(body);
      checkBody(damping <= 1, "damping", "at most 1", damping);
      checkBody(angularDamping <= 1, "angularDamping", "at most 1", angularDamping);
      if (!launch) return;
      // A finite number may still be too large for Float32.
      const launched = standIn(body);
      applyLaunch(launched, launch);
      checkMotion(launched);
    },

    describe(source, launch, dt) {
      const body = standIn(source);
      if (launch) applyLaunch(body, launch);
      const constrained =
        world.constraints.some((link) => holds(link, source)) ||
        world.springs.some((link) => holds(link, source)) ||
        overrides.inBody(source) ||
        overrides.inStep();
      return new P2Stepper(world, source, body, dt, constrained);
    },

    copy: {
      bodies: () => world.bodies,
      read: controls.read,
      outlines,
      createShadow: () => createShadow(recording && new recording.Recorder()),
    },

    islands: {
      view(dt) {
        const view = new P2View(world, dt, overrides, index, live.removalsOf);
        view.fingerprints = recording?.fingerprints(view);
        return view;
      },
    },

    live: { ...live, doubtAhead: () => live.doubtAhead?.() ?? doubtAhead() },
  };
}
