import { fail, reject } from "../../input/error.js";
import { optional, readNumber } from "../../input/read.js";
import { across, atMost, clamp, dot, plus, type Vec, withLength, ZERO } from "../../math/vector.js";
import { type Ballistics, LIMIT_SLACK } from "../launcher.js";
import type { AimOptions } from "../options.js";
import { speedOf } from "./arc.js";

const RIGHT_ANGLE = Math.PI / 2;

export function readAngle(name: string, value: unknown): number {
  if (Math.abs(readNumber(name, value)) > RIGHT_ANGLE) {
    reject(name, "in radians, from -π/2 to π/2", value);
  }
  return value as number;
}

/** The direction against gravity, for an option that has no meaning without one. */
export function needUp(launcher: Ballistics, name: string): Vec {
  return launcher.up ?? fail("conflict", `${name} needs an "up", and this body feels no gravity.`);
}

/** The unit vector at an elevation, on the side to which `toward` points. */
function heading(up: Vec, elevation: number, toward: Vec): Vec {
  const side = across(up);
  const level = (dot(toward, side) < 0 ? -1 : 1) * Math.cos(elevation);
  return plus(plus(ZERO, up, Math.sin(elevation)), side, level);
}

export function elevationOf(up: Vec, velocity: Vec): number {
  return Math.atan2(dot(velocity, up), Math.abs(dot(velocity, across(up))));
}

/** The bounds that hold under any constraint: on speed and on elevation. */
export class LaunchLimits {
  readonly speed: number;
  /** The limits on elevation that were given. */
  readonly angles: number[] = [];
  private readonly low: number;
  private readonly high: number;
  private readonly up: Vec = ZERO;

  constructor(launcher: Ballistics, options: AimOptions<never, unknown>) {
    const low = optional(readAngle, "minElevation", options.minElevation);
    const high = optional(readAngle, "maxElevation", options.maxElevation);
    this.speed = Math.min(launcher.maxSpeed, launcher.cap);
    this.low = low ?? -RIGHT_ANGLE;
    this.high = high ?? RIGHT_ANGLE;
    if (low !== undefined) this.angles.push(low);
    if (high !== undefined) this.angles.push(high);
    if (this.angles.length) this.up = needUp(launcher, "A limit on elevation");
    const { elevation = this.low, speed = 0 } = options;
    if (this.low > this.high || elevation < this.low || elevation > this.high) {
      fail(
        "conflict",
        `No elevation is allowed: got ${elevation}, from ${this.low} to ${this.high}.`,
      );
    }
    if (speed > launcher.maxSpeed) {
      fail("conflict", `speed is ${speed}, which is over maxSpeed, ${launcher.maxSpeed}.`);
    }
  }

  /** By how many radians a launch breaks the limits on elevation. */
  overTilt(velocity: Vec): number {
    if (!this.angles.length) return 0;
    const elevation = elevationOf(this.up, velocity);
    const over = Math.max(this.low - elevation, elevation - this.high);
    return over > LIMIT_SLACK ? over : 0;
  }

  allow(velocity: Vec): boolean {
    return speedOf(velocity) <= this.speed * (1 + LIMIT_SLACK) && !this.overTilt(velocity);
  }

  /** The allowed launch with the nearest elevation and speed. */
  enforce(velocity: Vec): Vec {
    if (!this.overTilt(velocity)) return atMost(velocity, this.speed);
    const elevation = clamp(elevationOf(this.up, velocity), this.low, this.high);
    const speed = Math.min(speedOf(velocity), this.speed);
    return withLength(heading(this.up, elevation, velocity), speed);
  }
}
