import { clone, type ShadowHost } from "truearc/adapter";
import { type Body, listed, type Part, type Tree, type World } from "../engine/internals.js";
import type { Copies } from "./copies.js";
import type { TreeOwner } from "./mover-tree.js";
import type { StandIns } from "./stand-ins.js";

/** The side channel that stands for the order of Phaser's tree of movers. */
const TREE_ORDER = {};

/** Gives a shadow the order in which the live world would find movers, and says when that needs bodies that it lacks. */
export class MoverOrder implements TreeOwner {
  private host!: ShadowHost<Part>;
  /** The live bodies that Phaser would build its tree from, in order. */
  private bodies: Body[] = [];
  /** True until the core has been told of the movers that the shadow lacks. */
  private lacksSome = false;
  selfContained = true;
  private readonly tree: Tree;

  constructor(
    private readonly live: World,
    private readonly copies: Copies,
    private readonly standIns: StandIns,
  ) {
    // Any tree of the game's own Phaser has the class and the node size. The hook has wrapped two of this one's methods.
    const { insert, remove } = Object.getPrototypeOf(live.staticTree);
    this.tree = Object.assign(clone(live.staticTree), { insert, remove });
    this.tree.clear();
  }

  open(host: ShadowHost<Part>): void {
    this.host = host;
    this.bodies = this.standIns.sought.size ? [...listed(this.live.bodies)] : [];
    this.lacksSome = this.bodies.some((body) => body.enable && !this.copies.copyOf(body));
    this.selfContained = !this.lacksSome && !host.stillOnly;
  }

  /** A launch has brought a body into the world. */
  add(body: Body): void {
    if (this.standIns.sought.size && !this.bodies.includes(body)) this.bodies.push(body);
  }

  /** A destroyed body takes up room in the tree until a frame ends. */
  endFrame(): void {
    const { pendingDestroy } = this.live;
    if (!pendingDestroy.size || !this.bodies.length) return;
    const destroyed = new Set(listed(pendingDestroy));
    this.bodies = this.bodies.filter((body) => !destroyed.has(body));
  }

  /** Phaser builds its tree from every mover, so each has a say in its order. */
  beginStep(movers: readonly Body[]): void {
    const { host } = this;
    if (host.stillOnly || this.bodies.length)
      for (const body of movers) host.writes(TREE_ORDER, body);
  }

  needsOrder(copy: Body): void {
    const { host, copies } = this;
    host.reads(TREE_ORDER, copies.original(copy));
    if (host.stillOnly || !this.lacksSome) return;
    this.lacksSome = false;
    for (const body of this.bodies) if (body.enable) host.meet(body);
  }

  /** A body that the shadow lacks is taken to stay where it is, which is right for most. No search is after it. */
  build(): Tree {
    const { tree, copies, live } = this;
    const bodies = this.bodies.map((body) => copies.copyOf(body) ?? body);
    tree.clear();
    tree.load(live.updateTree ? bodies.filter((body) => body.enable) : bodies);
    return tree;
  }

  close(): void {
    this.bodies = [];
    this.tree.clear();
  }
}
