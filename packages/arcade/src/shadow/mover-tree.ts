import { extend, setVec } from "truearc/adapter";
import type { Body, Tree } from "../engine/internals.js";
import type { Query } from "../engine/scenery.js";
import type { Held } from "./copies.js";

/** What the tree needs of its shadow. */
export interface TreeOwner {
  /** True if the shadow holds every mover and has nothing to do with recordings, so that little turns on which searches need the real tree. */
  readonly selfContained: boolean;
  /** A search has found this copy, and its outcome turns on the real tree. */
  needsOrder(copy: Body): void;
  /** A real tree of all the world's movers, with copies in the place of those that the shadow holds. */
  build(): Tree;
}

/** Sorts in place. Movers mostly keep their order from step to step, and then this is one pass. */
function sortByLeft(entries: Held[]): void {
  let moves = 0;
  for (let i = 1; i < entries.length && moves <= entries.length; i++) {
    const entry = entries[i];
    let place = i;
    for (; place && entries[place - 1].left > entry.left; place--)
      entries[place] = entries[place - 1];
    entries[place] = entry;
    moves += i - place;
  }
  if (moves > entries.length) entries.sort((a, b) => a.left - b.left);
}

/**
 * A shadow's tree of movers. Phaser builds that in each step from every mover of the world, so even one that meets
 * nothing has a say in the order of a search's results. Most searches find one body at most, and then a sweep along
 * the x axis gives the same. Only for the others is the real tree built.
 */
export class MoverTree implements Tree {
  private entries: Held[] = [];
  private sorted = false;
  private built?: Tree;
  /** How far to the left and to the right of its `left` any entry reaches. */
  private reachLeft = 0;
  private reachRight = 0;

  constructor(private readonly owner: TreeOwner) {}

  hold(entries: Held[]): void {
    this.entries = entries;
    this.sorted = false;
  }

  /** The movers have moved, and no collider has run. */
  startStep(): void {
    this.built = undefined;
    this.sorted = false;
    this.reachLeft = this.reachRight = 0;
    for (const entry of this.entries) {
      const { position, width } = entry.copy;
      entry.left = entry.corners[0] = entry.corners[2] = position.x;
      entry.corners[1] = entry.corners[3] = position.y;
      if (width > this.reachRight) this.reachRight = width;
    }
  }

  /** False once the rest of this step's searches go straight to the real tree, so that moves need not be told. */
  get sweeps(): boolean {
    return !this.built || !this.owner.selfContained;
  }

  /** A separation may have moved a copy. */
  moved(entry: Held): void {
    const { copy } = entry;
    const { x, y } = copy.position;
    extend(entry.corners, x, y, x, y);
    this.reachLeft = Math.max(this.reachLeft, entry.left - x);
    this.reachRight = Math.max(this.reachRight, x + copy.width - entry.left);
  }

  load(): void {
    this.built = undefined;
    for (const { copy: body, loaded } of this.entries) setVec(loaded, body.position);
  }

  search(query: Query): Body[] {
    const { entries, owner } = this;
    if (this.built && !this.sweeps) {
      const results = this.built.search(query);
      // One of them is the body that searches.
      if (results.length > 2) owner.needsOrder(results[0]);
      return results;
    }
    const { minX, minY, maxX, maxY } = query;
    const found: Body[] = [];
    let seeker: Body | undefined;
    let sure = true;
    // The pixel to spare is for rounding.
    const last = maxX + this.reachLeft + 1;
    for (let i = this.firstFrom(minX - this.reachRight - 1); i < entries.length; i++) {
      const { copy: body, left, corners, sought } = entries[i];
      if (left > last) break;
      const { position, width, height } = body;
      const { x, y } = position;
      if (y > maxY || y + height < minY || x > maxX || x + width < minX || !body.enable) continue;
      // The box of a search is that of the body which makes it, and Phaser passes over that one.
      if (!seeker && x === minX && y === minY && x + width === maxX && y + height === maxY)
        seeker = body;
      else if (sought) {
        found.push(body);
        // The real tree may miss a body that has been pushed into the box since it was built.
        sure &&= corners[2] <= maxX && corners[3] <= maxY;
        sure &&= corners[0] + width >= minX && corners[1] + height >= minY;
      }
    }
    // Two bodies in the very same place cannot be told apart.
    const twins =
      seeker && found.some(({ position }) => position.x === minX && position.y === minY);
    if (sure && found.length < 2 && !twins) return found;
    for (const copy of found) owner.needsOrder(copy);
    if (seeker) owner.needsOrder(seeker);
    this.built ??= this.build();
    return this.built.search(query);
  }

  /** The place of the first entry whose `left` is no less than this. */
  private firstFrom(left: number): number {
    const { entries } = this;
    if (!this.sorted) sortByLeft(entries);
    this.sorted = true;
    let low = 0;
    for (let high = entries.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (entries[middle].left < left) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private build(): Tree {
    const swap = () => {
      for (const { copy: body, loaded } of this.entries) {
        const { x, y } = body.position;
        setVec(body.position, loaded);
        loaded.x = x;
        loaded.y = y;
      }
    };
    swap();
    const tree = this.owner.build();
    swap();
    return tree;
  }

  clear(): void {}
  insert(): void {}
  remove(): void {}
}
