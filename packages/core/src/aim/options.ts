import type { Pose } from "../input/launch.js";
import type { Span } from "../input/span.js";
import type { Vec, VecLike } from "../math/vector.js";
import type { WorldOptions } from "../predict/options.js";
import type { By, Closest, Miss, Shot, ShotData } from "./shot.js";

/** A point, a body (led along its own predicted path), or a point for each whole step from now. */
export type Target<In> = VecLike | In | ((step: number) => VecLike);

/** The most by which a shooter's hand is off, evenly either way. */
export interface Spread {
  /** In radians, up to π. Default 0. */
  angle?: number;
  /** As a share of the speed, up to 1. Default 0. */
  speed?: number;
}

/** An earlier answer, or its JSON. Of a Miss, the `closest` is taken. */
export type Hint = Shot | Closest | ShotData | Miss | null;

/** What `aim`, `jump` and `putt` all take. */
export interface ShotOptions<B, In = B, K extends By = By> extends Pose, WorldOptions<B, In> {
  /** The kind of launch wanted. Default "velocity". The others allow for the body's present motion. */
  by?: K;
  /** Steps from now until the launch, at most 3,600. The world and the body go on meanwhile. */
  delay?: number;
  /** The greatest launch speed, in the engine's velocity units. */
  maxSpeed?: number;
  /**
   * The distance that counts as arriving, in world units. Default: the engine's rounding; half the
   * body's radius for a bank shot; 1.5 radii and one step's travel for a landing on a surface.
   */
  tolerance?: number;
}

/**
 * The options of `aim`. Give at most one of `steps`, `duration`, `speed`, `elevation`, `arrival` and
 * `apex`. With none, it finds the least speed that arrives on a whole step.
 */
export interface AimOptions<B, In = B, K extends By = By> extends ShotOptions<B, In, K>, Span {
  /** Launch at this speed, in the engine's velocity units. */
  speed?: number;
  /** Which arc of that speed. Default: the low one, or the high one if the low one is blocked. */
  arc?: "low" | "high";
  /** Launch at this angle above the horizon, toward the target, in radians. Past π/2 is backward. */
  elevation?: number;
  /** Arrive descending at this angle below the horizon, in radians. */
  arrival?: number;
  /** Peak this far above the start, in world units, or at the target. */
  apex?: number | "target";
  /** The lowest launch angle allowed, in radians above the horizon. */
  minElevation?: number;
  /** The highest launch angle allowed, in radians above the horizon. */
  maxElevation?: number;
  /** The least launch speed, in the engine's velocity units. */
  minSpeed?: number;
  /** The greatest size of the launch velocity along each axis. Infinity leaves an axis free. */
  maxVelocity?: VecLike;
  /** The body starts this far from `from`, along the launch. The Shot's `from` is the muzzle. */
  barrel?: number;
  /** Come down on top of the target, a body or a point on a surface, and be on it two seconds later. */
  land?: boolean;
  /** Allow a bank shot with up to this many bounces (at most 16). */
  bounces?: number;
  /** Ask for at least this many of those bounces. */
  minBounces?: number;
  /**
   * Terrain that is not in the engine, such as a bitmap: true where it is solid. It is asked along
   * the path of the centre of mass, every eighth of `radius`, which is the body's reach.
   */
  solidAt?: (point: Vec, radius: number) => boolean;
  /** An earlier answer, to be tried first. */
  hint?: Hint;
  /** Choose the launch that best survives this error of the hand, and give its `chance`. */
  spread?: Spread;
}
