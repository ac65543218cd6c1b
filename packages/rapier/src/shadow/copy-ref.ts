import { type Box, emptyBox, type Kinematics } from "truearc/adapter";
import { type Body, type Collider, DYNAMIC } from "../engine/internals.js";
import { BodyRef } from "../world/body-ref.js";
import { type Part, widen } from "../world/geometry.js";
import type { RapierView } from "../world/view.js";
import type { WorldRef } from "../world/world-ref.js";

/** The engine sweeps a body that moves half its thickness in a step. This share of its box is safely less. */
const SWEPT_SHARE = 0.1;

const area = emptyBox();

/**
 * A body of a copy, which is also what the core is given as that copy. Reading one costs about a third of what
 * stepping it does, so it is read only when asked, and once for each move.
 */
export class CopyRef extends BodyRef {
  /** Its broadphase box at the start of the last step, in a shadow that needs boxes. */
  readonly start = emptyBox();
  /** Whether it was awake after the last step. */
  moving = false;
  /** True if it has been put where it is since the last step. */
  placed = true;
  /** True once its standing force has given way to a `forceEachStep`. */
  forced = false;
  hasCcd = false;
  /** How many impulse joints it has. */
  joints = 0;
  private isRead = false;
  private isMeasured = false;
  private knownPairs?: Collider[];

  constructor(
    override readonly worldRef: WorldRef,
    body: Body,
    source?: BodyRef,
  ) {
    super(worldRef, body);
    if (!source) return;
    this.source = source;
    this.revision = source.revision;
    this.forceRevision = source.forceRevision;
    this.knownGeometry = source.geometry;
  }

  override read(): Kinematics {
    if (!this.isRead) super.read();
    this.isRead = true;
    return this.state;
  }

  override measure(): Box {
    if (!this.isMeasured) super.measure(this.read().angle);
    this.isMeasured = true;
    return this.box;
  }

  override outdate(placed = false): void {
    this.isRead = this.isMeasured = false;
    this.knownPairs = undefined;
    this.placed ||= placed;
  }

  /** No point of it is faster than this. */
  get topSpeed(): number {
    const { vx, vy, spin } = this.read();
    return Math.abs(vx) + Math.abs(vy) + Math.abs(spin) * this.geometry.reach;
  }

  /** A box that holds its broadphase box for some steps at its present speed. The next call overwrites it. */
  reach({ slack, timestep }: RapierView, steps = 1): Box {
    return widen(area, this.measure(), slack + steps * timestep * this.topSpeed);
  }

  /** Whether the engine may sweep it along the coming step, to keep it from passing through something. */
  maySweep(timestep: number): boolean {
    const isThin = ({ own: { box } }: Part) =>
      this.topSpeed * timestep > SWEPT_SHARE * Math.min(box[2] - box[0], box[3] - box[1]);
    return this.type === DYNAMIC && this.geometry.parts.some(isThin);
  }

  /** Its contact pairs after the last step, touching or not, as its own collider and the other in turn. */
  pairs(): readonly Collider[] {
    if (!this.knownPairs) {
      const pairs: Collider[] = [];
      this.worldRef.pairsOf(this, (own, other) => pairs.push(own, other));
      this.knownPairs = pairs;
    }
    return this.knownPairs;
  }
}
