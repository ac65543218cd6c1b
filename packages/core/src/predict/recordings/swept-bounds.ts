import { type Box, emptyBox, extend, grown } from "../../math/box.js";
import { Ring } from "./ring.js";

/** Steps are also boxed in blocks of 2 to this power, so that most are never looked at. */
const BLOCK_BITS = 4;
export const BLOCK = 1 << BLOCK_BITS;

/** Whether the box at `i` in one array meets that at `j` in another. */
function meet(a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number): boolean {
  return a[i] <= b[j + 2] && a[i + 2] >= b[j] && a[i + 1] <= b[j + 3] && a[i + 3] >= b[j + 1];
}

/** The box that a body sweeps in each of a run of steps. Steps are numbered by the world's count at their end. */
export class SweptBounds {
  private boxes: Ring;
  private blocks: Ring;
  private block = -1;

  /** `steps` is how many it is expected to hold at once. */
  constructor(steps = 0) {
    this.boxes = new Ring(4, steps + 2 * BLOCK);
    this.blocks = new Ring(4, (steps >> BLOCK_BITS) + 2);
  }

  /** A swept bounds that is this box in every step. */
  static still(box: Box): SweptBounds {
    const swept = new SweptBounds();
    swept.boxes = swept.blocks = new Ring(4, 1);
    swept.boxes.data.set(box);
    return swept;
  }

  /** A swept bounds that holds those of some bodies in these steps, block by block. */
  static around(bodies: Iterable<{ swept: SweptBounds }>, from: number, to: number): SweptBounds {
    const all = [...bodies];
    const hull = new SweptBounds(Math.max(0, to - from));
    let box = emptyBox();
    for (let step = from; step <= to; step++) {
      if (step === from || step % BLOCK === 0)
        box = all.reduce((around, { swept }) => swept.enclose(around, step, step), emptyBox());
      hull.add(step, box, from);
    }
    return hull;
  }

  /** Adds the next step. Those before `first` may be forgotten. */
  add(step: number, box: Box, first: number): void {
    const i = this.boxes.next(step, first);
    const block = step >> BLOCK_BITS;
    const j = this.blocks.next(block, first >> BLOCK_BITS);
    const [boxes, blocks] = [this.boxes.data, this.blocks.data];
    const fresh = block !== this.block;
    this.block = block;
    for (let side = 0; side < 2; side++) {
      const low = box[side];
      const high = box[side + 2];
      boxes[i + side] = low;
      boxes[i + side + 2] = high;
      if (fresh || low < blocks[j + side]) blocks[j + side] = low;
      if (fresh || high > blocks[j + side + 2]) blocks[j + side + 2] = high;
    }
  }

  /** Makes the boxes of some steps those of as many later ones. The rest are forgotten. */
  postpone(by: number, from: number, to: number): void {
    const boxes: Box[] = [];
    for (let step = from; step <= to; step++) {
      const i = this.boxes.at(step);
      boxes.push([...this.boxes.data.subarray(i, i + 4)] as Box);
    }
    this.block = -1;
    for (const [i, box] of boxes.entries()) this.add(from + by + i, box, from + by);
  }

  /** Makes it the same box in every step to come: the one that holds these steps, with a margin. */
  freeze(from: number, to: number, margin = 0): void {
    const box = emptyBox();
    const { data } = this.boxes;
    for (let step = from; step <= to; step++) {
      const i = this.boxes.at(step);
      extend(box, data[i], data[i + 1], data[i + 2], data[i + 3]);
    }
    this.boxes = this.blocks = new Ring(4, 1);
    this.boxes.data.set(grown(box, margin));
  }

  /** Whether its lower corner at one step is within a share of its size from that at another. */
  shiftsAtMost(share: number, from: number, to: number): boolean {
    const { data } = this.boxes;
    const i = this.boxes.at(from);
    const j = this.boxes.at(to);
    const shift = Math.abs(data[j] - data[i]) + Math.abs(data[j + 1] - data[i + 1]);
    return shift <= share * (data[i + 2] - data[i] + data[i + 3] - data[i + 1]);
  }

  /** Extends a box around the blocks that hold these steps. */
  enclose(box: Box, from: number, to: number): Box {
    const { data } = this.blocks;
    for (let block = from >> BLOCK_BITS; block <= to >> BLOCK_BITS; block++) {
      const i = this.blocks.at(block);
      extend(box, data[i], data[i + 1], data[i + 2], data[i + 3]);
    }
    return box;
  }

  /** Whether it meets a box in any of these steps. */
  meetsBox(box: Box, from: number, to: number): boolean {
    const { boxes, blocks } = this;
    for (let step = from; step <= to; step++) {
      if (!meet(blocks.data, blocks.at(step >> BLOCK_BITS), box, 0)) step |= BLOCK - 1;
      else if (meet(boxes.data, boxes.at(step), box, 0)) return true;
    }
    return false;
  }

  /** Whether it meets another swept bounds within one and the same of these steps. */
  meets(other: SweptBounds, from: number, to: number): boolean {
    const { boxes, blocks } = this;
    for (let step = from; step <= to; step++) {
      const block = step >> BLOCK_BITS;
      if (!meet(blocks.data, blocks.at(block), other.blocks.data, other.blocks.at(block))) {
        step |= BLOCK - 1;
      } else if (meet(boxes.data, boxes.at(step), other.boxes.data, other.boxes.at(step))) {
        return true;
      }
    }
    return false;
  }
}
