import type { Script } from "../adapter/game-watch.js";
import type { CheckedActor } from "../rules/actor.js";
import { ANGLE, FORCE, POSE, type Reading, VELOCITY } from "./reading.js";
import type { Law } from "./steady.js";

/** A body's laws, in the order of a Reading. */
export type Laws = (Law | undefined)[];

/** Does to a body what the game is expected to do before a step. */
export function repeat<B>(self: CheckedActor<B>, laws: Laws, step: number): void {
  /** The three numbers from `first` on, of which a law may leave some as they are. Undefined if it leaves all. */
  function edit(first: number, given: number[], otherwise = given): number[] | undefined {
    const made = given.map((each, axis) => laws[first + axis]?.(step, each));
    if (made.every((each) => each === undefined)) return undefined;
    return made.map((each, axis) => each ?? otherwise[axis]);
  }

  const { position, velocity, angle, angularVelocity } = self;
  const speeds = [velocity.x, velocity.y, angularVelocity];
  const pose = edit(POSE, [position.x, position.y, angle]);
  if (pose) self.place({ x: pose[0], y: pose[1] }, pose[ANGLE]);
  const motion = edit(VELOCITY, speeds);
  if (motion) self.setVelocity(motion.slice(0, 2), laws[VELOCITY + ANGLE] && motion[ANGLE]);
  const force = edit(FORCE, speeds, [0, 0, 0]);
  if (force) self.applyForce(force.slice(0, 2));
  if (force?.[ANGLE]) self.applyTorque(force[ANGLE]);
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
    laws[POSE + axis] = (step, present) => {
      if (!isScripted(step)) return learned?.(step, present);
      return at(step + 1) === at(step) ? undefined : found[POSE + axis] + at(step + 1);
    };
  });
}
