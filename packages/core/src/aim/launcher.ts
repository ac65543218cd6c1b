import { accelerationOf, type Stepper, upOf } from "../flight/stepper.js";
import { toState } from "../flight/track.js";
import { Weights } from "../flight/weights.js";
import type { Handle } from "../handle/handle.js";
import { brief } from "../input/error.js";
import { givenFields, type Launched, POSE_KEYS, readLaunch } from "../input/launch.js";
import { type Keys, optional, readChoice, readLimit, readPositive } from "../input/read.js";
import { clamp, norm, type Vec, ZERO } from "../math/vector.js";
import { readConditions, type Stop } from "../predict/conditions.js";
import { Forecast } from "../predict/forecast.js";
import { WORLD_KEYS } from "../predict/options.js";
import { type Hit, PathBuffer } from "../predict/path.js";
import type { ShotOptions } from "./options.js";
import { type By, type Miss, missed, type Shot, withGameRules } from "./shot.js";
import { Arc } from "./solve/arc.js";
import { Surroundings } from "./surroundings.js";

export const SHOT_KEYS: Keys<ShotOptions<unknown>> = {
  by: true,
  maxSpeed: true,
  tolerance: true,
  ...POSE_KEYS,
  ...WORLD_KEYS,
};

const weights = new Weights();

const KINDS: By[] = ["velocity", "impulse", "force"];

/** The least and the most that rounding may leave of a miss, as shares of the problem's size. */
const LEAST_NOISE = 2e-11;
const MOST_NOISE = 5e-5;

/** A limit is still kept by a value that passes it by this share, which is rounding. */
export const LIMIT_SLACK = 1e-9;

/** One body about to be aimed: turns launch velocities into launches, and tries them out. */
export class Launcher<B> {
  readonly body: B;
  /** The body in its launch pose, with the velocity that it has now. */
  readonly stepper: Stepper;
  readonly up: Vec | undefined;
  /** Its acceleration at the start, wind included. */
  readonly acceleration: Vec;
  readonly maxSpeed: number;
  /** The fastest launch that the engine leaves alone. */
  readonly cap: number;
  readonly tolerance: number | undefined;
  /** False if the body flies through everything. */
  readonly collides: boolean;
  /** False if the closed form does not describe its flight through open air. */
  readonly affine: boolean;
  /** Predicts in the live world, or through everything if `collide` is false. */
  private readonly world: Forecast<B>;
  private readonly open: Forecast<B>;
  private readonly pose: Launched | undefined;
  private readonly by: By;

  constructor(
    handle: Handle<B>,
    value: unknown,
    private readonly options: ShotOptions<B, unknown>,
    /** Holds the last flight. */
    readonly path: PathBuffer<B>,
  ) {
    this.pose = readLaunch(options);
    this.by = readChoice("by", options.by ?? "velocity", KINDS);
    this.maxSpeed = readLimit("maxSpeed", options.maxSpeed);
    this.tolerance = optional(readPositive, "tolerance", options.tolerance);
    this.body = handle.body("body", value, this.pose ?? {});
    const timestep = handle.seconds();
    const conditions = readConditions(handle, options);
    const { externalForce } = conditions;
    const stepper = handle.stepper(this.body, this.pose ?? {});
    this.stepper = stepper;
    this.up = upOf(stepper);
    this.cap = stepper.scheme.maxSpeed / Math.abs(stepper.scheme.a);
    this.acceleration = accelerationOf(
      stepper,
      typeof externalForce === "function"
        ? externalForce(toState(stepper.start, 0, timestep, stepper.centre))
        : externalForce,
    );
    this.world = new Forecast(handle, this.body, conditions);
    this.open = this.world.inOpenAir();
    this.collides = conditions.collide;
    this.affine =
      !stepper.constrained && !this.world.steered && typeof externalForce !== "function";
  }

  /** How far the body's shapes reach from its centre of mass. */
  get radius(): number {
    return this.world.radius;
  }

  /** The body steps that its flights in the world have taken so far. */
  get work(): number {
    return this.world.work;
  }

  surroundings(): Surroundings<B> {
    return new Surroundings(this.world);
  }

  /** A forecast of what another body does if this one leaves it alone. */
  forecastOf(other: B): Forecast<B> {
    return this.world.alongside(other, {
      collide: true,
      ignores: (each) => each === this.body,
      externalForce: undefined,
      release: undefined,
      contactRule: undefined,
    });
  }

  /** The first solid contact of a flight. Unlike a hit, it may have begun before the launch. */
  firstContact(velocity: Vec, steps: number): Hit<B> | undefined {
    const { world } = this;
    let found: Hit<B> | undefined;
    const watching = world.alongside(this.body, {
      contactRule(contact) {
        const answer = world.conditions.contactRule?.(contact);
        const { first: _first, passing: _passing, ...touch } = contact;
        if (answer !== "pass")
          found ??= { ...touch, sensor: false, solid: true, impulse: 0, approachSpeed: 0 };
        return answer;
      },
    });
    watching.run(this.path, this.launch(velocity), Math.ceil(steps));
    return found;
  }

