import { engineCheck, fliesAlike, type Stepper } from "truearc/adapter";
import type { Body } from "./internals.js";
import { steppingMethods } from "./overrides.js";
import type { Planck } from "./planck.js";
import { read } from "./state.js";

/** The numbers here are arbitrary, but none is 0 or 1, so that every term of a step shows. */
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

/** Gives a test of whether the game's copy of planck, which may be edited or newer, flies a body as the stepper does. */
export function checkFlight(
  { World, probe }: Planck,
  describe: (body: Body, timestep: number) => Stepper,
): () => boolean {
  return engineCheck(
    () => steppingMethods(probe.world, probe.body),
    () => {
      const world = new World();
      const body = world.createBody(FLYER);
      Object.assign(world.m_gravity, { x: 1.7, y: -9.1 });
      Object.assign(body, { m_invMass: 0.9, m_invI: 1.1, m_torque: 2.3 });
      body.applyForceToCenter({ x: 5.3, y: 6.7 }, true);
      return fliesAlike(describe(body, TIMESTEP), () => {
        world.step(TIMESTEP);
        return read(body);
      });
    },
  );
}
