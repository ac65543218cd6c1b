import { clone, extend, type ShadowHost } from "truearc/adapter";
import {
  type Body,
  listed,
  type Part,
  type Query,
  type Tree,
  type World,
} from "../engine/internals.js";
import { type Held, heldAs, isCopy, original } from "../world/held.js";
import type { Copies } from "./copies.js";

/** The side channel that stands for the order of Phaser's tree of movers. */
const TREE_ORDER = {};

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
 * nothing has a say in the order of a search's results. Most searches find one other body at most, and then a sweep
 * along the x axis gives the same. Only for the rest is the real tree built, and the missing movers are asked for.
 */
export class MoverTree implements Tree {
  private host!: ShadowHost<Part>;
  private entries: Held[] = [];
  private sorted = false;
  /** How far to the left and to the right of its `left` any entry reaches. */
  private reachLeft = 0;
  private reachRight = 0;
  /** The bodies that Phaser would build its tree from, in order: copies, and live ones where the shadow has none. */
  private bodies: Body[] = [];
  /** True until the core has been told of the movers that the shadow lacks. */
  private lacksSome = false;
  /** True if the shadow holds every mover and has nothing to do with recordings, so that little turns on which searches need the real tree. */
  private selfContained = true;
  private readonly real: Tree;
  private built = false;

  constructor(
    private readonly live: World,
    private readonly copies: Copies,
  ) {
    // Any tree of the game's own Phaser has the class and the node size. The hook has wrapped two of this one's methods.
    const { insert, remove } = Object.getPrototypeOf(live.staticTree);
    this.real = Object.assign(clone(live.staticTree), { insert, remove });
    this.real.clear();
  }

  /** To be called whenever the shadow's movers or the live ones have changed. Unless a collider `seeks` movers, only recordings need their places. */
  open(host: ShadowHost<Part>, seeks: boolean): void {
    const { copies } = this;
    const traced = seeks || host.stillOnly ? copies.movers : [];
    this.host = host;
    this.entries = traced.map((body) => heldAs(copies.of(body) as Body));
    this.sorted = false;
    this.bodies = seeks ? listed(this.live.bodies).map((body) => copies.of(body) ?? body) : [];
    this.lacksSome = this.bodies.some((body) => body.enable && !isCopy(body));
    this.selfContained = !this.lacksSome && !host.stillOnly;
  }

  close(): void {
    this.entries = [];
    this.bodies = [];
    this.real.clear();
  }

  /** A launch has brought a copy into the world. */
  insert(body: Body): void {
    if (this.entries.length && !this.bodies.includes(body)) this.bodies.push(body);
  }

  /** A destroyed body takes up room in the tree until a frame ends. */
  endFrame(): void {
    const { pendingDestroy } = this.live;
    if (!pendingDestroy.size) return;
    const destroyed = new Set(listed(pendingDestroy));
    this.bodies = this.bodies.filter((body) => !destroyed.has(original(body)));
  }

  /** Each mover has a say in the order of the tree. */
  beginStep(): void {
    for (const { live } of this.entries) this.host.writes(TREE_ORDER, live);
  }

  /** The movers have moved, and no collider has run. */
  place(): void {
    this.built = this.sorted = false;
    this.reachLeft = this.reachRight = 0;
    for (const entry of this.entries) {
      const { position, width } = entry.copy;
      entry.left = entry.corners[0] = entry.corners[2] = position.x;
      entry.corners[1] = entry.corners[3] = position.y;
      if (width > this.reachRight) this.reachRight = width;
    }
  }

  /** A separation may have moved a mover's copy. */
  moved(copy: Body): void {
    if (this.built && this.selfContained) return;
    const { left, corners } = heldAs(copy);
    const { x, y } = copy.position;
    extend(corners, x, y, x, y);
    this.reachLeft = Math.max(this.reachLeft, left - x);
    this.reachRight = Math.max(this.reachRight, x + copy.width - left);
  }

  /** Phaser would build its tree now. */
  load(): void {
    this.built = false;
    for (const { copy, loaded } of this.entries) {
      loaded.x = copy.position.x;
      loaded.y = copy.position.y;
    }
  }

  search(query: Query): Body[] {
    if (this.built && this.selfContained) {
      const results = this.real.search(query);
      // One of them is the body that searches.
      if (results.length > 2) this.needsOrder(results[0]);
      return results;
    }
    const { entries } = this;
    const { minX, minY, maxX, maxY } = query;
    const found: Body[] = [];
    let seeker: Body | undefined;
    let sure = true;
    // The pixel to spare is for rounding.
    const last = maxX + this.reachLeft + 1;
    for (let i = this.firstFrom(minX - this.reachRight - 1); i < entries.length; i++) {
      const { copy, left, corners, sought } = entries[i];
      if (left > last) break;
      const { position, width, height } = copy;
      const { x, y } = position;
      if (y > maxY || y + height < minY || x > maxX || x + width < minX || !copy.enable) continue;
      if (x === minX && y === minY && x + width === maxX && y + height === maxY) {
        // The box of a search is that of the body which makes it. Two in the very same place cannot be told apart.
        sure &&= !seeker;
        seeker = copy;
      } else if (!sought) continue;
      else {
        // The real tree may miss a body that has been pushed into the box since it was built.
        sure &&= corners[2] <= maxX && corners[3] <= maxY;
        sure &&= corners[0] + width >= minX && corners[1] + height >= minY;
      }
      found.push(copy);
    }
    // Phaser passes over the seeker, unless that is a static body and this one only lies exactly on it.
    if (sure && found.length < (seeker ? 3 : 2)) return found;
    for (const copy of found) this.needsOrder(copy);
    if (!this.built) this.build();
    return this.real.search(query);
  }

  clear(): void {}
  remove(): void {}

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

  /** A search has found this copy, and its outcome turns on the real tree. */
  private needsOrder(copy: Body): void {
    const { host } = this;
    host.reads(TREE_ORDER, original(copy));
    if (host.stillOnly || !this.lacksSome) return;
    this.lacksSome = false;
    for (const body of this.bodies) if (body.enable && !isCopy(body)) host.meet(body);
  }

  /** A body that the shadow lacks is taken to stay where it is, which is right for most. No search is after it. */
  private build(): void {
    const { real, bodies, live } = this;
    this.swapPlaces();
    real.clear();
    real.load(live.updateTree ? bodies.filter((body) => body.enable) : bodies);
    this.swapPlaces();
    this.built = true;
  }

  /** Puts the copies where they were when Phaser would have built its tree, or back again. */
  private swapPlaces(): void {
    for (const { copy, loaded } of this.entries) {
      const { x, y } = copy.position;
      copy.position.set(loaded.x, loaded.y);
      loaded.x = x;
      loaded.y = y;
    }
  }
}
