import type { Scheme, Vec } from "truearc";
import { type ForceAtStep, type Kinematics, type Stepper, type Track, ZERO } from "truearc/adapter";
import { type Body, isDynamic, RADIANS, slowness, type World } from "../engine/internals.js";
import { degreesOf, movedCentre, type Placement, placementOf } from "../engine/sprite.js";
import { Spinner } from "./spinner.js";

/** Damping stops a body that is slower than this, in px/s. */
const DAMPED_STOP = 0.001;

/** Linear drag stops an axis only where it would overshoot 0 by more than this, in px/s. */
const DRAG_OVERSHOOT = 0.01;

/** Phaser's own limit on each axis, in px/s. Games that keep it do not mean to reach it. */
const DEFAULT_MAX_VELOCITY = 10_000;

/** What a step does to the velocity on one axis, in this order. At most one of the middle three acts. */
class Axis {
  readonly fall: number;
  readonly thrust: number;
  readonly damps: boolean;
  readonly keep: number;
  readonly loss: number;
  readonly max: number;

  constructor(body: Body, axis: "x" | "y", gravity: Vec, h: number) {
    const drag = body.moves && body.allowDrag && !body.acceleration[axis] ? body.drag[axis] : 0;
    this.fall = gravity[axis] * h;
    this.thrust = body.acceleration[axis] * h;
    this.damps = !!drag && body.useDamping;
    this.keep = this.damps ? drag ** h : 1;
    this.loss = body.useDamping ? 0 : drag * h;
    this.max = body.maxVelocity[axis];
  }

  cap(speed: number): number {
    return Math.max(-this.max, Math.min(this.max, speed));
  }

  /** `across` is the other axis's velocity as it stands. */
  slow(speed: number, across: number): number {
    const { loss } = this;
    if (this.damps) {
      const kept = speed * this.keep;
      return Math.abs(kept) < DAMPED_STOP && Math.sqrt(kept * kept + across * across) < DAMPED_STOP
        ? 0
        : kept;
    }
    if (!loss) return speed + this.thrust;
    if (speed - loss > -DRAG_OVERSHOOT) return speed - loss;
    return speed + loss < DRAG_OVERSHOOT ? speed + loss : 0;
  }
}

/** Flies a body with Phaser's arithmetic, at one step to a frame. It goes through the bounds as through all else. */
export class ArcadeStepper implements Stepper {
  readonly start: Kinematics;
  readonly scheme: Scheme;
  readonly spinScheme: Scheme;
  readonly gravity: Vec;
  readonly pendingAcceleration = ZERO;
  readonly pendingSpinAcceleration = 0;
  readonly inverseMass: Vec;
  readonly sleepSpeed: number;
  readonly sleepSteps = 1;
  readonly irregularSteps: number;
  readonly wrapsAngle = true;
  readonly precision = Number.EPSILON;
  private readonly x: Axis;
  private readonly y: Axis;
  private readonly placed: Placement;
  private readonly spinner: Spinner;
  private readonly hasSprite: boolean;
  private readonly moves: boolean;
  private readonly mass: number;
  private readonly maxSpeed: number;

  constructor(
    world: World,
    body: Body,
    velocity: Vec,
    private readonly h: number,
    readonly constrained: boolean,
  ) {
    const { moves } = body;
    const falls = body.allowGravity && moves;
    const gravity = falls
      ? { x: world.gravity.x + body.gravity.x, y: world.gravity.y + body.gravity.y }
      : ZERO;
    const x = new Axis(body, "x", gravity, h);
    const y = new Axis(body, "y", gravity, h);
    this.x = x;
    this.y = y;
    this.gravity = gravity;
    this.placed = { ...placementOf(body) };
    this.spinner = new Spinner(body, h);
    this.hasSprite = !!body.gameObject;
    this.moves = moves;
    this.mass = isDynamic(body) ? body.mass : Infinity;
    this.inverseMass = { x: 1 / this.mass, y: 1 / this.mass };
    this.maxSpeed = body.maxSpeed > -1 ? body.maxSpeed : Infinity;
    const { x: startX, y: startY } = movedCentre(body, body.position) ?? body.center;
    const [angle, spin] = [degreesOf(body) * RADIANS, body.angularVelocity];
    this.start = { x: startX, y: startY, vx: velocity.x, vy: velocity.y, angle, spin };

    const capped = Math.min(x.max, y.max) < DEFAULT_MAX_VELOCITY;
    const bent = capped || this.maxSpeed < Infinity || x.loss || y.loss || x.thrust || y.thrust;
    const affine = !bent && x.keep === y.keep;
    // Where the axes differ, the scheme is a first guess, and the axis that falls matters most.
    const a = gravity.y ? y.keep : Math.min(x.keep, y.keep);
    const b = a * h;
    const c = moves ? b : 0;
    const cap = capped ? Math.hypot(x.max, y.max) : Math.min(x.max, y.max);
    const timestep = h * slowness(world);
    this.scheme = { timestep, a, b, c, d: c * h, maxSpeed: Math.min(this.maxSpeed, cap) };
    this.spinScheme = this.spinner.scheme(timestep);
    this.sleepSpeed = x.damps || y.damps ? DAMPED_STOP : 0;
    this.irregularSteps = affine ? this.spinner.irregularSteps : Infinity;
  }

  run(track: Track, from: number, to: number, forceAt?: ForceAtStep): number {
    const { xy, rest } = track;
    const { x: alongX, y: alongY, maxSpeed, hasSprite, moves, mass, h } = this;
    const { shiftX, shiftY, halfWidth, halfHeight } = this.placed;
    let { x, y } = this.placed;
    let { vx, vy } = this.start;
    const settled = this.spinner.run(rest, from, to);
    const angle = rest[4 * settled + 2];
    const spin = rest[4 * settled + 3];

    for (let step = from + 1; step <= to; step++) {
      if (forceAt) {
        const force = forceAt(step - 1);
        vx += (force.x / mass) * h;
        vy += (force.y / mass) * h;
      }
      let left = x + shiftX;
      let top = y + shiftY;
      if (moves) {
        vy += alongY.fall;
        const slowedX = alongX.slow(vx + alongX.fall, vy);
        vy = alongY.cap(alongY.slow(vy, slowedX));
        vx = alongX.cap(slowedX);
        const speed = maxSpeed < Infinity ? Math.sqrt(vx * vx + vy * vy) : 0;
        if (speed > maxSpeed) {
          vx = vx * (1 / speed) * maxSpeed;
          vy = vy * (1 / speed) * maxSpeed;
        }
        const movedLeft = left + vx * h;
        const movedTop = top + vy * h;
        x = hasSprite ? x + (movedLeft - left) : movedLeft;
        y = hasSprite ? y + (movedTop - top) : movedTop;
        left = movedLeft;
        top = movedTop;
      }
      xy[2 * step] = left + halfWidth;
      xy[2 * step + 1] = top + halfHeight;
      rest[4 * step] = vx;
      rest[4 * step + 1] = vy;
      if (step <= settled) continue;
      rest[4 * step + 2] = angle;
      rest[4 * step + 3] = spin;
    }
    return to;
  }
}
