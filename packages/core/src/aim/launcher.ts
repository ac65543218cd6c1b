import type { Binding } from "../binding/binding.js";
import { accelerationOf } from "../flight/stepper.js";
import { toState } from "../flight/track.js";
import { Weights } from "../flight/weights.js";
import { givenFields, type Launched, POSE_KEYS, readLaunch } from "../input/launch.js";
import { type Keys, optional, readChoice, readLimit, readPositive } from "../input/read.js";
import { MAX_STEPS, toSteps } from "../input/span.js";
import { distance, plus, type Vec, withLength, ZERO } from "../math/vector.js";
import { readConditions, type Stop } from "../predict/conditions.js";
import { Forecast } from "../predict/forecast.js";
import { WORLD_KEYS } from "../predict/options.js";
import { PathBuffer } from "../predict/path.js";
import { speedOf } from "./arcs/arc.js";
import { Ballistics } from "./arcs/ballistics.js";
import { Effort, GaveUp, ifAffordable, workOf } from "./effort.js";
import { Moment } from "./moment.js";
import { launchOffBy, type Neighbour } from "./neighbours.js";
import type { ShotOptions } from "./options.js";
import { type Refusal, refuse } from "./refuse.js";
import type { By, Closest, Miss, Shot } from "./shot.js";
import { noteStalls } from "./stalls.js";
import { approve, checksOf, draft, type Flown, isGames } from "./vouch.js";

export const SHOT_KEYS: Keys<ShotOptions<unknown>> = {
  by: true,
  delay: true,
  maxSpeed: true,
  tolerance: true,
  ...POSE_KEYS,
  ...WORLD_KEYS,
};

const KINDS: By[] = ["velocity", "impulse", "force"];

/** The steps of the flight that measures what rules do. They are too few for a body to fall asleep in. */
const PROBE_STEPS = 8;

/** Two measurements within this share of each other are one acceleration, and the rest is rounding. */
export const STEADY_WITHIN = 1e-3;

/** One body about to be aimed: turns launch velocities into launches, and flies them. */
export class Launcher<B> extends Ballistics {
  /** Predicts in the live world, or through everything if `collide` is false. */
  readonly world: Forecast<B>;
  readonly moment: Moment<B>;
  readonly pose: Launched;
  readonly effort: Effort;
  readonly tolerance: number | undefined;
  readonly collide: boolean;
  /** True if joints or the game's own code hold the body even in mid-air. */
  readonly constrained: boolean;
  /** False if the closed form is known not to describe its flight, rules apart. */
  readonly affine: boolean;
  /** True if a rule may act on the body. What the game does by hand to other bodies does not count. */
  readonly ruled: boolean;
  /** True if the game may let the body pass through something solid. */
  readonly mayPass: boolean;
  /** How the game's own code may allow a shot that was not found, if it may. */
  loophole: string | undefined = undefined;
  /** Why something that has stopped a flight may let the real body through, if it may. */
  softWall: string | undefined = undefined;
  /** Flight through everything, under all that acts on the body there. */
  private readonly open: Forecast<B>;
  private readonly by: By;

  constructor(
    binding: Binding<B>,
    value: unknown,
    private readonly options: ShotOptions<B, unknown>,
    barrel: number,
    /** One for flights in the world and one for all others. Each flight overwrites the last of its kind. */
    readonly paths: PathBuffer<B>[],
  ) {
    const pose = givenFields(readLaunch(options));
    const body = binding.body("body", value, pose);
    const conditions = readConditions(binding, options, body, true);
    const world = new Forecast(binding, body, conditions);
    const moment = new Moment(world);
    const stepper = binding.stepper(body, moment.asIfNow(pose));
    const { externalForce, collide, contactRule } = conditions;
    const varying = typeof externalForce === "function";
    const force = varying
      ? externalForce(toState(stepper.start, 0, binding.seconds(), stepper.centre))
      : externalForce;
    super(stepper, accelerationOf(stepper, force), readLimit("maxSpeed", options.maxSpeed), barrel);
    this.world = world;
    this.moment = moment;
    this.pose = pose;
    this.effort = new Effort(conditions.deadline);
    this.by = readChoice("by", options.by ?? "velocity", KINDS);
    this.tolerance = optional(readPositive, "tolerance", options.tolerance);
    this.collide = collide;
    this.constrained = stepper.constrained;
    this.affine = !stepper.constrained && !varying && stepper.irregularSteps < Infinity;

    const { rules } = conditions;
    this.ruled = rules.length > 0 || world.steered;
    this.mayPass = !!contactRule || rules.some((rule) => rule.onContact);
    // Another body's rule may act on this one from afar, as a planet's does.
    const fromAfar = rules.some((rule) => rule.beforeStep && !rule.covers(body, true));
    const own = rules.filter((rule) => rule.beforeStep);
    const alone = {
      ...conditions,
      collide: false,
      rules: own,
      delay: own.length || world.steered ? conditions.delay : 0,
    };
    this.open = fromAfar
      ? world.alongside(body, { collide: false })
      : new Forecast(binding, body, alone, world, true);
    if (stepper.doubt?.barsShots) this.loophole = stepper.doubt.message;
    else if (world.steered || rules.some((rule) => rule.beforeStep || collide))
      this.loophole = "A rule may allow a shot that was not found.";
  }

  /** How far the body's shapes reach from its centre of mass. 0 if the adapter knows no shapes. */
  get radius(): number {
    return this.world.binding.adapter.copy ? this.world.radius : 0;
  }

  /** A number of seconds as whole steps. */
  toSteps(seconds: number): number {
    return Math.min(Math.ceil(toSteps(seconds, this.stepper.scheme.timestep)), MAX_STEPS);
  }

