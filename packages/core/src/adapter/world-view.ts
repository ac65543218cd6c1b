import type { Box } from "../math/box.js";

/**
 * What a body does if nothing comes near it. "fixed" and "asleep" ones stay exactly as they are, and
 * a fixed one does so even when it is hit. Any other is "active".
 */
export type Activity = "fixed" | "asleep" | "active";

/** A read-only look at the live world, good until it next changes. */
export interface WorldView<B> {
  /** The timestep that shadows of this world view step by. */
  readonly timestep: number;
  /** Every body. */
  readonly bodies: readonly B[];
  /**
   * How bodies come to affect each other: by "contact" with whatever they meet; only by the "links"
   * that are there already, fixed bodies apart; or "all" at once, so that none can be left out.
   */
  readonly coupling: "contact" | "links" | "all";
  /** How far beyond its shapes a body's broadphase box may reach, motion apart. */
  readonly slack: number;
  /** False if the engine tests shapes only where each step leaves them, so that no box reaches ahead. */
  readonly looksAhead?: boolean;
  /** What opening a shadow costs however few movers it has, in bodies copied. A budget counts it. Default 0. */
  readonly openingLoad?: number;
  activity(body: B): Activity;
  /** The body's broadphase box. */
  bounds(body: B): Box;
  /**
   * Visits the bodies whose boxes meet `box`, some perhaps more than once. If the box is on account of
   * one `mover`, those that it can never meet may be left out.
   */
  near(box: Box, visit: (body: B) => void, mover?: B): void;
  /**
   * The fixed and the sleeping bodies alone, as a `SpatialIndex` has them. Give it only if shadows `meet` every
   * body that a mover's box does, whatever their filters. Those that none has met are then not fingerprinted.
   */
  readonly still?: StillPlaces<B>;
  /** Visits the bodies that have to be simulated with this one wherever they are. */
  links(body: B, visit: (body: B) => void): void;
  /** With these, and shadows that have a `recorder`, active bodies far from a path cost next to nothing. */
  readonly fingerprints?: Fingerprints<B>;
}

export interface StillPlaces<B> {
  near(box: Box, visit: (body: B) => void): void;
  /** Stays the same from world view to world view for as long as `near` gives the same answers. */
  readonly revision: number;
}

/** Hashes, made with `Fingerprint`, that tell whether the live world still agrees with a recording. */
export interface Fingerprints<B> {
  /** All settings of the world and the engine that a step reads, the timestep apart. */
  settings(): number;
  /**
   * All that decides a body's future, apart from other bodies: its state, settings and shapes, its
   * joints, and what the solver remembers of its contacts. It leaves out clocks and counters that
   * change nothing, so that a body at rest repeats its fingerprint. For a fixed body: all that
   * decides how others meet it, and nothing that their meeting it changes.
   * With `forced`, a force that the engine keeps on it does not count, as `forceEachStep` takes its place.
   */
  of(body: B, forced?: boolean): number;
  /** The same without its pose, its velocities and what follows from them, such as its contacts and its sleep. */
  apartFromMotion?(body: B): number;
  /** True if rounding keeps bodies at rest trembling, so that they never repeat a fingerprint. Needs `apartFromMotion`. */
  readonly trembles?: boolean;
  /** True if a recording that leaves sleepers out may be off in the last bits. */
  readonly needsSleepers?: boolean;
  /** The state of all side channels. It shows that a body has used one, even if that body is gone again. */
  channels?(): number;
}
