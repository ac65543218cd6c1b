import { type Box, boxTree, emptyBox, extend } from "truearc/adapter";
import { type Body, FIXED } from "./engine.js";
import type { Entry } from "./entry.js";
import { clear, enclose, type Part } from "./geometry.js";
import type { Journal } from "./journal.js";
import type { Space } from "./space.js";

/** A collider of a fixed body. */
export interface Fixture {
  readonly entry: Entry;
  readonly part: Part;
  readonly box: Box;
}

export type Query<T> = (box: Box, visit: (item: T) => void) => void;

const isComposite = ({ geometry }: Entry) => geometry.composite;

/** The live world's bodies, and an index of the fixed ones. Each is rebuilt only after an edit to it. */
export class BodyIndex {
  bodies: Body[] = [];
  /** All that are not of the fixed type. */
  movers: Entry[] = [];
  private fixed: Entry[] = [];
  /** Whether a fixed body is made of pieces, as of the tree. */
  private fixedPieces = false;
  private tree?: Query<Fixture>;
  /** By fixed body, with the revision that they hold for. */
  private readonly fixtures = new WeakMap<Entry, { revision: number; list: Fixture[] }>();
  private roster = -1;
  private scenery = -1;

  constructor(
    private readonly space: Space,
    private readonly journal: Journal,
  ) {}

  update(): this {
    const { journal, space } = this;
    journal.catchUp();
    if (this.scenery !== journal.scenery) this.tree = undefined;
    this.scenery = journal.scenery;
    if (this.roster === journal.roster) return this;
    this.roster = journal.roster;
    const loose = space.world.colliders.getAll().filter((each) => space.bodyOf(each) === each);
    this.bodies = [...space.world.bodies.getAll(), ...loose];
    const entries = this.bodies.map((body) => space.entryOf(body));
    const fixed = entries.filter(({ type }) => type === FIXED);
    if (fixed.length !== this.fixed.length || fixed.some((entry, i) => entry !== this.fixed[i]))
      this.tree = undefined;
    this.fixed = fixed;
    this.movers = entries.filter(({ type }) => type !== FIXED);
    return this;
  }

  /** Finds the colliders of fixed bodies, and leaves each such body's `box` up to date. */
  fixturesIn(): Query<Fixture> {
    if (this.tree) return this.tree;
    this.fixedPieces = this.fixed.some(isComposite);
    this.tree = boxTree(
      this.fixed.flatMap((entry) => this.fixturesOf(entry)),
      ({ box }) => box,
    );
    return this.tree;
  }

  /** Whether any body has a shape that is made of several pieces. */
  hasComposite(): boolean {
    this.fixturesIn();
    return this.fixedPieces || this.movers.some(isComposite);
  }

  private fixturesOf(entry: Entry): Fixture[] {
    let known = this.fixtures.get(entry);
    if (known?.revision !== entry.revision) {
      known = { revision: entry.revision, list: place(entry) };
      this.fixtures.set(entry, known);
    }
    clear(entry.box);
    for (const { box } of known.list) extend(entry.box, ...box);
    return known.list;
  }
}

/** A collider follows its body only in the next step, and can be moved without it. Both places count. */
function place(entry: Entry): Fixture[] {
  if (!entry.enabled) return [];
  const { body, geometry } = entry;
  const [origin, angle] = [body.translation(), body.rotation()];
  return geometry.parts.map((part) => {
    const { collider, own } = part;
    const box = enclose(emptyBox(), part, origin, angle);
    return { entry, part, box: enclose(box, own, collider.translation(), collider.rotation()) };
  });
}
