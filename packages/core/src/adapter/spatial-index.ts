import { type Box, emptyBox } from "../math/box.js";
import { boxTree } from "../math/box-tree.js";
import type { StillPlaces } from "./world-view.js";

type Query<B> = (box: Box, visit: (body: B) => void) => void;

/** Fills `into` with a body's broadphase box, and gives that back. */
type BoxReader<B> = (body: B, into: Box) => Box;

/** The kept tree is built anew once more than this share of the still bodies are not in it. */
const MAX_LOOSE_SHARE = 1 / 8;

/** Finds the bodies of one world view by their boxes. */
export interface Places<B> {
  still: StillPlaces<B>;
  active: Query<B>;
  boxOf: BoxReader<B>;
}

const spare = emptyBox();

/** A tree that is not built unless it is asked. */
function lazyTree<B>(bodies: readonly B[], boxOf: BoxReader<B>): Query<B> {
  let tree: Query<B> | undefined;
  return (box, visit) => {
    if (!bodies.length) return;
    tree ??= boxTree(bodies, (body) => boxOf(body, spare));
    tree(box, visit);
  };
}

/** For engines that have no spatial index. It keeps its tree of still bodies from one call to the next. */
export class SpatialIndex<B> {
  private readonly slots = new Map<B, number>();
  private bodies: B[] = [];
  private boxes = new Float64Array(0);
  /** For each slot, the last look that found its body still and in its box. */
  private seen = new Uint32Array(0);
  private looks = 0;
  private revision = 0;
  private lastKept = 0;
  private tree: (box: Box, visit: (slot: number) => void) => void = () => {};

  constructor(private readonly boxOf: BoxReader<B>) {}

  look(bodies: readonly B[], isActive: (body: B) => boolean): Places<B> {
    const { boxes, boxOf } = this;
    const active: B[] = [];
    let loose: B[] = [];
    const look = ++this.looks;
    let kept = 0;
    let next = 0;
    let changed = false;
    for (let i = 0; i < bodies.length; i++) {
      const body = bodies[i];
      if (isActive(body)) {
        active.push(body);
        continue;
      }
      // Bodies mostly come in the order of their slots.
      const slot = this.bodies[next] === body ? next : (this.slots.get(body) ?? -1);
      const box = boxOf(body, spare);
      if (slot >= 0) next = slot + 1;
      const stayed =
        slot >= 0 &&
        boxes[4 * slot] === box[0] &&
        boxes[4 * slot + 1] === box[1] &&
        boxes[4 * slot + 2] === box[2] &&
        boxes[4 * slot + 3] === box[3];
      if (stayed) {
        changed ||= this.seen[slot] !== look - 1;
        this.seen[slot] = look;
        kept++;
      } else loose.push(body);
    }
    if (changed || loose.length || kept !== this.lastKept) this.revision++;
    // Loose bodies are not remembered, so the next look counts as a change too.
    this.lastKept = loose.length ? -1 : kept;
    if (Math.max(loose.length, this.bodies.length - kept) > MAX_LOOSE_SHARE * kept) {
      this.build([...this.bodies.filter((_, slot) => this.seen[slot] === look), ...loose], bodies);
      loose = [];
    }
    return {
      still: { near: this.query(look, lazyTree(loose, boxOf)), revision: this.revision },
      active: lazyTree(active, boxOf),
      boxOf,
    };
  }

  private build(still: B[], order: readonly B[]): void {
    const wanted = new Set(still);
    const bodies = order.filter((body) => wanted.delete(body));
    this.slots.clear();
    this.bodies = bodies;
    this.boxes = new Float64Array(4 * bodies.length);
    this.seen = new Uint32Array(bodies.length).fill(this.looks);
    this.tree = boxTree([...bodies.keys()], (slot) => {
      const box = this.boxOf(bodies[slot], spare);
      this.slots.set(bodies[slot], slot);
      for (let side = 0; side < 4; side++) this.boxes[4 * slot + side] = box[side];
      return box;
    });
  }

  /** A callback may predict, so a later look at the same world can come while this one is in use. */
  private query(look: number, loose: Query<B>): Query<B> {
    const { tree, bodies, seen } = this;
    let visitor: (body: B) => void;
    const visitSlot = (slot: number) => {
      if (seen[slot] >= look) visitor(bodies[slot]);
    };
    return (box, visit) => {
      const outer = visitor;
      visitor = visit;
      tree(box, visitSlot);
      visitor = outer;
      loose(box, visit);
    };
  }
}
