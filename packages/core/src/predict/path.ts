import type { Doubt, DoubtData } from "../flight/doubt.js";
import { crossingsUpTo, type Line, readLine } from "../flight/line.js";
import { type ExternalForce, type Stepper, upOf } from "../flight/stepper.js";
import { checkFinite, type State, Track, toState } from "../flight/track.js";
import { reject } from "../input/error.js";
import { checkOptions, type Keys, readNumber, readVec } from "../input/read.js";
import type { View } from "../input/viewport.js";
import { distance, dot, norm, type Vec, type VecLike } from "../math/vector.js";
import type { RuleData } from "../rules/rule.js";
import { type Raised, toDoubt } from "./doubts.js";
import { nearestStep, type PointsOptions, pointAt, pointsAlong } from "./path-points.js";

/** The beginning of a contact. */
export interface Hit<B = unknown> {
  /** The step during which the engine's event fires. */
  step: number;
  /** The live body that is touched. */
  body: B;
  /** Where they touch. For a sensor, where the predicted body is. */
  point: Vec;
  /** The unit normal, pointing out of `body`. For a sensor, it may just be against the motion. */
  normal: Vec;
  /** True if either shape is a sensor. */
  sensor: boolean;
  /** True if the contact pushes back: it is no sensor, and no rule let it pass. */
  solid: boolean;
  /** The impulse along the normal that the contact gave in that step, in the units of a launch's. */
  impulse: number;
  /** The closing speed along the normal before it. */
  approachSpeed: number;
  /** The predicted body at the end of that step. */
  state: State;
}

/** Why a path ends: it has all its steps, or `maxHits`, `until`, `solidAt` or `budget` cut it short. */
export type EndedBy = "steps" | "hit" | "until" | "budget";

/** A body that a rule has taken out of the world, at the end of a step. */
export interface Removal<B = unknown> {
  step: number;
  body: B;
}

/** What rules have done by the end of a path. */
export interface Outcome<B> {
  readonly removed: readonly Removal<B>[];
  /** Undefined if no rule has touched it. */
  dataOf(body: B): RuleData | undefined;
}

/** Where a body will be, step by step. */
export interface Path<B = unknown> {
  /** The live body that it belongs to. */
  readonly body: B;
  /** The last step. */
  readonly steps: number;
  /** x and y of the centre of mass at steps 0 to `steps`. */
  readonly xy: Float64Array;
  /** The highest state, or null with no gravity. */
  readonly apex: State | null;
  /** Every begin-contact event of this body, in order. */
  readonly hits: readonly Hit<B>[];
  /** How many steps equal the engine's to the last bit. It ends just before the first doubt. */
  readonly exactSteps: number;
  /** Why the real flight may differ, earliest first. It is empty if all is exact. */
  readonly doubts: readonly Doubt<B>[];
  /** Why it ends where it does. */
  readonly endedBy: EndedBy;
  /** True if the budget has cut call after call short without the path growing, so that it is too small. */
  readonly stalled: boolean;
  /** The bodies that rules remove on the way, earliest first, among those that the shot has to do with. */
  readonly removed: readonly Removal<B>[];
  /** A body's rule `data` as it is at the end of the path. Ask before the world steps on. */
  dataOf<Data = RuleData>(body: unknown): Data;
  /** The paths of the bodies in `also`, in that order. */
  readonly others: readonly Path<B>[];
  /** The state at a step from 0 to `steps`, whole or fractional. */
  at(step: number): State;
  /** Points along the path, starting at step 0. */
  points(options?: PointsOptions): Vec[];
  /** The path as SVG path data, for a `d` attribute or a `Path2D`. */
  svgPath(options?: { view?: View }): string;
  /** The fractional steps after the launch at which it crosses a line, earliest first. */
  crossings(line: Line): number[];
  /** The state that is nearest to a point. Its step may be fractional. */
  closestTo(point: VecLike): State;
  /** A copy as plain data with no bodies, for JSON and `postMessage`. */
  toJSON(): PathData;
}

/** A {@link Hit} without its body. */
export type HitData = Omit<Hit, "body">;

/** A path as plain data, which JSON and `postMessage` can carry. */
export interface PathData {
  steps: number;
  exactSteps: number;
  doubts: DoubtData[];
  endedBy: EndedBy;
  /** The seconds in one step. */
  timestep: number;
  /** x and y of the centre of mass at steps 0 to `steps`. */
  xy: number[];
  /** x and y of the velocity at the same steps. */
  velocities: number[];
  /** One for each of those steps. */
  angles: number[];
  /** One for each of those steps. */
  angularVelocities: number[];
  apex: State | null;
  hits: HitData[];
  /** The step of each removal. */
  removed: number[];
  others: PathData[];
}

export function hitData({ body: _, ...data }: Hit): HitData {
  return data;
}

const NONE: never[] = [];

const SVG_KEYS: Keys<{ view?: View }> = { view: true };

/** A body that moves this many times as far as its speed explains, and its radius more, was put there. */
const TELEPORT_RATIO = 2;

