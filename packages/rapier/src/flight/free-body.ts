// A body in free flight, and the engine's arithmetic for what a launch does to one. All is in single precision.
import type { Vec } from "truearc";
import { placed } from "truearc/adapter";
import type { HiddenState, Pose } from "../engine/hidden-state.js";

const f = Math.fround;

/** A force, and a torque about the centre of mass. */
export interface Load {
  x: number;
  y: number;
  torque: number;
}

/** How a body answers forces. */
export interface Mass {
  /** On each axis. 0 where it is locked. */
  inverse: Vec;
  inverseInertia: number;
  /** The centre of mass in the body's frame. */
  centre: Vec;
  /** What the game has added, which stays until it is reset. It reads as nothing while the body is not dynamic. */
  standing: Load;
}

/** A body as it would be after a launch, in the engine's numbers. */
export interface FreeBody extends Omit<HiddenState, "offset">, Pose {
  type: number;
  vx: number;
  vy: number;
  spin: number;
  mass: Mass;
  gravityScale: number;
  damping: number;
  spinDamping: number;
  substeps: number;
  /** What acts in the first step only. */
  load: Load;
  asleep: boolean;
  /** True if its hidden state was needed and could not be read. */
  isUncertain: boolean;
}

export function centreOf({ x, y, cos, sin }: Pose, centre: Vec): Vec {
  return {
    x: f(x + f(f(cos * centre.x) - f(sin * centre.y))),
    y: f(y + f(f(sin * centre.x) + f(cos * centre.y))),
  };
}

/** Where a body's origin goes so that its centre of mass is at a point. */
export function originFor(point: Vec, centre: Vec, angle: number): Vec {
  const { x, y } = placed(-centre.x, -centre.y, point, angle);
  return { x: f(x), y: f(y) };
}

export function armOf(point: Vec, centre: Vec): Vec {
  return { x: f(f(point.x) - centre.x), y: f(f(point.y) - centre.y) };
}

export function moment(arm: Vec, force: Vec): number {
  return f(f(arm.x * f(force.y)) - f(arm.y * f(force.x)));
}

/** Adds a force at an arm from the centre of mass to a load. */
export function addToLoad(load: Load, force: Vec, arm?: Vec): void {
  load.x = f(load.x + f(force.x));
  load.y = f(load.y + f(force.y));
  if (arm) load.torque = f(load.torque + moment(arm, force));
}
