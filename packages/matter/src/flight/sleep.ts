import { MATTER_BASE_DELTA } from "truearc/adapter";
import type { Body } from "../engine/internals.js";
import type { Modules } from "../engine/runtime.js";

type Drowsiness = Pick<Body, "motion" | "sleepCounter" | "sleepThreshold">;

/** Matter's measure of a body's last move, which was made in `deltaTime` ms. */
export function motionOf(dx: number, dy: number, turn: number, deltaTime: number): number {
  const rate = MATTER_BASE_DELTA / deltaTime;
  const speed = Math.sqrt(dx * rate * (dx * rate) + dy * rate * (dy * rate));
  const spin = (turn * MATTER_BASE_DELTA) / deltaTime;
  return speed * speed + spin * spin;
}

/** One step of Matter's sleep counter, for a body with no force on it. Returns true if it falls asleep. */
export function dozes({ Sleeping }: Modules, body: Drowsiness, motion: number, delta: number) {
  const bias = Sleeping._minBias;
  body.motion = bias * Math.min(body.motion, motion) + (1 - bias) * Math.max(body.motion, motion);
  if (body.sleepThreshold > 0 && body.motion < Sleeping._motionSleepThreshold)
    return ++body.sleepCounter >= body.sleepThreshold / (delta / MATTER_BASE_DELTA);
  if (body.sleepCounter > 0) body.sleepCounter--;
  return false;
}

/** Brings the copy of a static body through steps that it was not there for. Its sleep decides how long its pairs last. */
export function catchUp(matter: Modules, copy: Body, steps: number, delta: number): void {
  const { position: p, positionPrev: q, force } = copy;
  const motion = motionOf(p.x - q.x, p.y - q.y, copy.angle - copy.anglePrev, copy.deltaTime);
  for (let step = 0; step < steps; step++) {
    if (force.x || force.y) {
      matter.Body.set(copy, "isSleeping", false);
      force.x = force.y = 0;
    } else if (dozes(matter, copy, motion, delta)) {
      matter.Body.set(copy, "isSleeping", true);
      return;
    }
  }
}

/** Whether more steps would leave a static body as it is. One that is given a velocity, as a belt is, counts down again. */
export function staysAsleep({ isSleeping, sleepCounter, sleepThreshold, motion }: Body): boolean {
  return isSleeping && sleepCounter > 0 && sleepThreshold > 0 && motion === 0;
}
