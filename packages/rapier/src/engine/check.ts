import { engineCheck, fliesAlike, type Kinematics, type Stepper } from "truearc/adapter";
import type { Rapier, RigidBody, World } from "./internals.js";
import { stepPrivately } from "./step.js";

/** One probe is slow enough for every term to show. The other is over the caps on speed and spin. */
const PROBE_SPEEDS = [3, 500];

/** Gives the stepper for a body of a private world, and a function that reads the body. */
type Describe = (world: World, body: RigidBody) => [Stepper, () => Kinematics];

function probe(rapier: Rapier, speed: number, describe: Describe): boolean {
  const world = new rapier.World({ x: 1, y: -9 });
  const body = world.createRigidBody(
    rapier.RigidBodyDesc.dynamic()
      .setTranslation(0.1, 0.2)
      .setLinvel(speed, 2)
      .setAngvel(speed)
      .setLinearDamping(0.7)
      .setAngularDamping(1.3)
      .setGravityScale(0.9),
  );
  world.createCollider(rapier.ColliderDesc.ball(0.5).setTranslation(0.3, 0.1), body);
  body.addForceAtPoint({ x: 2, y: 3 }, { x: 1, y: 0 }, true);
  stepPrivately(world);
  const [stepper, read] = describe(world, body);
  const agrees = fliesAlike(stepper, () => {
    stepPrivately(world);
    return read();
  });
  world.free();
  return agrees;
}

/**
 * Gives a test of whether this module flies a body as the stepper does. A later release may not, and nor may one
 * whose pipeline the game has patched.
 */
export function flightCheck(rapier: Rapier, describe: Describe): () => boolean {
  return engineCheck(
    () => [rapier.PhysicsPipeline.prototype.step],
    () => PROBE_SPEEDS.every((speed) => probe(rapier, speed, describe)),
  );
}
