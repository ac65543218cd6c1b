import { type Box, boxTree, emptyBox, extend } from "truearc/adapter";
import { type Body, FIXED } from "../engine/internals.js";
import type { BodyRef } from "./body-ref.js";
import { clear, enclose, type Part } from "./geometry.js";
import type { Journal } from "./journal.js";
import type { WorldRef } from "./world-ref.js";

/** A collider of a fixed body. */
export interface Fixture {
  readonly ref: BodyRef;
  readonly part: Part;
  readonly box: Box;
}

export type Query<T> = (box: Box, visit: (item: T) => void) => void;

const isComposite = ({ geometry }: BodyRef) => geometry.composite;

/** The live world's bodies, and an index of the fixed ones. Each is rebuilt only after an edit to it. */
export class BodyIndex {
  bodies: Body[] = [];
  /** All that are not of the fixed type. */
  movers: BodyRef[] = [];
  private fixed: BodyRef[] = [];
  /** Whether a fixed body is made of pieces, as of the tree. */
  private fixedPieces = false;
  private tree?: Query<Fixture>;
  /** By fixed body, with the revision that they hold for. */
  private readonly fixtures = new WeakMap<BodyRef, { revision: number; list: Fixture[] }>();
  private listRevision = -1;
  private fixedRevision = -1;

  constructor(
    private readonly worldRef: WorldRef,
    private readonly journal: Journal,
  ) {}

  update(): this {
    const { journal, worldRef } = this;
    journal.catchUp();
    if (this.fixedRevision !== journal.fixedRevision) this.tree = undefined;
    this.fixedRevision = journal.fixedRevision;
    if (this.listRevision === journal.listRevision) return this;
    this.listRevision = journal.listRevision;
    const loose = worldRef.world.colliders
      .getAll()
      .filter((each) => worldRef.bodyOf(each) === each);
    this.bodies = [...worldRef.world.bodies.getAll(), ...loose];
    const refs = this.bodies.map((body) => worldRef.refOf(body));
    const fixed = refs.filter(({ type }) => type === FIXED);
    if (fixed.length !== this.fixed.length || fixed.some((ref, i) => ref !== this.fixed[i]))
      this.tree = undefined;
    this.fixed = fixed;
    this.movers = refs.filter(({ type }) => type !== FIXED);
    return this;
  }

  /** Finds the colliders of fixed bodies, and leaves each such body's `box` up to date. */
  fixturesIn(): Query<Fixture> {
    if (this.tree) return this.tree;
    this.fixedPieces = this.fixed.some(isComposite);
    this.tree = boxTree(
      this.fixed.flatMap((ref) => this.fixturesOf(ref)),
      ({ box }) => box,
    );
    return this.tree;
  }

  /** Whether any body has a shape that is made of several pieces. */
  hasComposite(): boolean {
    this.fixturesIn();
    return this.fixedPieces || this.movers.some(isComposite);
  }

  private fixturesOf(ref: BodyRef): Fixture[] {
    let known = this.fixtures.get(ref);
    if (known?.revision !== ref.revision) {
      known = { revision: ref.revision, list: place(ref) };
      this.fixtures.set(ref, known);
    }
    clear(ref.box);
    for (const { box } of known.list) extend(ref.box, ...box);
    return known.list;
  }
}

/** A collider follows its body only in the next step, and can be moved without it. Both places count. */
function place(ref: BodyRef): Fixture[] {
  if (!ref.enabled) return [];
  const { body, geometry } = ref;
  const [origin, angle] = [body.translation(), body.rotation()];
  return geometry.parts.map((part) => {
    const { collider, own } = part;
    const box = enclose(emptyBox(), part, origin, angle);
    return { ref, part, box: enclose(box, own, collider.translation(), collider.rotation()) };
  });
}
