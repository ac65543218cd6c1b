import { blankKinematics, fliesAlike } from "truearc/adapter";
import { blankBody, enlist, privateWorld } from "../engine/copy.js";
import { type Body, RADIANS, type World } from "../engine/internals.js";
import { StandIn } from "../engine/sprite.js";
import { ArcadeStepper } from "./stepper.js";

/** Between them, these take each branch of Phaser's free flight. */
const PROBES: ((body: Body) => void)[] = [
  (body) => body.setDamping(true).setAngularAcceleration(70),
  (body) => body.setAngularDrag(90).setMaxSpeed(190),
  (body) => body.setAcceleration(45, 0).setMaxVelocity(172, 99),
];

/**
 * Whether this Phaser flies bodies as the stepper does, which a later release or a build with an edited formula may
 * not. It steps bodies of the same class as `like` in a private world.
 */
export const fliesAsKnown = (live: World, like: Body): boolean =>
  PROBES.every((prepare) => {
    const world = privateWorld(live);
    const body = blankBody(like, world);
    body.gameObject = Object.assign(new StandIn(body), { x: 0.3, y: 0.7 });
    world.gravity.set(11, 310);
    body.setVelocity(170, -120).setDrag(0.4, 0.7).setGravity(0, 13).setAngularVelocity(50);
    prepare(body);
    enlist(world, body);
    const stepper = new ArcadeStepper(world, body, body.velocity, world._frameTime, false);
    return fliesAlike(stepper, () => {
      world.update(0, world._frameTimeMS);
      world.postUpdate();
      return { ...blankKinematics(), ...body.center, angle: body.rotation * RADIANS };
    });
  });
