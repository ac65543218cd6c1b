import { matterScheme, type Scheme, type Vec } from "truearc";
import {
  type Kinematics,
  MATTER_BASE_DELTA,
  type Push,
  type Stepper,
  type Track,
} from "truearc/adapter";
import { hasLeftovers, read, weightOf } from "./controls.js";
import type { Body, Host, SleepRules } from "./internals.js";
import { dozes } from "./sleep.js";

/** What a step keeps of a leftover constraint impulse (twice over) and position impulse. */
const CONSTRAINT_WARMING = 0.4;
const POSITION_WARMING = 0.8;

/** After this many steps a leftover impulse is under 1e-24 of what it was. */
const LEFTOVER_STEPS = 256;

/** The sleep counter trails the speed by up to this many steps. */
const MOTION_LAG = 30;

/** Repeats `Engine.update` for one body that touches nothing. */
export class MatterStepper implements Stepper {
  readonly start: Kinematics;
  readonly scheme: Scheme;
  readonly spinScheme: Scheme;
  readonly gravity: Vec;
  readonly kick: Vec;
  readonly spinKick: number;
  readonly inverseMass: Vec;
  readonly sleepSpeed: number;
  readonly sleepSteps: number;
  readonly irregularSteps: number;
  readonly precision = Number.EPSILON;
  readonly timeScale: number;
  private readonly weight: Vec;
  private readonly sleep?: SleepRules;
  private readonly corrects: boolean;
  private readonly leftovers: boolean;

  /** `body` is a stand-in that this stepper owns. `scaledDelta` is `delta` times the engine's time scale. */
  constructor(
    host: Host,
    private readonly body: Body,
    delta: number,
    private readonly scaledDelta: number,
    readonly tied: boolean,
  ) {
    const { force, isStatic } = body;
    const inverse = isStatic ? 0 : 1 / body.mass;
    this.start = read(body);
    this.timeScale = host.engine.timing.timeScale * body.timeScale;
    this.scheme = this.spinScheme = matterScheme(delta, body.frictionAir, this.timeScale);
    this.weight = isStatic ? { x: 0, y: 0 } : weightOf(host, body);
    this.gravity = { x: this.weight.x * inverse, y: this.weight.y * inverse };
    this.kick = { x: force.x * inverse, y: force.y * inverse };
    this.spinKick = body.torque / body.inertia;
    this.inverseMass = { x: inverse, y: inverse };
    this.sleep = host.engine.enableSleeping ? host.sleep : undefined;
    this.sleepSpeed = this.sleep ? Math.sqrt(this.sleep._motionSleepThreshold) : 0;
    this.sleepSteps =
      (body.sleepThreshold * MATTER_BASE_DELTA) / scaledDelta - body.sleepCounter - MOTION_LAG;
    this.corrects = host.Body._timeCorrection;
    this.leftovers = hasLeftovers(body);
    const stands = isStatic || body.isSleeping || !scaledDelta || !this.corrects;
    this.irregularSteps = stands ? Infinity : this.leftovers ? LEFTOVER_STEPS : 0;
  }

  run(track: Track, from: number, to: number, push?: Push): number {
    const { body, sleep, leftovers, scaledDelta, corrects } = this;
    const { mass, inertia, isStatic } = body;
    const { x: weightX, y: weightY } = this.weight;
    const h = scaledDelta * body.timeScale;
    const hh = h * h;
    const drag = 1 - body.frictionAir * (h / MATTER_BASE_DELTA);
    const moves = !isStatic && scaledDelta > 0;
    const plain = moves && !push && !sleep && !leftovers;
    const drowsiness = {
      motion: body.motion,
      sleepCounter: body.sleepCounter,
      sleepThreshold: body.sleepThreshold,
    };
    let { x, y } = body.position;
    let { x: px, y: py } = body.positionPrev;
    let { x: fx, y: fy } = body.force;
    let { x: shoveX, y: shoveY } = body.positionImpulse;
    let { x: tugX, y: tugY, angle: tugAngle } = body.constraintImpulse;
    let { x: dx, y: dy } = body.velocity;
    let { angle, anglePrev, torque, deltaTime, isSleeping } = body;
    let correction = corrects ? h / deltaTime : 1;
    let rate = MATTER_BASE_DELTA / deltaTime;
    const steadyRate = MATTER_BASE_DELTA / h;

    for (let step = from; step < to; step++) {
      if (push) {
        const force = push(step);
        fx += force.x;
        fy += force.y;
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
        drowsiness.motion = shoveX = shoveY = 0;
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
        if (!isStatic && (tugX || tugY || tugAngle)) {
          x += tugX;
          y += tugY;
          angle += tugAngle;
          tugX *= CONSTRAINT_WARMING;
          tugY *= CONSTRAINT_WARMING;
          tugAngle *= CONSTRAINT_WARMING;
          isSleeping = false;
          drowsiness.sleepCounter = 0;
        }
        if (pass) break;
        x += shoveX;
        y += shoveY;
        px += shoveX;
        py += shoveY;
        const kept = shoveX * dx + shoveY * dy < 0 ? 0 : POSITION_WARMING;
        shoveX *= kept;
        shoveY *= kept;
      }
      fx = fy = torque = 0;
      dx = (x - px) * rate;
      dy = (y - py) * rate;
      track.set(step + 1, x, y, dx, dy, angle, (angle - anglePrev) * rate);
      if (plain && !isSleeping) return this.cruise(track, step + 1, to, px, py, anglePrev);
    }
    return to;
  }

  /** The rest of a flight on which only gravity and drag act: the same sums, less those that add 0. */
  private cruise(
    { xy, rest }: Track,
    from: number,
    to: number,
    prevX: number,
    prevY: number,
    prevAngle: number,
  ): number {
    const { mass, timeScale, frictionAir } = this.body;
    const h = this.scaledDelta * timeScale;
    const drag = 1 - frictionAir * (h / MATTER_BASE_DELTA);
    const rate = MATTER_BASE_DELTA / h;
    const fallX = (this.weight.x / mass) * (h * h);
    const fallY = (this.weight.y / mass) * (h * h);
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
      rest[4 * step] = dx * rate;
      rest[4 * step + 1] = dy * rate;
      rest[4 * step + 2] = angle = nextAngle;
      rest[4 * step + 3] = turn * rate;
    }
    return to;
  }
}