/** The one implementation of {@link Path}. It can be filled again and again. */
export class PathBuffer<B> implements Path<B> {
  body!: B;
  steps = 0;
  exactSteps = 0;
  doubts: readonly Doubt<B>[] = NONE;
  endedBy: EndedBy = "steps";
  hits: Hit<B>[] = [];
  others: PathBuffer<B>[] = [];
  stalled = false;
  /** Grows as work on it goes on, also where that does not make it longer yet. */
  progress = 0;
  outcome?: Outcome<B>;
  /** The predictor that made it. */
  source!: { anyBody(name: string, value: unknown): B; copyOfData(body: B): RuleData };
  readonly track = new Track();
  xy = this.track.xy;
  /** What the path assumed, so that a drift from it can be explained. */
  stepper!: Stepper;
  externalForce?: ExternalForce;
  collides = true;
  /** The doubts, with what aiming needs to know of each. */
  raised: readonly Raised<B>[] = NONE;
  /** The last step that the body takes, if a rule then removes it. */
  lastTaken = Infinity;
  /** How far beyond its speed a step may take the body before that counts as a rule's teleport. */
  leeway = Infinity;

  /** Starts over at a stepper's first state, with room for `steps`. */
  begin(body: B, stepper: Stepper, steps: number): void {
    const before = this.track.xy;
    this.track.reserve(steps).put(0, stepper.start);
    this.track.wrapsAngle = !!stepper.wrapsAngle;
    if (this.track.xy !== before) this.xy = this.track.xy;
    this.body = body;
    this.stepper = stepper;
    this.lastTaken = Infinity;
    this.stalled = false;
    this.progress = 0;
  }

  /** Takes over what another path of the same call assumed. */
  takeSettings({ source, leeway }: PathBuffer<B>): void {
    this.source = source;
    this.leeway = leeway;
  }

  end(steps: number, raised: readonly Raised<B>[], endedBy: EndedBy, outcome?: Outcome<B>): void {
    checkFinite(this.track.get(steps));
    this.steps = steps;
    this.endedBy = endedBy;
    this.outcome = outcome;
    this.raised = raised.length ? raised.filter(({ step }) => step <= steps) : NONE;
    this.doubts = raised.length ? this.raised.map(toDoubt) : NONE;
    this.exactSteps = this.raised.length ? this.raised[0].step - 1 : steps;
    if (this.xy.length !== 2 * steps + 2) this.xy = this.track.xy.subarray(0, 2 * steps + 2);
  }

  get removed(): readonly Removal<B>[] {
    return this.outcome?.removed.map((each) => ({ ...each })) ?? NONE;
  }

  dataOf<Data = RuleData>(value: unknown): Data {
    const body = this.source.anyBody("body", value);
    return (this.outcome?.dataOf(body) ?? this.source.copyOfData(body)) as Data;
  }

  /** The first doubt past which no shot is accepted. */
  get bar(): Raised<B> | undefined {
    return this.raised.find(({ reason }) => reason.barsShots);
  }

  /** `at`, for a step that is known to be recorded. */
  state(step: number): State {
    return toState(this.track.get(step), step, this.stepper.scheme.timestep, this.stepper.centre);
  }

  /** Whether a rule moved the body in a step, so that it was never on the line between the step's ends. */
  isTeleported(step: number): boolean {
    if (this.leeway === Infinity) return false;
    const [from, to] = [this.track.get(step - 1), this.track.get(step)];
    const speed = Math.max(norm(from.vx, from.vy), norm(to.vx, to.vy));
    return (
      distance(from, to) > TELEPORT_RATIO * speed * Math.abs(this.stepper.scheme.c) + this.leeway
    );
  }

  at(step: number): State {
    return this.state(readNumber("step", step, 0, this.steps));
  }

  get apex(): State | null {
    const up = upOf(this.stepper);
    return up ? this.state(this.track.highest(up, this.steps)) : null;
  }

  points(options: PointsOptions = {}): Vec[] {
    return pointsAlong(this.xy, options);
  }

  crossings(line: Line): number[] {
    const [point, normal] = readLine(line);
    const level = dot(point, normal);
    const steps = crossingsUpTo((step) => dot(pointAt(this.xy, step), normal) - level, this.steps);
    return steps.filter((step) => Number.isInteger(step) || !this.isTeleported(Math.ceil(step)));
  }

  closestTo(point: VecLike): State {
    return this.state(
      nearestStep(this.xy, readVec("point", point), (step) => this.isTeleported(step)),
    );
  }

  toJSON(): PathData {
    const { steps, exactSteps, endedBy, apex } = this;
    const states = Array.from({ length: steps + 1 }, (_, step) => this.track.get(step));
    return {
      steps,
      exactSteps,
      doubts: this.doubts.map(({ body: _, ...data }) => data),
      endedBy,
      timestep: this.stepper.scheme.timestep,
      xy: Array.from(this.xy),
      velocities: states.flatMap(({ vx, vy }) => [vx, vy]),
      angles: states.map(({ angle }) => angle),
      angularVelocities: states.map(({ spin }) => spin),
      apex,
      hits: this.hits.map(hitData),
      removed: this.removed.map(({ step }) => step),
      others: this.others.map((other) => other.toJSON()),
    };
  }

  svgPath(options: { view?: View } = {}): string {
    checkOptions("svgPath", options, SVG_KEYS);
    return this.points(options)
      .map(({ x, y }, i) => `${i ? "L" : "M"}${x} ${y}`)
      .join(" ");
  }
}

export function readPath<B>(name: string, value: Path<B>): PathBuffer<B> {
  return value instanceof PathBuffer ? value : reject(name, "a Path from predict", value);
}
