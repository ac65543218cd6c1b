import { matterScheme } from "truearc";
import {
  type ForceAtStep,
  MATTER_BASE_DELTA,
  type Stepper,
  type Track,
  ZERO,
} from "truearc/adapter";
import { hasLeftovers, read, weightOf } from "./controls.js";
import type { Host } from "./host.js";
import type { Body } from "./internals.js";
import { dozes } from "./sleep.js";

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
  host: Host,
  body: Body,
  delta: number,
  constrained: boolean,
): Stepper {
  const { force, isStatic } = body;
  const { timing, enableSleeping } = host.engine;
  const scaledDelta = delta * timing.timeScale;
  const timeScale = timing.timeScale * body.timeScale;
  const scheme = matterScheme(delta, body.frictionAir, timeScale);
  const inverse = isStatic ? 0 : 1 / body.mass;
  const weight = isStatic ? ZERO : weightOf(host, body);
  const sleep = enableSleeping ? host.matter.Sleeping : undefined;
  const corrects = host.matter.Body._timeCorrection;
  // What a step keeps of a leftover constraint impulse (twice over) and position impulse.
  const constraintWarming = host.matter.Constraint._warming;
  const positionWarming = host.matter.Resolver._positionWarming;
  const leftovers = hasLeftovers(body);

  // Each loop works out its own numbers, since it reads locals much faster than the closure.
  function run(track: Track, from: number, to: number, push?: ForceAtStep): number {
    const { mass, inertia } = body;
    const { x: weightX, y: weightY } = weight;
    const h = scaledDelta * body.timeScale;
    const hh = h * h;
    const drag = 1 - body.frictionAir * (h / MATTER_BASE_DELTA);
    const steadyRate = MATTER_BASE_DELTA / h;
    const moves = !isStatic && scaledDelta > 0;
    const plain = moves && !push && !sleep && !leftovers;
    const drowsiness = {
      motion: body.motion,
      sleepCounter: body.sleepCounter,
      sleepThreshold: body.sleepThreshold,
    };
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
        dozes(sleep, drowsiness, [x - px, y - py, angle - anglePrev], deltaTime, scaledDelta)
      ) {
        isSleeping = true;
        drowsiness.sleepCounter = body.sleepThreshold;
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
      if (plain && !isSleeping) return cruise(track, step + 1, to, px, py, anglePrev);
    }
    return to;
  }

  /** The rest of a flight on which only gravity and drag act: the same sums, less those that add 0. */
  function cruise(
    { xy, rest }: Track,
    from: number,
    to: number,
    prevX: number,
    prevY: number,
    prevAngle: number,
  ): number {
    const h = scaledDelta * body.timeScale;
    const drag = 1 - body.frictionAir * (h / MATTER_BASE_DELTA);
    const steadyRate = MATTER_BASE_DELTA / h;
    const fallX = (weight.x / body.mass) * (h * h);
    const fallY = (weight.y / body.mass) * (h * h);
    let x = xy[2 * from];
    let y = xy[2 * from + 1];
    let angle = rest[4 * from + 2];
    let dx = x - prevX;
    let dy = y - prevY;
    let turn = angle - prevAngle;
    for (let step = from + 1; step <= to; step++) {
      const nextX = x + (dx * drag + fallX);
      const nextY = y + (dy * drag + fallY);
      const nextAngle = angle + turn * drag;
      dx = nextX - x;
      dy = nextY - y;
      turn = nextAngle - angle;
      xy[2 * step] = x = nextX;
      xy[2 * step + 1] = y = nextY;
      rest[4 * step] = dx * steadyRate;
      rest[4 * step + 1] = dy * steadyRate;
      rest[4 * step + 2] = angle = nextAngle;
      rest[4 * step + 3] = turn * steadyRate;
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
    sleepSpeed: sleep ? Math.sqrt(sleep._motionSleepThreshold) : 0,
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
