import { type Vec, type VecLike, ZERO } from "../math/vector.js";
import { reject } from "./error.js";
import { checkOptions, type Keys, readFlag, readNumber, readVec } from "./read.js";

/** How world units map to the screen. */
export interface ViewportOptions {
  /** Pixels per world unit. A negative one turns both axes round. Default 1. */
  scale?: number;
  /** True if the world's y points up and the screen's down. Default false. */
  flipY?: boolean;
  /** Where the world's (0, 0) is on the screen, in pixels. Default (0, 0). */
  origin?: VecLike;
}

/** Converts between world units and pixels. */
export interface View {
  /** A world point in pixels. */
  toScreen(point: VecLike): Vec;
  /** A pixel position in world units. */
  toWorld(point: VecLike): Vec;
}

const KEYS: Keys<ViewportOptions> = { scale: true, flipY: true, origin: true };

/** Makes a {@link View}, for `points`, `svgPath` and pointer input. */
export function viewport(options: ViewportOptions = {}): View {
  checkOptions("viewport", options, KEYS);
  const { scale = 1, flipY = false, origin = ZERO } = options;
  const scaleX = readNumber("scale", scale) || reject("scale", "other than 0", scale);
  const scaleY = readFlag("flipY", flipY) ? -scaleX : scaleX;
  const shift = readVec("origin", origin);
  return {
    toScreen(point) {
      const { x, y } = readVec("point", point);
      return { x: shift.x + x * scaleX, y: shift.y + y * scaleY };
    },
    toWorld(point) {
      const { x, y } = readVec("point", point);
      return { x: (x - shift.x) / scaleX, y: (y - shift.y) / scaleY };
    },
  };
}
