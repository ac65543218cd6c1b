import type { Doubt, Reason } from "../flight/doubt.js";

/** A doubt as the core keeps it. */
export interface Raised<B> {
  step: number;
  reason: Reason;
  body?: B;
}

export const MID_STEP: Reason = {
  cause: "mid-step",
  message:
    "The call was made inside a step, from a collision callback or a rule, so the path starts from a state that is half made. Call again when the step has ended.",
};

export const VARYING_TIMESTEP: Reason = {
  cause: "timestep",
  message:
    "The world's timestep varies, or is not the one that createPredictor was given. Step it by a fixed timestep.",
};

export const BY_SCHEME: Reason = {
  cause: "engine",
  message:
    "This flight is worked out to within the engine's rounding, not to the last bit. The path is still very close.",
};

/** Adds a doubt to a list that is in order of step, unless an earlier one says the same. */
export function addDoubt<B>(list: Raised<B>[], doubt: Raised<B>): void {
  const { step, reason, body } = doubt;
  const same = list.findIndex(
    (each) => each.reason.message === reason.message && each.body === body,
  );
  if (same >= 0 && list[same].step <= step) return;
  if (same >= 0) list.splice(same, 1);
  const later = list.findIndex((each) => each.step > step);
  list.splice(later < 0 ? list.length : later, 0, doubt);
}

export function toDoubt<B>({ step, reason, body }: Raised<B>): Doubt<B> {
  return { step, cause: reason.cause, ...(body && { body }), message: reason.message };
}
