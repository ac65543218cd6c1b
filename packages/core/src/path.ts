import { reject } from "./error.js";
import { type Stepper, upOf, type Wind } from "./flight/stepper.js";
import { checkFinite, type State, Track, toState } from "./flight/track.js";
import { checkOptions, names, oneOf, readFunction, readNumber, readPositive } from "./input.js";
import { between, distance, type Vec } from "./vector.js";
import type { View } from "./viewport.js";

/** One begin-contact event of the engine. */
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
  /** True if the contact pushes back: it is no sensor, and no contact rule let it pass. */
  solid: boolean;
  /** The predicted body at the end of that step. */
  state: State;
}

/** Which points of a path to take. With neither `every` nor `spacing`, one for each step. */
export interface PointsOptions {
  /** One point for this many steps. */
  every?: number;
  /** One point for this distance along the path, in world units. */
  spacing?: number;
  /** Gives the points in pixels. */
  view?: View;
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
  /** How many steps equal the engine's to the last bit, if the game does not interfere. */
  readonly exactSteps: number;
  /** The paths of the bodies in `also`, in that order. */
  readonly others: readonly Path<B>[];
  /** The state at a step from 0 to `steps`, whole or fractional. */
  at(step: number): State;
  /** Points along the path, starting at step 0. */
  points(options?: PointsOptions): Vec[];
  /** The path as SVG path data, for a `d` attribute or a `Path2D`. */
  svgPath(options?: { view?: View }): string;
}

/** The most points that one call returns. */
const MAX_POINTS = 1_000_000;

const POINTS_KEYS = names("every spacing view");
const SVG_KEYS = names("view");

/** The one implementation of {@link Path}. It can be filled again and again. */
export class Recording<B> implements Path<B> {
  body!: B;
  steps = 0;
  exactSteps = 0;
  hits: Hit<B>[] = [];
  others: Recording<B>[] = [];
  readonly track = new Track();
  xy = this.track.xy;
  /** What the path assumed, so that a drift from it can be explained. */
  stepper!: Stepper;
  wind?: Wind;
  collides = true;

  /** Starts over at a stepper's first state, with room for `steps`. */
  begin(body: B, stepper: Stepper, steps: number): void {
    const before = this.track.xy;
    this.track.reserve(steps).put(0, stepper.start);
    if (this.track.xy !== before) this.xy = this.track.xy;
    this.body = body;
    this.stepper = stepper;
    if (this.hits.length) this.hits = [];
  }

  end(steps: number, exactSteps: number): void {
    checkFinite(this.track.get(steps));
    this.steps = steps;
    this.exactSteps = Math.min(steps, exactSteps);
    if (this.xy.length !== 2 * steps + 2) this.xy = this.track.xy.subarray(0, 2 * steps + 2);
  }

  /** `at`, for a step that is known to be recorded. */
  state(step: number): State {
    return toState(this.track.get(step), step, this.stepper.scheme.timestep, this.stepper.centre);
  }

  at(step: number): State {
    return this.state(readNumber("step", step, 0, this.steps));
  }

  get apex(): State | null {
    const up = upOf(this.stepper);
    return up ? this.state(this.track.highest(up, this.steps)) : null;
  }

  points(options: PointsOptions = {}): Vec[] {
    checkOptions("points", options, POINTS_KEYS);
    const { view } = options;
    if (view !== undefined) readFunction("view.toScreen", view?.toScreen);
    const key = oneOf(options, ["every", "spacing"]);
    const gap = key ? readPositive(key, options[key]) : 1;
    const corners = Array.from({ length: this.steps + 1 }, (_, step) => ({
      x: this.xy[2 * step],
      y: this.xy[2 * step + 1],
    }));
    const lengths = corners
      .slice(1)
      .map((corner, i) => (key === "spacing" ? distance(corners[i], corner) : 1));
    const least = lengths.reduce((sum, length) => sum + length, 0) / MAX_POINTS;
    if (gap < least) reject(`${key}`, `at least ${least} on this path`, gap, "over-limit");

    const points = [corners[0]];
    let covered = 0;
    lengths.forEach((length, i) => {
      const end = covered + length;
      for (let next = points.length * gap; next <= end; next = points.length * gap) {
        const t = (next - covered) / length;
        points.push(next < end ? between(corners[i], corners[i + 1], t) : corners[i + 1]);
      }
      covered = end;
    });
    return view ? points.map((point) => view.toScreen(point)) : points;
  }

  svgPath(options: { view?: View } = {}): string {
    checkOptions("svgPath", options, SVG_KEYS);
    return this.points(options)
      .map(({ x, y }, i) => `${i ? "L" : "M"}${x} ${y}`)
      .join(" ");
  }
}

export function readPath<B>(name: string, value: Path<B>): Recording<B> {
  return value instanceof Recording ? value : reject(name, "a Path from predict", value);
}
