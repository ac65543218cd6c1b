import { fail } from "../input/error.js";
import { type Box, emptyBox, extend } from "../math/box.js";
import type { Vec } from "../math/vector.js";

/** A body at one step, in the engine's own units. */
export interface State {
  /** Engine steps since the launch. It may be fractional. */
  step: number;
  /** Seconds since the launch. */
  time: number;
  /** The centre of mass. */
  position: Vec;
  /** As the engine's set-velocity call takes it. */
  velocity: Vec;
  /** In radians. */
  angle: number;
  /** In radians per the engine's unit of velocity time. */
  angularVelocity: number;
  /** The body's origin, on engines that tell it from the centre of mass. */
  origin?: Vec;
}

/** A body's position, velocity, angle and angular velocity, as plain numbers. */
export interface Kinematics {
  x: number;
  y: number;
  vx: number;
  vy: number;
  angle: number;
  spin: number;
}

/** A state to be filled in. */
export const blankKinematics = (): Kinematics => ({
  x: NaN,
  y: NaN,
  vx: NaN,
  vy: NaN,
  angle: NaN,
  spin: NaN,
});

export const velocityOf = ({ vx, vy }: Kinematics): Vec => ({ x: vx, y: vy });

/** Makes the public form of a state. `centre` is the centre of mass in the body's own frame. */
export function toState(now: Kinematics, step: number, timestep: number, centre?: Vec): State {
  const { x, y, vx, vy, angle, spin } = now;
  checkFinite(now);
  const state: State = {
    step,
    time: step * timestep,
    position: { x, y },
    velocity: { x: vx, y: vy },
    angle,
    angularVelocity: spin,
  };
  if (centre) {
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    state.origin = {
      x: x - (cos * centre.x - sin * centre.y),
      y: y - (sin * centre.x + cos * centre.y),
    };
  }
  return state;
}

export function checkFinite({ x, y, vx, vy, angle, spin }: Kinematics): void {
  if (!Number.isFinite(x + y + vx + vy + angle + spin)) {
    fail(
      "unstable-body",
      `The body reaches (${x}, ${y}) at angle ${angle}. Check its mass, damping and forces.`,
    );
  }
}

const EMPTY = new Float64Array(0);

/** A reusable record of a body's states, step by step. */
export class Track {
  /** x and y of each step. */
  xy = EMPTY;
  /** vx, vy, angle and spin of each step. */
  rest = EMPTY;
  /** True if angles stay between -π and π, so that a step may jump from one end to the other. */
  wrapsAngle = false;

  /** Makes room for steps 0 to `steps`. What was recorded may be lost. */
  reserve(steps: number): this {
    if (this.xy.length < 2 * (steps + 1)) {
      // Doubling keeps a preview that grows a little in each frame from allocating in each.
      const room = Math.max(steps + 1, this.xy.length);
      const buffer = new Float64Array(6 * room);
      this.xy = buffer.subarray(0, 2 * room);
      this.rest = buffer.subarray(2 * room);
    }
    return this;
  }

  set(step: number, x: number, y: number, vx: number, vy: number, angle: number, spin: number) {
    const { xy, rest } = this;
    xy[2 * step] = x;
    xy[2 * step + 1] = y;
    rest[4 * step] = vx;
    rest[4 * step + 1] = vy;
    rest[4 * step + 2] = angle;
    rest[4 * step + 3] = spin;
  }

  /** It does not call `set`, as each number would be boxed wherever that call is not inlined. */
  put(step: number, now: Kinematics): void {
    const { xy, rest } = this;
    xy[2 * step] = now.x;
    xy[2 * step + 1] = now.y;
    rest[4 * step] = now.vx;
    rest[4 * step + 1] = now.vy;
    rest[4 * step + 2] = now.angle;
    rest[4 * step + 3] = now.spin;
  }

  /** Fills `into` with the state at a whole step, which makes no garbage. */
  read(step: number, into: Kinematics): Kinematics {
    const { xy, rest } = this;
    into.x = xy[2 * step];
    into.y = xy[2 * step + 1];
    into.vx = rest[4 * step];
    into.vy = rest[4 * step + 1];
    into.angle = rest[4 * step + 2];
    into.spin = rest[4 * step + 3];
    return into;
  }

  /** The state at a step. A fraction lies on the line between its neighbours. */
  get(step: number): Kinematics {
    const { xy, rest } = this;
    const i = Math.floor(step);
    const t = step - i;
    return {
      x: blend(xy, 2 * i, 2, t),
      y: blend(xy, 2 * i + 1, 2, t),
      vx: blend(rest, 4 * i, 4, t),
      vy: blend(rest, 4 * i + 1, 4, t),
      angle: (this.wrapsAngle ? blendWrapped : blend)(rest, 4 * i + 2, 4, t),
      spin: blend(rest, 4 * i + 3, 4, t),
    };
  }

  /** The first of steps 0 to `steps` that lies furthest along `up`. */
  highest(up: Vec, steps: number): number {
    const { xy } = this;
    let best = 0;
    let top = -Infinity;
    for (let step = 0; step <= steps; step++) {
      const height = xy[2 * step] * up.x + xy[2 * step + 1] * up.y;
      if (height > top) {
        top = height;
        best = step;
      }
    }
    return best;
  }
}

/** The box around a track's positions in some steps. */
export function boundsOfTrack({ xy }: Track, first: number, last: number): Box {
  const box = emptyBox();
  for (let i = 2 * first; i <= 2 * last; i += 2) extend(box, xy[i], xy[i + 1], xy[i], xy[i + 1]);
  return box;
}

function blend(data: Float64Array, index: number, stride: number, t: number): number {
  return t ? data[index] + (data[index + stride] - data[index]) * t : data[index];
}

function blendWrapped(data: Float64Array, index: number, stride: number, t: number): number {
  return t ? wrapped(data[index] + wrapped(data[index + stride] - data[index]) * t) : data[index];
}

/** The same angle, between -π and π. */
export function wrapped(angle: number): number {
  return angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}
