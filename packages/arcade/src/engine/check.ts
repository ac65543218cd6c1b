import { fliesAlike, type Kinematics, type Stepper } from "truearc/adapter";
import { blankBody, enlist, privateWorld } from "./copy.js";
import type { Body, World } from "./internals.js";
import { StandIn } from "./sprite.js";

/** Between them, these take each branch of Phaser's free flight. */
const PROBES: ((body: Body) => void)[] = [
  (body) => Object.assign(body, { useDamping: true, angularAcceleration: 70 }),
  (body) => Object.assign(body, { angularDrag: 90, maxSpeed: 190 }),
  (body) => Object.assign(body, { acceleration: { x: 45, y: 0 }, maxVelocity: { x: 172, y: 99 } }),
];

/**
 * Whether this Phaser flies bodies as the stepper does, which a later release or a build with an edited formula may
 * not. It steps bodies of the same class as `like` in a private world.
 */
export function fliesAsKnown(
  live: World,
  like: Body,
  describe: (world: World, body: Body) => Stepper,
  read: (body: Body) => Kinematics,
): boolean {
  return PROBES.every((prepare) => {
    const world = privateWorld(live);
    const body = blankBody(like, world);
    body.gameObject = Object.assign(new StandIn(body), { x: 0.3, y: 0.7 });
    Object.assign(world.gravity, { x: 11, y: 310 });
    Object.assign(body, {
      drag: { x: 0.4, y: 0.7 },
      gravity: { x: 0, y: 13 },
      angularVelocity: 50,
    });
    body.setVelocity(170, -120);
    prepare(body);
    enlist(world, body);
    return fliesAlike(describe(world, body), () => {
      world.update(0, world._frameTimeMS);
      world.postUpdate();
      return read(body);
    });
  });
}
