import type { Kinematics } from "../../flight/track.js";
import { type ContactPoint, placed } from "../../math/outline.js";
import { norm, type Vec } from "../../math/vector.js";
import type { Hit, PathBuffer } from "../../predict/path.js";
import type { Mark } from "../arcs/arc.js";
import type { Launcher } from "../launcher.js";

/** A kind of target: where to aim, and what counts as getting there. */
export interface Goal<B> {
  /** Where to aim first. */
  mark: Mark;
  /** A launch that passes further than this from the mark cannot arrive. 0 for a point in the air. */
  size: number;
  /** The target, if that is a body. */
  body?: B;
  /** The face that is to be landed on, if there is one. */
  face?: ContactPoint;
  /** Other places to aim at. The `fine` ones are closer together, and may only graze the target. */
  marks(fine: boolean): Mark[];
  /** True if the marks that are not fine leave no gap between them that the body fits through. */
  isCovered?: boolean;
  /** Whether a hit is the arrival. A hit on `solidAt` terrain has no body. */
  isReachedBy(hit: Hit<B | null>, path: PathBuffer<B>): boolean;
  /** Whether it is enough for the centre to pass the mark at a step. */
  isPassable(step: number, rolling: boolean): boolean;
  /** What has to follow the arrival, if anything. */
  stay?: Stay<B>;
}

interface Stay<B> {
  steps: number;
  /** A body whose path `holds` needs, as the first of `path.others`. */
  also?: B;
  /** Whether a later hit shows that the body has gone. */
  isEndedBy(arrival: Hit<B>, hit: Hit<B>): boolean;
  /** Whether the body is still there at step `end`. */
  holds(path: PathBuffer<B>, end: number): boolean;
}

/** A landing counts if it is this many radii from the point, and a step's travel more. */
export const SAME_SPOT = 1.5;

/** How far from a point on a surface a hit may be. Engines find a contact only at whole steps. */
export function landingRange<B>(launcher: Launcher<B>, path: PathBuffer<B>, step: number): number {
  const { vx, vy } = path.track.get(step - 1);
  return launcher.tolerance ?? SAME_SPOT * launcher.radius + launcher.stride(norm(vx, vy));
}

/** A point beside a body in the pose `then`, moved with it to the pose `now`. */
export function carried(point: Vec, then: Kinematics, now: Kinematics): Vec {
  return placed(point.x - then.x, point.y - then.y, now, now.angle - then.angle);
}
