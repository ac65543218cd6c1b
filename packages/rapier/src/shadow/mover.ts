import { emptyBox } from "truearc/adapter";
import { type Collider, DYNAMIC } from "../engine/internals.js";
import type { BodyRef } from "../world/body-ref.js";
import type { Part } from "../world/geometry.js";
import type { Copy } from "./copy.js";

/** The engine sweeps a body that moves half its thickness in a step. This share of its box is safely less. */
const SWEPT_SHARE = 0.1;

/** Whether the engine may sweep a body along its coming step, to keep it from passing through something. */
export function maySweep({ type, topSpeed, geometry }: BodyRef, timestep: number): boolean {
  const thin = ({ own: { box } }: Part) =>
    topSpeed * timestep > SWEPT_SHARE * Math.min(box[2] - box[0], box[3] - box[1]);
  return type === DYNAMIC && geometry.parts.some(thin);
}

/** A body that a shadow simulates. */
export class Mover {
  /** After a step: where it could have met another body in it. */
  readonly swept = emptyBox();
  /** False while it sleeps undisturbed. */
  stirred = true;
  awake: boolean;
  readonly hasCcd: boolean;
  /** How many impulse joints it has. */
  joints = 0;
  /** The copy's count of steps when it last moved. */
  movedAt = 0;
  private readonly listed: Collider[] = [];
  private listedAt = -1;

  constructor(
    private readonly copy: Copy,
    readonly ref: BodyRef,
  ) {
    this.awake = ref.awake;
    this.hasCcd = !!ref.rigid?.isCcdEnabled();
  }

  /** Its contact pairs after the last step, touching or not, as its own collider and the other in turn. */
  pairs(): readonly Collider[] {
    const { copy, listed } = this;
    // A sleeper's pairs stay as they are.
    if (this.listedAt >= this.movedAt) return listed;
    this.listedAt = copy.steps;
    let count = 0;
    copy.pairsOf(this.ref, (own, other) => {
      listed[count++] = own;
      listed[count++] = other;
    });
    // Emptying it first would throw its storage away in every step.
    while (listed.length > count) listed.pop();
    return listed;
  }
}