  /** How far a body of some speed goes in a step. */
  stride(speed: number): number {
    return speed * Math.abs(this.stepper.scheme.c);
  }

  /** How near a neighbour of a launch has to pass. */
  reach(velocity: Vec): number {
    return this.tolerance ?? (this.radius || this.stride(speedOf(velocity)));
  }

  /** Takes up the acceleration that rules give the body, if it seems constant, as in a wind. */
  allowForRules(): void {
    if (!this.world.ruledEachStep || !this.affine) return;
    const { scheme, pendingAcceleration: pending } = this.stepper;
    const { track } = this.free(ZERO, PROBE_STEPS);
    const [early, late] = [PROBE_STEPS / 2, PROBE_STEPS].map((step) => {
      const { speedByConstant, speedByPending } = new Weights().set(scheme, step);
      const { vx: x, vy: y } = track.get(step);
      return plus(ZERO, plus({ x, y }, pending, -speedByPending), 1 / speedByConstant);
    });
    if (distance(early, late) <= STEADY_WITHIN * speedOf(late)) this.acceleration = late;
  }

  /** Flies a launch velocity through everything. */
  free(velocity: Vec, steps: number): PathBuffer<B> {
    return this.run(this.open, this.paths[1], this.moment.asIfNow(this.launchOf(velocity)), steps);
  }

  /** Where that has the body at step `n`. If the call cannot afford the flight, the closed form says. */
  endOf(velocity: Vec, n: number): Vec {
    return ifAffordable(() => this.free(velocity, n).track.get(n)) ?? this.at(velocity, n);
  }

  /** Flies a launch velocity, or a neighbour of it, in the world. */
  fly(velocity: Vec, steps: number, stop?: Stop<B>, neighbour?: Neighbour, world = this.world) {
    const [launch, timestep] = [this.launchOf(velocity), neighbour?.timestep];
    const forecast = timestep ? world.alongside(world.body, { timestep }) : world;
    const flown = neighbour ? launchOffBy(launch, neighbour) : launch;
    return this.run(forecast, this.paths[0], flown, steps * this.stretch(neighbour), stop);
  }

  /** How many of a neighbour's steps last as long as one of the predictor's. */
  stretch(neighbour?: Neighbour): number {
    return neighbour?.timestep ? this.world.binding.timestep() / neighbour.timestep : 1;
  }

  /** Fills a path and counts the work. A path is never given back cut short. */
  run(forecast: Forecast<B>, path: PathBuffer<B>, launch?: Launched, steps = 0, stop?: Stop<B>) {
    const before = forecast.work;
    if (this.effort.isSpent()) throw new GaveUp();
    this.effort.flights++;
    forecast.run(path, launch, Math.min(Math.ceil(steps), MAX_STEPS), stop);
    this.effort.work += workOf(forecast.work - before, path.steps);
    if (path.endedBy === "budget") throw new GaveUp();
    if (path.hits.length && forecast.body === this.world.body)
      this.softWall ??= path.raised.find(isGames)?.reason.message;
    return path;
  }

  draft(velocity: Vec, flown: Flown<B>): Closest<B> {
    return draft(this.launchOf(velocity), flown, this.stepper.scheme.timestep, this.options);
  }

  /** The Shot of a launch that has arrived, if the neighbours that it may turn into do so too. */
  vouch(shot: Closest<B>, arrives: (neighbour: Neighbour) => boolean): Shot<B> | Refusal<B> {
    const checks = checksOf(this.world.binding, shot, this.stepper.precision);
    const passes = !checks || (checks.neighbours.length > 0 && checks.neighbours.every(arrives));
    return passes ? approve(shot) : checks.otherwise;
  }

  /** The velocity that a launch leaves the body with. */
  velocityOf({ velocity, impulse, force }: Launched): Vec | undefined {
    const { start, inverseMass, scheme } = this.stepper;
    const push = impulse ?? (force && plus(ZERO, force, scheme.b / scheme.a));
    if (!push) return velocity;
    return { x: start.vx + push.x * inverseMass.x, y: start.vy + push.y * inverseMass.y };
  }

  /** The launch that leaves the body with this velocity. On a locked axis it can do nothing. */
  private launchOf({ x, y }: Vec): Launched {
    const { start, inverseMass, scheme } = this.stepper;
    const launch = { ...this.pose };
    if (this.barrel) launch.from = plus(start, withLength({ x, y }, this.barrel));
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

/** Each predictor's paths for scratch work. */
const sparePaths = new WeakMap<object, unknown>();

/** Lends a launcher for one call of `aim`, `jump` or `putt`. An `earlier` call's is brought up to date and used again. */
export function withLauncher<B>(
  binding: Binding<B>,
  body: unknown,
  target: unknown,
  options: ShotOptions<B, unknown>,
  barrel: number,
  use: (launcher: Launcher<B>) => Shot<B> | Refusal<B>,
  earlier?: Launcher<B>,
): Shot<B> | Miss<B> {
  const spare = sparePaths.get(binding) as PathBuffer<B>[] | undefined;
  const paths = spare?.splice(0) ?? [];
  // A user's callback may aim too, so the paths are out of reach while they are in use.
  while (paths.length < 2) paths.push(new PathBuffer());
  try {
    const fresh = new Launcher(binding, body, options, barrel, paths);
    const launcher = earlier ? Object.assign(earlier, fresh) : fresh;
    let answer = ifAffordable(() => use(launcher)) ?? launcher.effort.spent();
    if (launcher.effort.deadline.limited) answer = noteStalls(launcher, options, target, answer);
    return "reason" in answer
      ? refuse<B>(
          answer,
          launcher.loophole ?? (answer.reason === "blocked" ? launcher.softWall : undefined),
        )
      : answer;
  } finally {
    sparePaths.set(binding, paths);
  }
}
