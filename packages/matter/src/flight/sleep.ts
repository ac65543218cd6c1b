import { MATTER_BASE_DELTA } from "truearc/adapter";
import type { Body } from "../engine/internals.js";
import type { Modules } from "../engine/runtime.js";

export type Drowsiness = Pick<Body, "motion" | "sleepCounter" | "sleepThreshold">;

/**
 * One step of Matter's sleep counter, for a body with no force on it. `dx`, `dy` and `turn` are its
 * last move, made in `deltaTime` ms. Returns true if it falls asleep.
 */
export function dozes(
  rules: Modules["Sleeping"],
  body: Drowsiness,
  [dx, dy, turn]: [number, number, number],
  deltaTime: number,
  delta: number,
): boolean {
  const rate = MATTER_BASE_DELTA / deltaTime;
  const speed = Math.sqrt(dx * rate * (dx * rate) + dy * rate * (dy * rate));
  const spin = (turn * MATTER_BASE_DELTA) / deltaTime;
  const motion = speed * speed + spin * spin;
  const bias = rules._minBias;
  body.motion = bias * Math.min(body.motion, motion) + (1 - bias) * Math.max(body.motion, motion);
  if (body.sleepThreshold > 0 && body.motion < rules._motionSleepThreshold) {
    return ++body.sleepCounter >= body.sleepThreshold / (delta / MATTER_BASE_DELTA);
  }
  if (body.sleepCounter > 0) body.sleepCounter--;
  return false;
}

/** Brings the copy of a static body through steps that it was not there for. Its sleep decides how long its pairs last. */
export function catchUp(
  { Body, Sleeping }: Modules,
  copy: Body,
  steps: number,
  delta: number,
): void {
  const { position, positionPrev, force } = copy;
  const move: [number, number, number] = [
    position.x - positionPrev.x,
    position.y - positionPrev.y,
    copy.angle - copy.anglePrev,
  ];
  for (let step = 0; step < steps; step++) {
    if (force.x || force.y) {
      Body.set(copy, "isSleeping", false);
      force.x = force.y = 0;
    } else if (dozes(Sleeping, copy, move, copy.deltaTime, delta)) {
      Body.set(copy, "isSleeping", true);
      return;
    }
  }
}

/** Whether more steps would leave a static body as it is. One that is given a velocity, as a belt is, counts down again. */
export function staysAsleep({ isSleeping, sleepCounter, sleepThreshold, motion }: Body): boolean {
  return isSleeping && sleepCounter > 0 && sleepThreshold > 0 && motion === 0;
}
