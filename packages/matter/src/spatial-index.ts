import { type Box, boxTree, emptyBox, extend, overlap, type Scene } from "truearc/adapter";
import { type Body, boxOf, meets } from "./internals.js";

type Query = Scene<Body>["near"];

/** The kept tree is built anew once more than this share of the still bodies are not in it. */
const MAX_LOOSE_SHARE = 1 / 8;

/** Building a tree costs about as much as this many passes over its bodies. */
const SCANS_BEFORE_TREE = 8;

/** Finds the bodies of one scene by their boxes. */
export interface Places {
  /** The fixed and the sleeping bodies. */
  still: Query;
  active: Query;
  /** Stays the same from scene to scene for as long as `still` gives the same answers. */
  edition: number;
}

/** Skips boxes that miss all the bodies, and builds a tree only for the others. */
function lazyTree(bodies: readonly Body[]): Query {
  const hull = emptyBox();
  for (const { bounds } of bodies)
    extend(hull, bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y);
  let tree: Query | undefined;
  let scans = 0;
  return (box, visit) => {
    if (!overlap(hull, box)) return;
    if (++scans > SCANS_BEFORE_TREE) {
      tree ??= boxTree(bodies, boxOf);
      tree(box, visit);
    } else for (const body of bodies) if (meets(body, box)) visit(body);
  };
}

/** Matter has no spatial index. This one keeps its tree of still bodies from one call to the next. */
export class SpatialIndex {
  private readonly slots = new Map<Body, number>();
  private bodies: Body[] = [];
  private boxes = new Float64Array(0);
  /** For each slot, the last look that found its body still and in its box. */
  private seen = new Uint32Array(0);
  private looks = 0;
  private edition = 0;
  private lastKept = 0;
  private tree: (box: Box, visit: (slot: number) => void) => void = () => {};

  look(bodies: readonly Body[], isActive: (body: Body) => boolean): Places {
    const { boxes } = this;
    const active: Body[] = [];
    let loose: Body[] = [];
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
      const { min, max } = body.bounds;
      if (slot >= 0) next = slot + 1;
      const stayed =
        slot >= 0 &&
        boxes[4 * slot] === min.x &&
        boxes[4 * slot + 1] === min.y &&
        boxes[4 * slot + 2] === max.x &&
        boxes[4 * slot + 3] === max.y;
      if (stayed) {
        changed ||= this.seen[slot] !== look - 1;
        this.seen[slot] = look;
        kept++;
      } else loose.push(body);
    }
    if (changed || loose.length || kept !== this.lastKept) this.edition++;
    // Loose bodies are not remembered, so the next look counts as a change too.
    this.lastKept = loose.length ? -1 : kept;
    if (Math.max(loose.length, this.bodies.length - kept) > MAX_LOOSE_SHARE * kept) {
      this.build([...this.bodies.filter((_, slot) => this.seen[slot] === look), ...loose], bodies);
      loose = [];
    }
    return {
      still: this.query(look, lazyTree(loose)),
      active: lazyTree(active),
      edition: this.edition,
    };
  }

  private build(still: Body[], order: readonly Body[]): void {
    const wanted = new Set(still);
    const bodies = order.filter((body) => wanted.delete(body));
    this.slots.clear();
    this.bodies = bodies;
    this.boxes = new Float64Array(4 * bodies.length);
    this.seen = new Uint32Array(bodies.length).fill(this.looks);
    this.tree = boxTree([...bodies.keys()], (slot) => {
      const box = boxOf(bodies[slot]);
      this.slots.set(bodies[slot], slot);
      for (let side = 0; side < 4; side++) this.boxes[4 * slot + side] = box[side];
      return box;
    });
  }

  /** A callback may predict, so a later look at the same world can come while this one is in use. */
  private query(look: number, loose: Query): Query {
    const { tree, bodies, seen } = this;
    let visitor: (body: Body) => void;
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
