import type { Predictor, Vec, View } from "truearc";

/** Scenes are laid out on a board of this many pixels, with y down. */
export const BOARD = { width: 900, height: 600 };

export const PIXELS_PER_METRE = 50;

/** The sliders change the world under a flying body on purpose, and the readout reports drifts by `watch`. */
export const PREDICTOR_OPTIONS = { onDrift: false } as const;

/** A circle or a box, measured in the engine's units or in pixels. */
export type Shape = { radius: number } | { width: number; height: number };

/** A body to be made, in the engine's units. */
export interface Blueprint {
  shape: Shape;
  position: Vec;
  type: "static" | "kinematic" | "dynamic";
  bounce: number;
  friction: number;
  /** How many times as heavy as usual it is. */
  weight: number;
  /** For a circle on Matter, which has only polygons. By default it has one side for each pixel of radius. */
  sides?: number;
  sensor: boolean;
  /** Bodies with this set pass through each other, as the links of a rope do. */
  apart: boolean;
}

/** The little that scenes need from a physics engine. Everything is in the engine's own units. */
export interface Engine<B> {
  /** It is given no timestep, so it goes by the last step that the world took. */
  readonly predictor: Predictor<B>;
  /** Between the engine's world and the board. */
  readonly view: View;
  /** One pixel, one pixel per second and one pixel per second squared. */
  readonly units: { length: number; speed: number; acceleration: number };
  create(blueprint: Blueprint): B;
  /** Ties two bodies' centres together, as far apart as they are now. */
  tie(a: B, b: B): void;
  position(body: B): Vec;
  /** Clockwise on the board, in radians. */
  turn(body: B): number;
  mass(body: B): number;
  /** Stops a body and pins it, upright, until truearc launches it. */
  hold(body: B, position: Vec): void;
  applyForce(body: B, force: Vec): void;
  setGravity(gravity: Vec): void;
  /** `rate` is how fast the body's speed decays, per second. */
  setDamping(body: B, rate: number): void;
  step(stepsPerSecond: number): void;
  /** A new, empty world of the same engine. */
  another(): Engine<B>;
  /** Gives back memory that is not the garbage collector's. */
  free?(): void;
}
