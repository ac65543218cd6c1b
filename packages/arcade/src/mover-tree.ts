import { clone, setVec } from "truearc/adapter";
import type { Body, Tree } from "./internals.js";
import type { Query } from "./scenery.js";

/** Building the tree costs about as much as this many scans. */
const SCANS_PER_BUILD = 16;

const meets = (query: Query, x: number, y: number, { width, height }: Body) =>
  x <= query.maxX && y <= query.maxY && x + width >= query.minX && y + height >= query.minY;

/**
 * A shadow's tree of movers. Phaser builds that in each step from every mover of the world, so even one that meets
 * nothing has a say in the order of a search's results. Most searches find one body at most, and then a scan gives
 * the same. For the others this says so, and builds the real tree.
 */
export class MoverTree implements Tree {
  private bodies: Body[] = [];
  /** Where each was when Phaser would have built the tree. */
  private readonly corners: { x: number; y: number }[] = [];
  private built?: Tree;
  private scans = 0;
  /** True if the shadow holds every mover, so that building the tree asks for no more. */
  whole = false;

  constructor(
    /** Any tree of the game's own Phaser. */
    private readonly model: Tree,
    /** Whether a search can be after this body. */
    private readonly sought: (body: Body) => boolean,
    private readonly needsAll: () => void,
  ) {}

  load(bodies: Body[]): void {
    const { corners } = this;
    this.built = undefined;
    this.scans = 0;
    this.bodies = bodies.slice();
    for (let i = 0; i < bodies.length; i++) {
      corners[i] ??= { x: 0, y: 0 };
      setVec(corners[i], bodies[i].position);
    }
  }

  search(query: Query): Body[] {
    const { bodies, corners } = this;
    if (this.built) return this.built.search(query);
    if (this.whole && ++this.scans > SCANS_PER_BUILD) return this.build().search(query);
    const found: Body[] = [];
    let seekers = 0;
    for (let i = 0; i < bodies.length; i++) {
      const body = bodies[i];
      const { x, y } = body.position;
      const met = meets(query, corners[i].x, corners[i].y, body);
      if (!(met || meets(query, x, y, body)) || !body.enable) continue;
      // The box of a search is that of the body which makes it, and Phaser passes over that one.
      const seeker =
        x === query.minX &&
        y === query.minY &&
        x + body.width === query.maxX &&
        y + body.height === query.maxY;
      if (seeker ? seekers++ : this.sought(body) && (!met || found.push(body) > 1))
        return this.build().search(query);
    }
    return found.filter((body) => meets(query, body.position.x, body.position.y, body));
  }

  private build(): Tree {
    const { bodies, corners } = this;
    if (!this.whole) this.needsAll();
    const swap = () =>
      bodies.forEach(({ position }, i) => {
        const { x, y } = position;
        if (x === corners[i].x && y === corners[i].y) return;
        setVec(position, corners[i]);
        setVec(corners[i], { x, y });
      });
    const tree = clone(this.model);
    tree.clear();
    swap();
    tree.load(bodies);
    swap();
    this.built = tree;
    return tree;
  }

  clear(): void {}
  insert(): void {}
  remove(): void {}
}
