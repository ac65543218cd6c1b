import type { ShadowHost } from "../../adapter/shadow.js";
import type { Reason } from "../../flight/doubt.js";
import type { Box } from "../../math/box.js";

/** Whoever runs a simulation: a prediction or a recording. `mover` is the one on whose account it happens. */
export interface SimulationOwner<B>
  extends Pick<
    ShadowHost<B>,
    "subject" | "persistent" | "stillOnly" | "subjectOnly" | "traced" | "ignores"
  > {
  /** Whether the details of a body's contacts may be wanted. */
  follows(body: B): boolean;
  /** It has copied in a fixed body. */
  copied?(body: B): void;
  /** Whether a body is accounted for elsewhere, so that where it is now does not matter. */
  isElsewhere(body: B): boolean;
  /** The simulation is wrong from the step under way, because it does not hold this body. */
  onMissingBody(body: B, mover?: B): void;
  /** A contact begins between two bodies. Says whether its details are wanted. */
  wants(a: B, b: B, sensor: boolean): boolean;
  /** A rule has looked for bodies in a box. */
  probes(box: Box, mover: B): void;
  /** A rule has used another mover, or has read a fixed body. */
  onRuleRead(body: B, mover: B): void;
  /** A rule has removed a fixed body, or used its data. */
  onRuleWrite(body: B, mover: B): void;
  /** The step under way may differ for a body, or with none for all. `about` is the body to name to the user. */
  doubt(reason: Reason, body?: B, about?: B): void;
  reads(channel: object, mover: B): void;
  writes(channel: object, mover: B): void;
}
