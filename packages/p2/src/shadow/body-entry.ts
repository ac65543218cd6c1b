import { type Box, emptyBox, Neighbourhood } from "truearc/adapter";
import type { Body } from "../engine/internals.js";

/** A live body in a shadow. Its copy's `world` is null while it is "out". */
export class BodyEntry {
  mover = false;
  /** Whether the copy is in the engine's lists. A fixed one is only while a mover is near, or joined to it. */
  listed = false;
  joined = false;
  /** The last step in which a mover was near. */
  seen = 0;
  /** Counts up for the bodies that the shadow has brought in, which come after all others. Otherwise 0. */
  arrival = 0;
  /** How often it has left the world, live or here. */
  removals = 0;
  /** A recorder's hash of the copy's settings, for as long as those stay the same. */
  settings: number | undefined = undefined;
  /** The edge by which the broadphase last sorted it. */
  edge = Number.NaN;
  /** -1 if it came to that edge from below and 1 if from above, or 0 if it has been there all along. */
  side = 0;
  readonly swept: Box = emptyBox();
  readonly neighbourhood = new Neighbourhood<Body>();

  constructor(
    readonly body: Body,
    readonly copy: Body,
  ) {}
}
