// Probes that show whether the game's copy of planck, which may be edited or of a later release, steps as this
// adapter expects. Their numbers are arbitrary, but few are 0 or 1, so that every term of a step shows.
import {
  engineCheck,
  fliesAlike,
  type Kinematics,
  type Reason,
  type Stepper,
} from "truearc/adapter";
import { SMALL } from "./contact-probe.js";
import type { Body, Contact, World } from "./internals.js";
import { steppingMethods } from "./overrides.js";
import type { Planck } from "./planck.js";
import { guardScratch } from "./scratch.js";
import { read } from "./state.js";

const TIMESTEP = 0.017;

const FLYER = {
  type: "dynamic",
  position: { x: 0.3, y: 0.7 },
  linearVelocity: { x: 3.1, y: 4.3 },
  angularVelocity: 1.9,
  linearDamping: 0.6,
  angularDamping: 0.8,
  gravityScale: 1.3,
};

/** In this many steps two bodies hit a static one and each other, and part again. */
const BOUNCE_STEPS = 16;

export const OTHER_CONTACTS: Reason = {
  cause: "engine",
  message:
    "This copy of planck keeps its contacts in a way that truearc does not know, so bounces may differ. Use an unedited planck, or a newer truearc.",
};

/** Makes a test that runs `probe`, in a new world, whenever one of the functions of a step is new. */
function check(engine: Planck, probe: (world: World) => boolean): () => boolean {
  return engineCheck(
    () => steppingMethods(engine.probe.body),
    () => {
      const world = new engine.World();
      Object.assign(world.m_gravity, { x: 1.7, y: -9.1 });
      const restore = guardScratch(engine.live);
      const agrees = probe(world);
      restore?.();
      return agrees;
    },
  );
}

/** Gives a test of whether the engine flies a body as the stepper does. */
export function checkFlight(
  engine: Planck,
  describe: (body: Body, timestep: number) => Stepper,
): () => boolean {
  return check(engine, (world) => {
    const body = Object.assign(world.createBody(FLYER), {
      m_invMass: 0.9,
      m_invI: 1.1,
      m_torque: 2.3,
    });
    body.applyForceToCenter({ x: 5.3, y: 6.7 }, true);
    return fliesAlike(describe(body, TIMESTEP), () => {
      world.step(TIMESTEP);
      return read(body);
    });
  });
}

/**
 * Gives a test of whether the engine bounces bodies as a shadow does, which finds and updates its contacts by code of its own.
 * `foresee` steps a shadow of a whole world, and gives one body's last state.
 */
export function checkBounces(
  engine: Planck,
  foresee: (body: Body, timestep: number, steps: number) => Kinematics,
): () => boolean {
  const { pair } = engine;
  const agrees = check(engine, (world) => {
    const shape = (pair.contact as Contact).m_fixtureA.m_shape;
    shape.m_radius = SMALL;
    const [, , top] = [0, 1, 2].map((i) => {
      const [position, linearVelocity] = [
        { x: 0.02 * i, y: 0.6 * i },
        { x: 0, y: -7 * i },
      ];
      const body = world.createBody({ type: i ? "dynamic" : "static", position, linearVelocity });
      pair.addShape(body, shape).m_restitution = 0.7;
      return body;
    });
    const ours = foresee(top, TIMESTEP, BOUNCE_STEPS);
    for (let i = 0; i < BOUNCE_STEPS; i++) world.step(TIMESTEP);
    const real = read(top);
    return real.x === ours.x && real.y === ours.y;
  });
  return () => !pair.hasContact() || agrees();
}
