import { type Box, boxTree } from "truearc/adapter";
import { type Body, boxOf } from "../engine/internals.js";
import type { CopyMap } from "./copy.js";

/**
 * A fixed compound may be a whole level, and Matter tests all its parts in each step. So its copy
 * lists only the parts that a mover is near, and those are copied as they are reached.
 */
export class FixedCompound {
  private readonly query: (box: Box, visit: (index: number) => void) => void;
  private readonly near = new Set<number>();

  constructor(
    private readonly body: Body,
    private readonly map: CopyMap,
  ) {
    const { parts } = body;
    // The first part is the hull, which collides only if it has no other.
    this.query = boxTree([...parts.keys()].slice(1), (index) => boxOf(parts[index]));
    map.copyOf(body).parts.push(map.partOf(parts[1]));
  }

  /** Takes note of a mover's box in the step under way. */
  reach(box: Box): void {
    this.query(box, (index) => this.near.add(index));
  }

  /** Lists the parts that were reached, in their own order. */
  update(): void {
    const { body, map, near } = this;
    if (!near.size) return;
    const { parts } = map.copyOf(body);
    parts.length = 1;
    for (const index of [...near].sort((a, b) => a - b)) parts.push(map.partOf(body.parts[index]));
    near.clear();
  }
}
