import { fliesAlike, type Stepper } from "truearc/adapter";
import { blankBody, emptyWorld } from "./classes.js";
import { BODY_SLEEPING, type Body, DYNAMIC, type World } from "./internals.js";
import { read } from "./state.js";
import { setPair } from "./version.js";

/** The numbers here are arbitrary, but none is 0 or 1, so that every term of a step shows. */
const TIMESTEP = 0.017;
const PROBE = {
  type: DYNAMIC,
  mass: 1.4,
  invMass: 0.9,
  invInertia: 1.1,
  gravityScale: 1.3,
  damping: 0.6,
  angularDamping: 0.8,
  sleepSpeedLimit: 20,
  sleepTimeLimit: 0.1,
};

/** The first probe is slow enough to fall asleep. The second is fast and far off, so that a cap or a wrap shows. */
const SCALES = [1, 1e4];

/** Whether the game's copy of p2 flies a body as the stepper does. `like` gives the class of bodies. */
export function checkEngine(
  live: World,
  like: Body,
  describe: (world: World, body: Body, timestep: number) => Stepper,
): boolean {
  return SCALES.every((scale) => {
    const world = emptyWorld(live);
    const body = Object.assign(blankBody(like), PROBE);
    world.sleepMode = BODY_SLEEPING;
    setPair(world.gravity, 1.7, -9.1);
    setPair(body.massMultiplier, 1, 1);
    for (const pair of [body.position, body.velocity, body.force])
      setPair(pair, 3.1 * scale, 4.3 * scale);
    body.angularVelocity = body.angularForce = 1.9 * scale;
    world.addBody(body);
    return fliesAlike(describe(world, body, TIMESTEP), () => {
      world.step(TIMESTEP);
      return read(body);
    });
  });
}
