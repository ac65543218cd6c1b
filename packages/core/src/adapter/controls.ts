import type { Kinematics } from "../flight/track.js";
import type { Launched } from "../input/launch.js";
import type { Vec } from "../math/vector.js";

/** "out" is a body that a launch would add; "foreign" one that it cannot. */
export type Membership = "in" | "out" | "foreign";

/** How a body will answer a new velocity v: the coming step moves it by `carry * v + drift`. */
export interface Response {
  carry: number;
  drift: Vec;
  /** The same as `carry`, for the angle. */
  spinCarry: number;
  /** The change of velocity that a unit force is worth. Infinity for a kinematic body. */
  perForce: number;
}

/**
 * What rules and `follow` do to bodies. The live world and a shadow offer it alike, and have to give
 * the same bits. A shadow's controls take copies. Bodies are read at any time, contact callbacks
 * included, and changed only between steps. A change that the engine lacks throws `unsupported`.
 */
export interface Controls<B> {
  /** The live bodies that are in the world, in its order. A shadow lists just its movers. */
  bodies(): readonly B[];
  membership(body: B): Membership;
  read(body: B): Kinematics;
  isDynamic(body: B): boolean;
  /** False only for a body that could move, and sleeps. */
  isAwake(body: B): boolean;
  /** Infinity unless the body is dynamic. */
  massOf(body: B): number;

  /** Brings in a body that is "out". */
  launch(body: B, launch: Launched): void;
  /** For the coming step only, at the centre of mass unless a world point is given. */
  applyForce(body: B, force: Vec, point?: Vec): void;
  /** Resets the game's force on a body, on an engine that keeps forces from step to step. */
  clearForce?(body: B): void;
  /** For the coming step only. */
  applyTorque(body: B, torque: number): void;
  /** Wakes the body. A static one stays as it is. */
  setVelocity(body: B, velocity: Vec, spin?: number): void;
  /** Sets the centre of mass and the angle as a game does by hand, of a static body too. The velocity stays. */
  place?(body: B, position: Vec, angle: number): void;
  /** In the engine's own terms. */
  setDamping(body: B, linear: number, angular?: number): void;
  /** Drops the body's joints, or only those by which a pointer drags it. */
  release(body: B, pointerOnly: boolean): void;
  /** Takes a body out of the world as a game would. In a shadow it may be a fixed one. */
  remove(body: B): void;

  /** Asked just before a step. */
  response(body: B, simulatedSeconds: number): Response;
  /** Sets the velocity for the coming step, and the spin if one is given. Keeps the body awake. */
  drive(body: B, velocity: Vec, spin?: number): void;
  /** Brings a driven body to rest. */
  halt(body: B): void;
}
