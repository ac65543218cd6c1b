import type { Script } from "../adapter/game-watch.js";
import type { CheckedActor } from "../rules/actor.js";
import { ANGLE, FORCE, POSE, type Reading, VELOCITY } from "./reading.js";
import type { Law } from "./steady.js";

/** A body's laws, in the order of a Reading. */
export type Laws = (Law | undefined)[];

/** Does to a body what the game is expected to do before a step. */
export function repeat<B>(self: CheckedActor<B>, laws: Laws, step: number): void {
  const { x, y } = self.position;
  const { angle } = self;
  const toX = laws[POSE]?.(step, x, self);
  const toY = laws[POSE + 1]?.(step, y, self);
  const toAngle = laws[POSE + ANGLE]?.(step, angle, self);
  if ((toX ?? toY ?? toAngle) !== undefined)
    self.place({ x: toX ?? x, y: toY ?? y }, toAngle ?? angle);
  if (laws.length <= VELOCITY) return;

  const { velocity, angularVelocity } = self;
  const vx = laws[VELOCITY]?.(step, velocity.x, self);
  const vy = laws[VELOCITY + 1]?.(step, velocity.y, self);
  const spin = laws[VELOCITY + ANGLE]?.(step, angularVelocity, self);
  if ((vx ?? vy ?? spin) !== undefined)
    self.setVelocity({ x: vx ?? velocity.x, y: vy ?? velocity.y }, spin);

  const forceX = laws[FORCE]?.(step, velocity.x, self) ?? 0;
  const forceY = laws[FORCE + 1]?.(step, velocity.y, self) ?? 0;
  const torque = laws[FORCE + ANGLE]?.(step, angularVelocity, self);
  if (forceX || forceY) self.applyForce({ x: forceX, y: forceY });
  if (torque) self.applyTorque(torque);
}

/** Lets a script move a body from where it is at step `now`, along each axis for as long as it does. */
export function addScript(
  laws: Laws,
  script: Script,
  found: Reading,
  now: number,
  seconds: number,
): void {
  (["x", "y", "angle"] as const).forEach((key, axis) => {
    const at = (step: number) => script((step - now) * seconds)[key];
    const learned = laws[POSE + axis];
    // What the game has been seen to do along an axis may be this very script, which may be about to rest.
    const isScripted = (step: number) => at(step + 1) || at(now + 1);
    laws[POSE + axis] = (step, present, body) => {
      if (!isScripted(step)) return learned?.(step, present, body);
      return at(step + 1) === at(step) ? undefined : found[POSE + axis] + at(step + 1);
    };
  });
}
