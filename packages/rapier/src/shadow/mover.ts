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
  /** Its broadphase box at the start of the step under way, or of the last. */
  readonly start = emptyBox();
  /** False while it sleeps undisturbed. */
  stirred = true;
  awake: boolean;
  readonly hasCcd: boolean;
  /** How many impulse joints it has. */
  joints = 0;
  /** The copy's count of steps when it last moved. */
  private movedAt = 0;
  /** True if its centre of mass is its origin, which then needs no reading. */
  private isCentred = false;
  /** True if the game has put bodies to sleep by hand, which may leave them their velocities. */
  private readonly sleepsByHand: boolean;
  private readonly listed: Collider[] = [];
  private listedAt = -1;

  constructor(
    private readonly copy: Copy,
    readonly ref: BodyRef,
  ) {
    this.awake = ref.awake;
    this.sleepsByHand = copy.forcedSleep.active.size > 0;
    this.hasCcd = !!ref.rigid?.isCcdEnabled();
  }

  /**
   * Reads the body after a step. False if it has not moved. Each call into WASM costs about a tenth of what
   * stepping the body does, so this makes as few as it can.
   */
  observe(): boolean {
    const { ref, copy } = this;
    const goesOn = this.awake && !copy.changed && !this.sleepsByHand && !ref.removed;
    const moved = this.stirred;
    if (!goesOn) this.stirred = this.awake = ref.awake;
    if (!moved && !this.awake) return false;
    const state = ref.read();
    // A body that falls asleep loses its velocity.
    if (goesOn && !state.vx && !state.vy && !state.spin) this.stirred = this.awake = ref.awake;
    if (!goesOn) {
      const centre = ref.rigid?.localCom();
      this.isCentred = !!centre && !centre.x && !centre.y;
    }
    ref.measure(state.angle, this.isCentred ? state : undefined);
    this.movedAt = copy.steps;
    return true;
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
