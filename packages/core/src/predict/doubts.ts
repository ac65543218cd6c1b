import type { Binding } from "../binding/binding.js";
import type { Doubt, Reason } from "../flight/doubt.js";
import type { Stepper } from "../flight/stepper.js";

/** A doubt as the core keeps it. */
export interface Raised<B> {
  step: number;
  reason: Reason;
  body?: B;
}

const MID_STEP: Reason = {
  cause: "mid-step",
  message:
    "The call was made inside a step, from a collision callback or a rule, so the path starts from a state that is half made. Call again when the step has ended.",
};

const VARYING_TIMESTEP: Reason = {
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

/** The doubts that hold whatever a path meets. */
export function doubtsFromStart<B>(
  binding: Binding<B>,
  { doubt }: Pick<Stepper, "doubt">,
  timestep: number,
  delay: number,
): Raised<B>[] {
  const doubts: Raised<B>[] = [];
  if (binding.midStep()) doubts.push({ step: 1, reason: MID_STEP });
  if (!binding.world.timesteps.keeps(timestep)) doubts.push({ step: 1, reason: VARYING_TIMESTEP });
  if (doubt) doubts.push({ step: 1, reason: doubt });
  const ahead = binding.adapter.live?.doubtAhead?.();
  if (ahead) addDoubt(doubts, { ...ahead, step: Math.max(1, ahead.step - delay) });
  return doubts;
}

export function toDoubt<B>({ step, reason, body }: Raised<B>): Doubt<B> {
  return { step, cause: reason.cause, ...(body && { body }), message: reason.message };
}
