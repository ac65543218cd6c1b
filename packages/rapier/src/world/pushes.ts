import type { Vec } from "truearc";
import type { Reason } from "truearc/adapter";
import type { BodyRef } from "./body-ref.js";

const PILED_FORCE: Reason = {
  cause: "steered",
  message:
    "The game calls addForce in step after step without resetForces, so Rapier piles the forces up, while a path takes each step's force to replace the last. Call body.resetForces(true) before each step's addForce.",
};

const BETWEEN_FORCES: Reason = {
  cause: "steered",
  message:
    "The game has reset the force that it adds to this body in each step, and has not added it again, so the path leaves it out. Predict after addForce, or give forceEachStep.",
};

/** Pushes at most this many steps apart are a habit. A game may take several steps in a frame. */
const NEAR_STEPS = 4;

/** A force is a hold if it cancels gravity to within this share, which allows for a rounded mass. */
const HOLD_TOLERANCE = 1e-3;

interface Push {
  step: number;
  wasReset: boolean;
  /** Both are known once it has been pushed in two near steps. */
  gap?: number;
  piles?: boolean;
  /** The force that the last reset took away. */
  force?: Vec;
}

/** Whether a force just holds a body up against gravity. */
function holdsUp({ rigid, worldRef }: BodyRef, force: Vec): boolean {
  const { gravity } = worldRef.world;
  const mass = rigid ? rigid.mass() * rigid.gravityScale() : 0;
  const left = Math.hypot(force.x + mass * gravity.x, force.y + mass * gravity.y);
  return left <= HOLD_TOLERANCE * Math.hypot(force.x, force.y);
}

/** Follows how a game that keeps pushing a body resets its forces, which Rapier otherwise keeps. */
export class Pushes {
  private readonly last = new WeakMap<BodyRef, Push>();
  /** What was last seen of any body. It holds for those that have not been pushed yet, such as the next shot. */
  private piles = false;

  /** True if this force piles up on earlier ones. */
  add(ref: BodyRef, step: number): boolean {
    const last = this.last.get(ref) ?? { step, wasReset: false };
    const gap = step - last.step;
    if (gap > 0 && gap <= NEAR_STEPS) {
      last.gap = gap;
      this.piles = last.piles = !last.wasReset;
    }
    last.step = step;
    last.wasReset = false;
    this.last.set(ref, last);
    return !!last.piles;
  }

  reset(ref: BodyRef): void {
    const last = this.last.get(ref);
    if (last && !last.wasReset)
      Object.assign(last, { wasReset: true, force: ref.rigid?.userForce() });
  }

  /** A launch ends a hold, so that no force is due any more. */
  launched(ref: BodyRef): void {
    const force = this.last.get(ref)?.force;
    if (force && holdsUp(ref, force)) this.last.delete(ref);
  }

  /** Why a body's path from this step is in doubt, if it is. `forced` is true if the path has a `forceEachStep`. */
  doubt(ref: BodyRef, step: number, forced: boolean, launched: boolean): Reason | undefined {
    const last = this.last.get(ref);
    if (forced) return (last?.piles ?? this.piles) ? PILED_FORCE : undefined;
    const isDue = last?.wasReset && last.piles === false && step - last.step === last.gap;
    // A hold ends with the launch.
    if (!isDue || (launched && last.force && holdsUp(ref, last.force))) return undefined;
    return BETWEEN_FORCES;
  }
}
