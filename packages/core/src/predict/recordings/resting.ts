import { type Box, emptyBox } from "../../math/box.js";
import { boxTree } from "../../math/box-tree.js";
import type { RecordedIsland } from "./islands.js";

/** The islands that are at rest. They stay where they are, so they are found by place. */
export class RestingIslands<B> implements Iterable<RecordedIsland<B>> {
  private readonly islands = new Set<RecordedIsland<B>>();
  private index?: {
    near: (box: Box, visit: (island: RecordedIsland<B>) => void) => void;
    /** Those whose rules look at fixed bodies, or that write to a side channel. */
    reaching: RecordedIsland<B>[];
  };

  add(island: RecordedIsland<B>): void {
    this.islands.add(island);
    this.index = undefined;
  }

  delete(island: RecordedIsland<B>): void {
    if (this.islands.delete(island)) this.index = undefined;
  }

  clear(): void {
    this.islands.clear();
    this.index = undefined;
  }

  get size(): number {
    return this.islands.size;
  }

  /** Visits the islands that may have to do with something in a box, some perhaps twice. */
  around(box: Box, visit: (island: RecordedIsland<B>) => void): void {
    this.index ??= {
      near: boxTree([...this.islands], ({ members }) =>
        members.reduce((hull, { swept }) => swept.enclose(hull, 0, 0), emptyBox()),
      ),
      reaching: [...this.islands].filter(({ members }) =>
        members.some(({ ruleReads, writes }) => ruleReads.size || writes.size),
      ),
    };
    this.index.near(box, visit);
    for (const island of this.index.reaching) visit(island);
  }

  /** Whether any of them writes a side channel in its cycle. If there are any, ask after `around`. */
  writes(channel: object): boolean {
    return !!this.index?.reaching.some(({ members }) =>
      members.some(({ writes }) => writes.has(channel)),
    );
  }

  [Symbol.iterator](): Iterator<RecordedIsland<B>> {
    return this.islands.values();
  }
}
