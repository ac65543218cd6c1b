import { brief, fail, reject } from "../../input/error.js";
import { optional, readNumber, readVec } from "../../input/read.js";
import { across, clamp, dot, minus, plus, type Vec, withLength, ZERO } from "../../math/vector.js";
import type { AimOptions } from "../options.js";
import { type Arc, speedOf } from "./arc.js";
import { type Ballistics, LIMIT_SLACK } from "./ballistics.js";

const RIGHT_ANGLE = Math.PI / 2;

/** An angle from the horizon. Only an elevation may go on past the vertical. */
export function readAngle(name: string, value: unknown): number {
  const [most, text] = name === "arrival" ? [RIGHT_ANGLE, "-π/2 to π/2"] : [Math.PI, "-π to π"];
  if (Math.abs(readNumber(name, value)) > most) reject(name, `in radians, from ${text}`, value);
  return value as number;
}

/** The direction against gravity, for an option that has no meaning without one. */
export function needUp(launcher: Ballistics, name: string): Vec {
  return launcher.up ?? fail("conflict", `${name} needs an "up", and this body feels no gravity.`);
}

/** A size for each axis. Infinity leaves an axis free. */
function readAxisLimits(name: string, value: unknown): Vec {
  const given = (value ?? {}) as Vec & ArrayLike<number>;
  const [x, y] = given.length === 2 ? [given[0], given[1]] : [given.x, given.y];
  if (x === Infinity || y === Infinity)
    readVec(
      name,
      [x, y].map((each) => (each === Infinity ? 0 : each)),
    );
  else readVec(name, value);
  return x >= 0 && y >= 0 ? { x, y } : reject(name, "at least 0 on each axis", value);
}

/** The bounds on a launch that hold under any constraint: on speed, on each axis and on elevation. */
export class Limits {
  readonly maxSpeed: number;
  readonly minSpeed: number;
  readonly maxVelocity: Vec | undefined;
  /** The limits on elevation that were given. */
  readonly angles: number[] = [];
  readonly minElevation: number;
  readonly maxElevation: number;
  private readonly up: Vec;
  private readonly start: Vec;

  constructor(launcher: Ballistics, options: AimOptions<never, unknown>) {
    const { elevation, speed, minSpeed = 0 } = options;
    const low = optional(readAngle, "minElevation", options.minElevation);
    const high = optional(readAngle, "maxElevation", options.maxElevation);
    this.maxSpeed = Math.min(launcher.maxSpeed, launcher.cap);
    this.minSpeed = readNumber("minSpeed", minSpeed, 0);
    this.maxVelocity = optional(readAxisLimits, "maxVelocity", options.maxVelocity);
    this.start = launcher.start;
    if (low !== undefined) this.angles.push(low);
    if (high !== undefined) this.angles.push(high);
    this.up = this.angles.length ? needUp(launcher, "A limit on elevation") : (launcher.up ?? ZERO);
    // A lower limit alone keeps a backward launch as far above the horizon.
    const mirrored = low !== undefined && low > 0 && low <= RIGHT_ANGLE && elevation === undefined;
    this.minElevation = low ?? -Math.PI;
    this.maxElevation = high ?? (mirrored ? Math.PI - low : Math.PI);

    const order = (small: string, a: number | undefined, large: string, b: number | undefined) => {
      if (a === undefined || b === undefined || a <= b) return;
      const kind = large.endsWith("peed") ? "speed" : "elevation";
      fail(
        "conflict",
        `No ${kind} is allowed: ${small} is ${brief(a)}, over ${large}, ${brief(b)}.`,
      );
    };
    order("minElevation", low, "maxElevation", high);
    order("minElevation", low, "elevation", elevation);
    order("elevation", elevation, "maxElevation", high);
    order("speed", speed, "maxSpeed", launcher.maxSpeed);
    order("minSpeed", minSpeed, "speed", speed);
    order("minSpeed", minSpeed, "maxSpeed", launcher.maxSpeed);
  }

  /** A launch's angle above the horizon that faces `point`. With no point, the one that the launch faces. */
  elevationOf(velocity: Vec, point?: Vec): number {
    return Math.atan2(dot(velocity, this.up), dot(velocity, this.forward(velocity, point)));
  }

  /** By how many radians a launch at `point` breaks the limits on elevation. */
  overTilt(velocity: Vec, point?: Vec): number {
    if (!this.angles.length) return 0;
    const elevation = this.elevationOf(velocity, point);
    const over = Math.max(this.minElevation - elevation, elevation - this.maxElevation);
    return over > LIMIT_SLACK ? over : 0;
  }

  /** By what share of its speed a launch breaks `maxVelocity`. */
  overAxis(velocity: Vec): number {
    const { maxVelocity } = this;
    if (!maxVelocity) return 0;
    const over = Math.max(
      Math.abs(velocity.x) - maxVelocity.x,
      Math.abs(velocity.y) - maxVelocity.y,
    );
    const share = over / speedOf(maxVelocity.x + maxVelocity.y < Infinity ? maxVelocity : velocity);
    return share > LIMIT_SLACK ? share : 0;
  }

  allow(velocity: Vec, point?: Vec): boolean {
    const speed = speedOf(velocity);
    return (
      speed <= this.maxSpeed * (1 + LIMIT_SLACK) &&
      speed >= this.minSpeed * (1 - LIMIT_SLACK) &&
      !this.overTilt(velocity, point) &&
      !this.overAxis(velocity)
    );
  }

  /** The nearest launch that the limits allow. Where they leave none near, it still breaks one. */
  enforce(velocity: Vec, point?: Vec): Vec {
    const speed = speedOf(velocity);
    const allowed = clamp(speed, this.minSpeed, this.maxSpeed);
    let result = allowed === speed ? velocity : withLength(velocity, allowed);
    if (this.overTilt(velocity, point)) {
      const angle = clamp(this.elevationOf(velocity, point), this.minElevation, this.maxElevation);
      result = this.polar(allowed, angle, point, velocity);
    }
    if (!this.maxVelocity) return result;
    const { x, y } = this.maxVelocity;
    return { x: clamp(result.x, -x, x), y: clamp(result.y, -y, y) };
  }

  /** For each limit, a function that changes sign where arcs cross it. */
  boundaries(): ((arc: Arc) => number)[] {
    const { angles, minSpeed, maxSpeed, maxVelocity } = this;
    const of = (limits: number[], measure: (arc: Arc) => number) =>
      limits.filter(Number.isFinite).map((limit) => (arc: Arc) => measure(arc) - limit);
    const { x, y } = maxVelocity ?? { x: Infinity, y: Infinity };
    return [
      ...of(angles, (arc) => this.elevationOf(arc, arc.point)),
      ...of([minSpeed || Infinity, maxSpeed], speedOf),
      ...of([x, -x], (arc) => arc.x),
      ...of([y, -y], (arc) => arc.y),
    ];
  }

  /** The launch of some speed at an angle above the horizon that faces `point`. */
  polar(speed: number, angle: number, point?: Vec, lean = ZERO): Vec {
    const rise = withLength(this.up, speed * Math.sin(angle));
    return plus(rise, this.forward(lean, point), speed * Math.cos(angle));
  }

  /** The level unit vector toward a point. For one straight above or below, toward the launch. */
  private forward(velocity: Vec, point: Vec = this.start): Vec {
    const side = across(this.up);
    const way = minus(point, this.start);
    const level = dot(way, side);
    const lean = Math.abs(level) > LIMIT_SLACK * speedOf(way) ? level : dot(velocity, side);
    return lean < 0 ? { x: -side.x, y: -side.y } : side;
  }
}