  /** By the closed form, the launch velocity that is at `point` at step `n`. */
  toward(point: Vec, n: number, arc = new Arc()): Arc {
    const { acceleration } = this;
    const { start, pendingAcceleration, scheme } = this.stepper;
    const w = weights.set(scheme, n);
    const gain = w.moveByVelocity;
    arc.n = n;
    arc.point = point;
    arc.gain = gain;
    arc.x =
      (point.x -
        start.x -
        w.moveByConstant * acceleration.x -
        w.moveByPending * pendingAcceleration.x) /
      gain;
    arc.y =
      (point.y -
        start.y -
        w.moveByConstant * acceleration.y -
        w.moveByPending * pendingAcceleration.y) /
      gain;
    arc.endX =
      w.speedByVelocity * arc.x +
      w.speedByConstant * acceleration.x +
      w.speedByPending * pendingAcceleration.x;
    arc.endY =
      w.speedByVelocity * arc.y +
      w.speedByConstant * acceleration.y +
      w.speedByPending * pendingAcceleration.y;
    return arc;
  }

  /** Flies a launch velocity through everything. */
  free(velocity: Vec, steps: number): PathBuffer<B> {
    this.open.run(this.path, this.launch(velocity), Math.ceil(steps));
    return this.path;
  }

  /** Flies a launch velocity in the world. */
  real(velocity: Vec, steps: number, stop?: Stop<B>): PathBuffer<B> {
    this.world.run(this.path, this.launch(velocity), Math.ceil(steps), stop);

    return this.path;
  }

  /** What the body would touch if it were put at a point. */
  hitsAt(from: Vec): Hit<B>[] {
    this.world.run(this.path, { ...this.pose, from, velocity: ZERO }, 1);
    return this.path.hits;
  }

  shot(velocity: Vec, steps: number, miss: number, hit?: Hit<B>): Shot<B> {
    const shot = this.launch(velocity, { ok: true } as Shot<B>);
    shot.steps = steps;
    shot.time = steps * this.stepper.scheme.timestep;
    shot.miss = miss;
    shot.exact = this.path.exactSteps >= Math.min(steps, this.path.steps);
    if (hit) shot.hit = hit;
    return withGameRules(shot, this.options);
  }

  /** The miss that rounding alone can leave in a flight of `n` steps to `point`. */
  noise(velocity: Vec, point: Vec, n: number): number {
    const { start, scheme, precision } = this.stepper;
    const travel = Math.abs(scheme.c / scheme.timestep) * norm(velocity.x, velocity.y);
    const size = norm(start.x, start.y) + norm(point.x, point.y) + travel;
    return size * clamp(2 * precision * n * (1 + n / 100), LEAST_NOISE, MOST_NOISE);
  }

  /** The Miss for a launch that needs too much speed, if this one does. */
  tooFast(speed: number, closest?: Shot<B>): Miss<B> | undefined {
    const needs = `The shot needs a speed of ${brief(speed)}`;
    if (speed > this.maxSpeed * (1 + LIMIT_SLACK)) {
      return missed("out-of-range", `${needs}, and maxSpeed is ${this.maxSpeed}.`, closest);
    }
    return speed > this.cap ? this.capped(needs, closest) : undefined;
  }

  capped(needs: string, closest?: Shot<B>): Miss<B> {
    const cap = brief(this.stepper.scheme.maxSpeed);
    const message = `${needs}, but the engine caps speed at ${cap}. Work in metres, not pixels, or raise the cap.`;
    return missed("speed-cap", message, closest);
  }

  /** The launch that leaves the body with this velocity. On a locked axis it can do nothing. */
  private launch<L extends Launched>({ x, y }: Vec, launch = {} as L): L {
    if (this.pose) Object.assign(launch, givenFields(this.pose));
    const { start, inverseMass, scheme } = this.stepper;
    const scale = this.by === "force" ? scheme.a / scheme.b : 1;
    launch[this.by] =
      this.by === "velocity"
        ? { x, y }
        : {
            x: inverseMass.x ? ((x - start.vx) * scale) / inverseMass.x : 0,
            y: inverseMass.y ? ((y - start.vy) * scale) / inverseMass.y : 0,
          };
    return launch;
  }
}

/** Each handle's path for scratch work. */
const sparePaths = new WeakMap<object, unknown>();

/** Lends a launcher for one call of `aim`, `jump` or `putt`. */
export function withLauncher<B, T>(
  handle: Handle<B>,
  body: unknown,
  options: ShotOptions<B, unknown>,
  use: (launcher: Launcher<B>) => T,
): T {
  const spare = sparePaths.get(handle) as PathBuffer<B> | undefined;
  // A user's callback may aim too, so the path is out of reach while it is in use.
  sparePaths.delete(handle);
  const path = spare ?? new PathBuffer<B>();
  const result = use(new Launcher(handle, body, options, path));
  sparePaths.set(handle, path);
  return result;
}

/** The part of a launcher that does not depend on the engine's body type. */
export type Ballistics = Pick<
  Launcher<never>,
  "stepper" | "acceleration" | "up" | "maxSpeed" | "cap" | "toward"
>;
