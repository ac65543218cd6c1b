import type { Binding } from "../binding/binding.js";
import { accelerationOf } from "../flight/stepper.js";
import { toState } from "../flight/track.js";
import { givenFields, type Launched, POSE_KEYS, readLaunch } from "../input/launch.js";
import { type Keys, optional, readChoice, readLimit, readPositive } from "../input/read.js";
import { MAX_STEPS, toSteps } from "../input/span.js";
import { plus, type Vec, withLength, ZERO } from "../math/vector.js";
import { readConditions, type Stop } from "../predict/conditions.js";
import { addDoubt, type Raised, toDoubt } from "../predict/doubts.js";
import { Forecast } from "../predict/forecast.js";
import { WORLD_KEYS } from "../predict/options.js";
import { type Hit, PathBuffer } from "../predict/path.js";
import { Effort, GaveUp } from "./effort.js";
import { Flights, type Fly } from "./flights.js";
import type { ShotOptions } from "./options.js";
import { type By, doubted, doubtsBefore, type Miss, type Shot, withGameRules } from "./shot.js";
import { Ballistics, forceLag } from "./solve/ballistics.js";
import { Surroundings } from "./surroundings.js";

export const SHOT_KEYS: Keys<ShotOptions<unknown>> = {
  by: true,
  maxSpeed: true,
  tolerance: true,
  ...POSE_KEYS,
  ...WORLD_KEYS,
};

const KINDS: By[] = ["velocity", "impulse", "force"];

/** A launch velocity that has been flown, and how it arrived. */
export interface Arrival<B> {
  velocity: Vec;
  n: number;
  miss: number;
  /** The steps of that flight that were exact. */
  exactSteps: number;
  hit?: Hit<B>;
}

/** One body about to be aimed: turns launch velocities into launches, and flies them. */
export class Launcher<B> extends Ballistics {
  readonly body: B;
  readonly tolerance: number | undefined;
  /** False if the body flies through everything. */
  readonly collides: boolean;
  /** True if joints or the game's own code hold the body even in mid-air. */
  readonly constrained: boolean;
  /** False if the closed form is known not to describe its flight, rules apart. */
  readonly affine: boolean;
  /** True if any rule is at work, and if one acts on this body before each step. */
  readonly ruled: boolean;
  readonly ruledEachStep: boolean;
  /** True if the game may let the body pass through something solid. */
  readonly mayPass: boolean;
  readonly effort: Effort<B>;
  private readonly world: Forecast<B>;
  private readonly flights: Flights<B>;
  private readonly pose: Launched | undefined;
  private readonly by: By;
  private bar?: Raised<B>;

  constructor(
    binding: Binding<B>,
    value: unknown,
    private readonly options: ShotOptions<B, unknown>,
    barrel: number,
    path: PathBuffer<B>,
  ) {
    const pose = readLaunch(options);
    const body = binding.body("body", value, pose ?? {});
    const conditions = readConditions(binding, options, body, true);
    const { externalForce, rules } = conditions;
    const stepper = binding.stepper(body, pose ?? {});
    const varying = typeof externalForce === "function";
    const force = varying
      ? externalForce(toState(stepper.start, 0, binding.seconds(), stepper.centre))
      : externalForce;
    super(stepper, accelerationOf(stepper, force), readLimit("maxSpeed", options.maxSpeed), barrel);
    this.body = body;
    this.pose = pose;
    this.by = readChoice("by", options.by ?? "velocity", KINDS);
    if (this.by === "force") this.lag = forceLag(stepper.scheme);
    this.tolerance = optional(readPositive, "tolerance", options.tolerance);
    this.world = new Forecast(binding, body, conditions);
    this.effort = new Effort(conditions.deadline);
    this.effort.flightDoubt = stepper.doubt?.barsShots ? stepper.doubt.message : undefined;
    this.flights = new Flights(this.world, path, this.effort);
    this.collides = conditions.collide;
    this.constrained = stepper.constrained;
    this.affine = !stepper.constrained && !varying && stepper.irregularSteps < Infinity;
    this.ruled = rules.length > 0;
    this.ruledEachStep = this.world.ruledEachStep;
    this.mayPass = !!conditions.contactRule || rules.some((rule) => rule.onContact);
  }

  /** How far the body's shapes reach from its centre of mass. 0 if the adapter knows no shapes. */
  get radius(): number {
    return this.world.binding.adapter.copy ? this.world.radius : 0;
  }

  surroundings(): Surroundings<B> {
    return new Surroundings(this.world);
  }

  /** A number of seconds as whole steps. */
  toSteps(seconds: number): number {
    return Math.min(Math.ceil(toSteps(seconds, this.stepper.scheme.timestep)), MAX_STEPS);
  }

  /** Flies a launch velocity through everything. The next flight overwrites the path. */
  free(velocity: Vec, steps: number): PathBuffer<B> {
    return this.affine && !this.ruled
      ? this.flights.byStepper(this.launch(velocity), steps)
      : this.flights.inOpenAir(this.launch(velocity), steps);
  }

  /** Flies a launch velocity in the world. */
  real(velocity: Vec, steps: number, stop?: Stop<B>, other?: B): PathBuffer<B> {
    return this.flights.inWorld(this.launch(velocity))(steps, stop, other);
  }

