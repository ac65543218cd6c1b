import { type Box, emptyBox } from "../math/box.js";
import type { Places } from "./spatial-index.js";

/** It reaches beyond a mover's box by this many times the shorter side, which a slow one takes many steps to cross. */
const MARGIN = 1.5;

/** What a neighbourhood needs of the shadow that its mover is in. */
export interface Neighbours<B, M> {
  /** Whether the shadow simulates this live body. */
  isMover(body: B): boolean;
  /** A mover's box meets that of a live body. */
  meet(body: B, mover: M): void;
}

const spare = emptyBox();

/** The live bodies around one mover of a shadow, so that most of its steps need no query of the world view. */
export class Neighbourhood<B> {
  private readonly around = emptyBox();
  private readonly bodies: B[] = [];
  private readonly boxes: number[] = [];
  private count = 0;
  private revision = -1;

  /** To be called when a body has ceased to be a mover, since it may now lie among the others. */
  forget(): void {
    this.revision = -1;
  }

  /**
   * Reports each live body that is not a mover and whose box meets `box`. With `stillOnly`, active ones are left out.
   */
  search<M>(
    box: Box,
    places: Places<B>,
    stillOnly: boolean,
    shadow: Neighbours<B, M>,
    mover: M,
  ): void {
    const { around, bodies, boxes } = this;
    const inside =
      box[0] >= around[0] && box[1] >= around[1] && box[2] <= around[2] && box[3] <= around[3];
    if (!inside || this.revision !== places.still.revision)
      this.fill(box, places, stillOnly, shadow);
    for (let k = 0, i = 0; k < this.count; k++, i += 4) {
      const meetsInX = boxes[i] <= box[2] && boxes[i + 2] >= box[0];
      if (meetsInX && boxes[i + 1] <= box[3] && boxes[i + 3] >= box[1])
        shadow.meet(bodies[k], mover);
    }
  }

  private fill(
    box: Box,
    places: Places<B>,
    stillOnly: boolean,
    shadow: Pick<Neighbours<B, never>, "isMover">,
  ): void {
    const { around, bodies, boxes } = this;
    const shorter = Math.min(box[2] - box[0], box[3] - box[1]);
    const margin = shorter < Infinity ? MARGIN * shorter : 0;
    for (let side = 0; side < 4; side++) around[side] = box[side] + (side < 2 ? -margin : margin);
    this.revision = places.still.revision;
    this.count = 0;
    const note = (body: B) => {
      if (shadow.isMover(body)) return;
      const its = places.boxOf(body, spare);
      for (let side = 0; side < 4; side++) boxes[4 * this.count + side] = its[side];
      bodies[this.count++] = body;
    };
    places.still.near(around, note);
    if (!stillOnly) places.active(around, note);
  }
}
