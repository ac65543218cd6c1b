import { Weights } from "../../flight/weights.js";
import { distance, norm, ZERO } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";

/** The steps of the flight that measures it. They are too few for a body to fall asleep in. */
const PROBE_STEPS = 8;

/** Two measurements within this share of each other are one acceleration, and the rest is rounding. */
const STEADY_WITHIN = 1e-3;

/**
 * Measures the acceleration of a body that rules steer, and takes it up if it seems constant, as in a
 * wind. The closed form can then aim.
 * Each answer is still flown, which shows where it is not.
 */
export function allowForRules<B>(launcher: Launcher<B>): void {
  if (!launcher.ruledEachStep || !launcher.affine) return;
  const { scheme, pendingAcceleration: pending } = launcher.stepper;
  const { track } = launcher.free(ZERO, PROBE_STEPS);
  const [early, late] = [PROBE_STEPS / 2, PROBE_STEPS].map((step) => {
    const { speedByConstant, speedByPending } = new Weights().set(scheme, step);
    const { vx, vy } = track.get(step);
    return {
      x: (vx - speedByPending * pending.x) / speedByConstant,
      y: (vy - speedByPending * pending.y) / speedByConstant,
    };
  });
  if (distance(early, late) <= STEADY_WITHIN * norm(late.x, late.y)) launcher.acceleration = late;
}
