import type { Reason } from "truearc/adapter";
import type { BodyRef } from "./body-ref.js";

export const PILED_FORCE: Reason = {
  cause: "steered",
  message:
    "The game calls addForce in step after step without resetForces, so Rapier piles the forces up, while a path takes each step's force to replace the last. Call body.resetForces(true) before each step's addForce.",
};

/** Pushes at most this many steps apart are a habit. A game may take several steps in a frame. */
const NEAR_STEPS = 4;

interface Push {
  step: number;
  wasReset: boolean;
  piles?: boolean;
}

/** Tells whether a game that keeps pushing a body resets each force before it adds the next. */
export class Pushes {
  private readonly last = new WeakMap<BodyRef, Push>();
  /** What was last seen of any body. It holds for those that have not been pushed yet, such as the next shot. */
  private piles = false;

  add(ref: BodyRef, step: number): void {
    const last = this.last.get(ref) ?? { step, wasReset: false };
    if (step > last.step && step - last.step <= NEAR_STEPS)
      this.piles = last.piles = !last.wasReset;
    last.step = step;
    last.wasReset = false;
    this.last.set(ref, last);
  }

  reset(ref: BodyRef): void {
    const last = this.last.get(ref);
    if (last) last.wasReset = true;
  }

  pileUp(ref: BodyRef): boolean {
    return this.last.get(ref)?.piles ?? this.piles;
  }
}
