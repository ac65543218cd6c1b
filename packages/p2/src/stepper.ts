import { p2Scheme } from "truearc";
import type { Push, Stepper, Track } from "truearc/adapter";
import { controls } from "./controls.js";
import {
  AWAKE,
  BODY_SLEEPING,
  type Body,
  DYNAMIC,
  NO_SLEEPING,
  SLEEPING,
  SLEEPY,
  STATIC,
  toVec,
  type World,
} from "./internals.js";

const FLOAT32_EPSILON = 2 ** -23;

const round = (value: number, single: boolean) => (single ? Math.fround(value) : value);

/**
 * Repeats `World.internalStep` for one body that touches nothing, with each of p2's roundings. `body`
 * is `source` after its launch.
 */
export function p2Stepper(
  world: World,
  source: Body,
  body: Body,
  h: number,
  tied: boolean,
): Stepper {
  const { type, invMass, invInertia, fixedRotation } = body;
  const { angularForce: firstTorque, sleepState: firstSleepState, idleTime: firstIdleTime } = body;
  const { x: forceX, y: forceY } = toVec(body.force);
  const { x: freeX, y: freeY } = toVec(body.massMultiplier);
  const dynamic = type === DYNAMIC;
  const damped = dynamic && world.applyDamping;
  // p2 0.7, which has no `unionFind`, integrates static bodies too.
  const moves = type !== STATIC || !world.unionFind;

  // p2's scratch vectors are of the same type as this one, which no game replaces.
  const single = source.vlambda instanceof Float32Array;
  const singlePosition = body.position instanceof Float32Array;
  const singleVelocity = body.velocity instanceof Float32Array;
  const singleForce = body.force instanceof Float32Array;
  const heft = dynamic && world.applyGravity ? body.mass * body.gravityScale : 0;
  const weightX = round(world.gravity[0] * heft, single);
  const weightY = round(world.gravity[1] * heft, single);

  // Islands are only worked out while something in the world has a contact or a constraint, so
  // whether one sleeps is not sure.
  const byIsland = world.sleepMode !== BODY_SLEEPING;
  const inIsland =
    dynamic &&
    ((source.islandId ?? -1) >= 0 ||
      world.narrowphase.contactEquations.length + world.constraints.length > 0);
  const sleeps =
    source.allowSleep &&
    type !== STATIC &&
    (!byIsland || (world.sleepMode !== NO_SLEEPING && world.islandSplit));
  const sleepSpeed = sleeps ? source.sleepSpeedLimit : 0;
  const idleLimit = source.sleepTimeLimit;

  const start = controls.read(body);
  const scheme = p2Scheme(h, damped ? source.damping : 0);
  const spinScheme = p2Scheme(h, damped ? source.angularDamping : 0);
  if (fixedRotation) spinScheme.b = spinScheme.c = spinScheme.d = 0;
  const keep = scheme.a;
  const keepSpin = spinScheme.a;
  const perForce = h * invMass;

  function run(track: Track, from: number, to: number, push?: Push): number {
    const slow = sleepSpeed ** 2;
    let { x, y, vx, vy, angle, spin } = start;
    let fx = forceX;
    let fy = forceY;
    let torque = firstTorque;
    let sleepState = firstSleepState;
    let idleTime = firstIdleTime;
    const plain = moves && !push && !slow && single && singlePosition && singleVelocity;
    let exact = to;

    for (let step = from; step < to; step++) {
      if (push) {
        const force = push(step);
        fx = round(fx + force.x, singleForce);
        fy = round(fy + force.y, singleForce);
      }
      if (sleepState !== SLEEPING) {
        fx = round(fx + weightX, singleForce);
        fy = round(fy + weightY, singleForce);
      }
      if (moves) {
        vx = round(
          round(fx * perForce, single) * freeX + round(vx * keep, singleVelocity),
          singleVelocity,
        );
        vy = round(
          round(fy * perForce, single) * freeY + round(vy * keep, singleVelocity),
          singleVelocity,
        );
        x = round(x + round(vx * h, single), singlePosition);
        y = round(y + round(vy * h, single), singlePosition);
        spin *= keepSpin;
        if (!fixedRotation) {
          spin += torque * invInertia * h;
          angle += spin * h;
        }
      }
      fx = fy = torque = 0;
      if (slow) {
        const idle = vx * vx + vy * vy + spin ** 2 < slow;
        idleTime = idle ? idleTime + h : 0;
        sleepState = idle ? SLEEPY : AWAKE;
        if (idleTime > idleLimit) {
          if (byIsland) exact = Math.min(exact, step);
          if (!byIsland || inIsland) {
            sleepState = SLEEPING;
            vx = vy = spin = 0;
          }
        }
      }
      track.set(step + 1, x, y, vx, vy, angle, spin);
      if (plain && sleepState !== SLEEPING) return cruise(track, step + 1, to);
    }
    return exact;
  }

  /** The rest of a Float32 flight on which only gravity and damping act, with no choices to make. */
  function cruise({ xy, rest }: Track, from: number, to: number): number {
    const { fround } = Math;
    const turnPerSpin = fixedRotation ? 0 : h;
    const fallX = fround(weightX * perForce) * freeX;
    const fallY = fround(weightY * perForce) * freeY;
    let x = xy[2 * from];
    let y = xy[2 * from + 1];
    let vx = rest[4 * from];
    let vy = rest[4 * from + 1];
    let angle = rest[4 * from + 2];
    let spin = rest[4 * from + 3];
    for (let step = from + 1; step <= to; step++) {
      rest[4 * step] = vx = fround(fallX + fround(vx * keep));
      rest[4 * step + 1] = vy = fround(fallY + fround(vy * keep));
      rest[4 * step + 3] = spin *= keepSpin;
      rest[4 * step + 2] = angle += spin * turnPerSpin;
      xy[2 * step] = x = fround(x + fround(vx * h));
      xy[2 * step + 1] = y = fround(y + fround(vy * h));
    }
    return to;
  }

  const inverseMass = { x: invMass * freeX, y: invMass * freeY };
  return {
    start,
    scheme,
    spinScheme,
    gravity: { x: weightX * inverseMass.x, y: weightY * inverseMass.y },
    kick: { x: forceX * inverseMass.x, y: forceY * inverseMass.y },
    spinKick: firstTorque * invInertia,
    inverseMass,
    sleepSpeed,
    sleepSteps: (idleLimit - firstIdleTime) / h,
    irregularSteps: moves && firstSleepState !== SLEEPING ? 0 : Infinity,
    precision: single ? FLOAT32_EPSILON : Number.EPSILON,
    tied,
    run,
  };
}
