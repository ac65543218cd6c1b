import type { State } from "../flight/track.js";
import type { Vec } from "../math/vector.js";

/** A solid contact of the predicted body, as a contact rule sees it. */
export interface Contact<B = unknown> {
  /** The step that is being taken. */
  step: number;
  /** The live body that is touched. */
  body: B;
  /** Where they touch. */
  point: Vec;
  /** The unit normal, pointing out of `body`. */
  normal: Vec;
  /** The predicted body as this step began. */
  state: State;
  /** True in the step in which the contact begins. */
  first: boolean;
  /** True if the rule let this contact pass when it was last asked. */
  passing: boolean;
}

/**
 * Stands in for the game's collision listeners, which never run in a prediction. It is asked in
 * each step for each solid contact. "pass" switches the contact off for this step; "remove" lets it
 * happen and takes the other body out of the world when the step ends; no answer leaves it be. It
 * may be asked about a step more than once, so it should keep no state of its own.
 */
export type ContactRule<B = unknown> = (
  contact: Contact<B>,
) => "pass" | "remove" | undefined | null | false;
