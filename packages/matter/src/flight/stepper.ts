import { matterScheme } from "truearc";
import {
  type ForceAtStep,
  MATTER_BASE_DELTA,
  type Stepper,
  type Track,
  ZERO,
} from "truearc/adapter";
import { hasLeftovers, read, weightOf } from "../engine/body-state.js";
import type { Body } from "../engine/internals.js";
import type { Runtime } from "../engine/runtime.js";
import { dozes, motionOf } from "./sleep.js";

/** A leftover impulse that has shrunk to this share of what it was moves nothing any more. */
const SPENT = 1e-24;

/** The sleep counter trails the speed by up to this many steps. */
const MOTION_LAG = 30;

const stepsToFade = (kept: number) =>
  kept < 1 ? Math.max(1, Math.ceil(Math.log(SPENT) / Math.log(Math.abs(kept)))) : Infinity;

/**
 * Repeats `Engine.update` for one body that touches nothing. `body` is a stand-in that the stepper
 * keeps, and `delta` is in milliseconds, before any time scale.
 */
export function matterStepper(
  runtime: Runtime,
  body: Body,
  delta: number,
  constrained = false,
): Stepper {
  const { force, isStatic } = body;
  const { engine, matter } = runtime;
  const { timing, enableSleeping: sleep } = engine;
  const scaledDelta = delta * timing.timeScale;
  const timeScale = timing.timeScale * body.timeScale;
  const scheme = matterScheme(delta, body.frictionAir, timeScale);
  const inverse = isStatic ? 0 : 1 / body.mass;
  const weight = isStatic ? ZERO : weightOf(runtime, body);
  const corrects = matter.Body._timeCorrection;
  // What a step keeps of a leftover constraint impulse (twice over) and position impulse.
  const constraintWarming = matter.Constraint._warming;
  const positionWarming = matter.Resolver._positionWarming;
  const leftovers = hasLeftovers(body);

  // The loop works out its own numbers, since it reads locals much faster than the closure.
  function run(track: Track, from: number, to: number, push?: ForceAtStep): number {
    const { mass, inertia } = body;
    const { x: weightX, y: weightY } = weight;
    const h = scaledDelta * body.timeScale;
    const hh = h * h;
    const drag = 1 - body.frictionAir * (h / MATTER_BASE_DELTA);
    const steadyRate = MATTER_BASE_DELTA / h;
    const moves = !isStatic && scaledDelta > 0;
    const { motion, sleepCounter, sleepThreshold } = body;
    const drowsiness = { motion, sleepCounter, sleepThreshold };
    let { x, y } = body.position;
    let { x: px, y: py } = body.positionPrev;
    let { x: fx, y: fy } = force;
    let { x: positionImpulseX, y: positionImpulseY } = body.positionImpulse;
    let { x: constraintX, y: constraintY, angle: constraintAngle } = body.constraintImpulse;
    let { x: dx, y: dy } = body.velocity;
    let { angle, anglePrev, torque, deltaTime, isSleeping } = body;
    let correction = corrects ? h / deltaTime : 1;
    let rate = MATTER_BASE_DELTA / deltaTime;

    for (let step = from; step < to; step++) {
      if (push) {
        const pushed = push(step);
        fx += pushed.x;
        fy += pushed.y;
      }
      if (sleep && (fx || fy)) {
        isSleeping = false;
        drowsiness.sleepCounter = 0;
      } else if (
        sleep &&
        dozes(
          matter,
          drowsiness,
          motionOf(x - px, y - py, angle - anglePrev, deltaTime),
          scaledDelta,
        )
      ) {
        isSleeping = true;
        drowsiness.sleepCounter = sleepThreshold;
        drowsiness.motion = positionImpulseX = positionImpulseY = 0;
        px = x;
        py = y;
        anglePrev = angle;
      }
      if (moves && !isSleeping) {
        dx = (x - px) * correction * drag + ((fx + weightX) / mass) * hh;
        dy = (y - py) * correction * drag + ((fy + weightY) / mass) * hh;
        const turn = (angle - anglePrev) * drag * correction + (torque / inertia) * hh;
        px = x;
        py = y;
        anglePrev = angle;
        x += dx;
        y += dy;
        angle += turn;
        deltaTime = h;
        correction = 1;
        rate = steadyRate;
      }
      // Constraints are warm-started before and after the position solver, even when they are gone.
      for (let pass = 0; leftovers && pass < 2; pass++) {
        if (!isStatic && (constraintX || constraintY || constraintAngle)) {
          x += constraintX;
          y += constraintY;
          angle += constraintAngle;
          constraintX *= constraintWarming;
          constraintY *= constraintWarming;
          constraintAngle *= constraintWarming;
          isSleeping = false;
          drowsiness.sleepCounter = 0;
        }
        if (pass) break;
        x += positionImpulseX;
        y += positionImpulseY;
        px += positionImpulseX;
        py += positionImpulseY;
        const kept = positionImpulseX * dx + positionImpulseY * dy < 0 ? 0 : positionWarming;
        positionImpulseX *= kept;
        positionImpulseY *= kept;
      }
      fx = fy = torque = 0;
      dx = (x - px) * rate;
      dy = (y - py) * rate;
      track.set(step + 1, x, y, dx, dy, angle, (angle - anglePrev) * rate);
    }
    return to;
  }

  const stands = isStatic || body.isSleeping || !scaledDelta || !corrects;
  return {
    start: read(body),
    scheme,
    spinScheme: scheme,
    gravity: { x: weight.x * inverse, y: weight.y * inverse },
    pendingAcceleration: { x: force.x * inverse, y: force.y * inverse },
    pendingSpinAcceleration: body.torque / body.inertia,
    inverseMass: { x: inverse, y: inverse },
    sleepSpeed: sleep ? Math.sqrt(matter.Sleeping._motionSleepThreshold) : 0,
    sleepSteps:
      (body.sleepThreshold * MATTER_BASE_DELTA) / scaledDelta - body.sleepCounter - MOTION_LAG,
    irregularSteps: stands
      ? Infinity
      : leftovers
        ? stepsToFade(Math.max(positionWarming, constraintWarming ** 2))
        : 0,
    precision: Number.EPSILON,
    constrained,
    timeScale,
    run,
  };
}
