import type { PredictorOptions } from "truearc";
import {
  type Adapter,
  checkNumbers,
  listen,
  optional,
  readPositive,
  readTimestep,
} from "truearc/adapter";
import { ContactEvents } from "./contact-events.js";
import { applyLaunch, controlsOf } from "./controls.js";
import { Engine } from "./engine.js";
import { type Body, edgesOf, listOf, type World } from "./internals/index.js";
import { outlines } from "./outlines.js";
import { survey } from "./scene.js";
import { PlanckShadow } from "./shadow.js";
import { PlanckStepper } from "./stepper.js";

/** The options of planck's `createPredictor`. Each defaults to what the world last stepped with. */
export interface PlanckOptions extends PredictorOptions {
  /** The second argument of `world.step`. */
  velocityIterations?: number;
  /** The third argument of `world.step`. */
  positionIterations?: number;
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

export function planckAdapter(world: World, options: PlanckOptions): Adapter<Body> {
  const given = readTimestep(options, "seconds", {
    timestep: true,
    velocityIterations: true,
    positionIterations: true,
  });
  const velocityIterations = optional(
    readPositive,
    "velocityIterations",
    options.velocityIterations,
  );
  const positionIterations = optional(
    readPositive,
    "positionIterations",
    options.positionIterations,
  );
  const engine = new Engine(world, { velocityIterations, positionIterations });
  const { probe, overrides } = engine;
  const last = world.s_step;
  const controls = controlsOf(world);

  return {
    world,
    timestep: () => given,
    toBody: (value) => ((value as Body | undefined)?.m_sweep ? (value as Body) : undefined),

    describe(body, launch, timestep) {
      const exact = overrides.plainWorld() && overrides.plainBody(body);
      const message = exact ? undefined : overrides.doubtAbout(body);
      const doubt = message ? { cause: "game-code" as const, message, barsShots: true } : undefined;
      return new PlanckStepper(probe, body, timestep, launch, exact, doubt);
    },

    launch: applyLaunch,
    membership: controls.membership,

    check(body, launch) {
      checkFinite(body, world);
      // An impulse or a force that is finite may still overflow on a light body.
      if (launch) checkFinite(probe.load(body, launch), world);
    },

    copy: {
      bodies: () => listOf(world.m_bodyList),
      read: controls.read,
      outlines,
      createShadow: () => new PlanckShadow(engine),
    },

    islands: { view: (timestep) => survey(engine, timestep) },

    live: {
      controls,
      speedUnit: 1,
      maxTranslation: () => probe.limits().maxTranslation,
      // After step(0), the timestep before it survives as its reciprocal. Both are 0 in a new world.
      lastTimestep: () => last.dt || (last.inv_dt0 && 1 / last.inv_dt0) || undefined,
      midStep: () => world.m_locked,
      drivable: (body) => body.m_type !== "static",

      hook(hooks) {
        world._listeners ??= {};
        return listen(world._listeners, [
          ["pre-step", "last", (dt: number) => dt > 0 && hooks.before(dt, dt)],
          ["post-step", "first", (dt: number) => dt > 0 && hooks.after()],
        ]);
      },

      listen(listener) {
        const events = new ContactEvents();
        events.listener = listener;
        world._listeners ??= {};
        return listen(world._listeners, [
          ["begin-contact", "first", events.begin],
          ["pre-solve", "last", events.preSolve],
          ["post-solve", "first", events.postSolve],
          ["post-step", "first", events.endStep],
        ]);
      },

      touching: (body) =>
        edgesOf(body.m_contactList)
          .filter(({ contact }) => contact.m_manifold.pointCount && contact.m_enabledFlag)
          .map((edge) => edge.other),
    },
  };
}