  /** The solid contacts of such a flight, with those that began before the launch. */
  contacts(velocity: Vec, steps: number): Hit<B>[] {
    return this.flights.contacts(this.launch(velocity), steps);
  }

  /** Flies the body from another place, to learn what it would touch there. An engine may pair it only as the first step ends. */
  probe(from: Vec, velocity = ZERO, steps = 2): PathBuffer<B> {
    return this.flights.inWorld({ ...this.pose, from, velocity })(steps);
  }

  shot({ velocity, n, miss, exactSteps, hit }: Arrival<B>): Shot<B> {
    const shot = this.launch(velocity, { ok: true } as Shot<B>);
    shot.steps = n;
    shot.time = n * this.stepper.scheme.timestep;
    shot.miss = miss;
    shot.exact = exactSteps >= Math.min(n, hit?.step ?? n);
    shot.doubts = [];
    if (hit) shot.hit = hit;
    return withGameRules(shot, this.options);
  }

  /** The Shot of an arrival, if nothing is in doubt before it and it `holds` under the game's real timesteps too. */
  confirm(arrival: Arrival<B>, holds: (fly: Fly<B>, stretch: number) => boolean, target?: B) {
    const shot = this.shot(arrival);
    const doubts = this.doubtsOf(arrival);
    shot.doubts = doubts.map(toDoubt);
    shot.exact = !doubts.length;
    const bar = doubts.find(({ reason }) => reason === this.bar?.reason && reason.barsShots);
    const cause = bar?.reason.message ?? this.removalBefore(arrival, target);
    if (cause) return doubted(cause, shot);
    return this.flights.underRealTimesteps(shot, () => this.launch(arrival.velocity), holds);
  }

  private doubtsOf({ velocity, n, hit, exactSteps }: Arrival<B>): Raised<B>[] {
    const last = hit?.step ?? Math.ceil(n);
    const doubts: Raised<B>[] = [];
    if (exactSteps < last) {
      const path = this.real(velocity, last);
      for (const doubt of doubtsBefore(path, last, hit)) addDoubt(doubts, doubt);
      const { bar } = path;
      const isTargets = bar?.body !== undefined && bar.body === this.effort.target;
      this.bar = isTargets || bar?.step === hit?.step ? undefined : bar;
    }
    for (const doubt of this.effort.targetDoubts) if (doubt.step < last) addDoubt(doubts, doubt);
    return doubts;
  }

  /** The path of a body that a rule has removed stands still, and may seem to be waiting at the goal. */
  private removalBefore({ velocity, n, hit }: Arrival<B>, target?: B): string | undefined {
    if (!this.ruled) return undefined;
    const arrives = hit?.step ?? n;
    const path = this.real(velocity, arrives, undefined, hit ? undefined : target);
    const gone = [path, ...path.others].find(({ lastTaken }) => lastTaken < arrives);
    return (
      gone &&
      `A rule removes the ${gone === path ? "body" : "target"} after step ${gone.lastTaken}.`
    );
  }

  /** The launch that leaves the body with this velocity. On a locked axis it can do nothing. */
  private launch<L extends Launched>(velocity: Vec, launch = {} as L): L {
    const { x, y } = velocity;
    const { start, inverseMass, scheme } = this.stepper;
    if (this.pose) Object.assign(launch, givenFields(this.pose));
    if (this.barrel) launch.from = plus(start, withLength(velocity, this.barrel));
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

/** Each predictor's path for scratch work. */
const sparePaths = new WeakMap<object, unknown>();

/** Lends a launcher for one call of `aim`, `jump` or `putt`, and keeps its Miss from claiming too much. */
export function withLauncher<B>(
  binding: Binding<B>,
  body: unknown,
  options: ShotOptions<B, unknown>,
  barrel: number,
  use: (launcher: Launcher<B>) => Shot<B> | Miss<B>,
): Shot<B> | Miss<B> {
  const spare = sparePaths.get(binding) as PathBuffer<B> | undefined;
  // A user's callback may aim too, so the path is out of reach while it is in use.
  sparePaths.set(binding, undefined);
  const path = spare ?? new PathBuffer<B>();
  const launcher = new Launcher(binding, body, options, barrel, path);
  try {
    const answer = use(launcher);
    const barred = launcher.effort.flightDoubt;
    if (!answer.ok && answer.reason === "not-found" && barred && !answer.message.includes(barred))
      return { ...answer, message: `${answer.message} ${barred}` };
    if (answer.ok || (answer.reason !== "blocked" && answer.reason !== "out-of-range"))
      return answer;
    const { targetDoubts, flightDoubt } = launcher.effort;
    const cause =
      launcher.ruled && launcher.surroundings().mayDivert()
        ? "A rule may allow a shot that was not found."
        : (targetDoubts.find(({ reason }) => reason.barsShots)?.reason.message ?? flightDoubt);
    return cause
      ? { ...answer, reason: "not-found", message: `${answer.message} ${cause}` }
      : answer;
  } catch (error) {
    if (error instanceof GaveUp) return launcher.effort.answer();
    throw error;
  } finally {
    sparePaths.set(binding, path);
  }
}
