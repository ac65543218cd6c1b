import { type Box, emptyBox, Neighbourhood } from "truearc/adapter";
import type { Body } from "../engine/internals.js";
import type { FixedCompound } from "./fixed-compound.js";

/** A body in a shadow that holds part of the world. */
export class HeldBody {
  /** Whether it is in the shadow's world. */
  present = true;
  /** For a fixed one: whether it is in the broadphase, and the last step in which a mover came near it. */
  inBroadphase = false;
  reached = 0;
  /** For a fixed one that has parts. */
  compound?: FixedCompound;
  /** For a mover: its box at the last collision detection. */
  readonly box: Box = emptyBox();
  readonly neighbourhood = new Neighbourhood<Body>();
  /** Its left edge at that time, and the last other one that it had since the order was reset. */
  edge = NaN;
  formerEdge = NaN;
  /** True while `formerEdge` is from another shadow, which may have missed a reset. */
  inherited = false;
  /** For one that the shadow has added to its world: the timestamp, and how many it had added before. */
  added?: { at: number; count: number };
  /** For recordings: a hash of what it depends on that a shadow does not hold. */
  outsideHash?: number;

  constructor(
    readonly body: Body,
    readonly copy: Body,
    readonly fixed: boolean,
  ) {}
}
