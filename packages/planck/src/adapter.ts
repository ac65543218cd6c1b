import { type Adapter, checkNumbers, type Fingerprints } from "truearc/adapter";
import { checkFlight } from "./engine/check.js";
import type { Body, World } from "./engine/internals.js";
import { BODY_METHOD } from "./engine/overrides.js";
import { type Iterations, Planck } from "./engine/planck.js";
import { PlanckStepper } from "./flight/stepper.js";
import { liveTier } from "./live/hook.js";
import { PlanckShadow, type RecorderClass } from "./shadow/shadow.js";
import { outlines } from "./world/outlines.js";
import { bodiesOf, type PlanckView, viewOf } from "./world/view.js";

/** What the full entry adds. */
export interface RecordingParts {
  fingerprints(engine: Planck, view: PlanckView): Fingerprints<Body>;
  Recorder: RecorderClass;
}

function checkFinite(body: Body, world: World): void {
  checkNumbers({
    position: body.m_sweep.c.x + body.m_sweep.c.y + body.m_sweep.a,
    velocity: body.m_linearVelocity.x + body.m_linearVelocity.y + body.m_angularVelocity,
    mass: body.m_mass + body.m_invI,
    damping: body.m_linearDamping + body.m_angularDamping,
    force: body.m_invMass * (body.m_force.x + body.m_force.y) + body.m_invI * body.m_torque,
    gravity: body.m_gravityScale * (world.m_gravity.x + world.m_gravity.y),
  });
}

export function planckAdapter(
  world: World,
  options: Iterations & { timestep?: number },
  recording?: RecordingParts,
): Adapter<Body> {
  const engine = new Planck(world, options);
  const { probe, overrides } = engine;
  const live = liveTier(engine);
  const { controls } = live;
  const fliesAsKnown = checkFlight(
    engine,
    (body, dt) => new PlanckStepper(probe, body, dt, undefined),
  );

  return {
    world,
    live,
    timestep: () => options.timestep,
    toBody: (value) => ((value as Body | undefined)?.m_sweep ? (value as Body) : undefined),

    describe(body, launch, timestep) {
      const stepper = new PlanckStepper(probe, body, timestep, launch);
      stepper.doubt = overrides.plainBody(body) ? overrides.worldDoubt() : BODY_METHOD;
      if (!stepper.doubt && !fliesAsKnown()) stepper.constrained = true;
      return stepper;
    },

    launch: controls.launch,
    membership: controls.membership,

    check(body, launch) {
      checkFinite(body, world);
      // An impulse or a force that is finite may still overflow on a light body.
      if (launch) checkFinite(probe.load(body, launch), world);
    },

    copy: {
      bodies: () => bodiesOf(world),
      read: controls.read,
      outlines,
      createShadow: () => new PlanckShadow(engine, recording?.Recorder),
    },

    islands: {
      view(timestep) {
        const view = viewOf(engine, timestep);
        view.fingerprints = recording?.fingerprints(engine, view);
        return view;
      },
    },
  };
}
