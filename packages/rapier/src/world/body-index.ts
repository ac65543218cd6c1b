import { type Box, boxTree, emptyBox, extend } from "truearc/adapter";
import { type Body, FIXED } from "../engine/internals.js";
import type { BodyRef, Fixture } from "./body-ref.js";
import { clear, enclose } from "./geometry.js";
import type { Journal } from "./journal.js";
import type { WorldRef } from "./world-ref.js";

export type Query<T> = (box: Box, visit: (item: T) => void) => void;

/** The live world's bodies, and an index of the fixed ones. Each is rebuilt only after an edit to it. */
export class BodyIndex {
  bodies: Body[] = [];
  /** All that are not of the fixed type. */
  movers: BodyRef[] = [];
  private fixed: BodyRef[] = [];
  private tree?: Query<Fixture>;
  private listRevision = -1;

  constructor(
    private readonly worldRef: WorldRef,
    private readonly journal: Journal,
  ) {}

  update(): this {
    const { journal, worldRef } = this;
    const { bodies, colliders } = worldRef.world;
    journal.catchUp();
    if (this.listRevision === journal.listRevision) return this;
    this.listRevision = journal.listRevision;
    const loose = colliders.getAll().filter((each) => worldRef.bodyOf(each) === each);
    this.bodies = [...bodies.getAll(), ...loose];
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
    if (this.journal.hasEditedFixed) this.tree = undefined;
    this.journal.hasEditedFixed = false;
    this.tree ??= boxTree(this.fixed.flatMap(fixturesOf), ({ box }) => box);
    return this.tree;
  }
}

/** A collider follows its body only in the next step, and can be moved without it. Both places count. */
function fixturesOf(ref: BodyRef): Fixture[] {
  if (ref.fixtures) return ref.fixtures;
  const { body } = ref;
  const [origin, angle] = [body.translation(), body.rotation()];
  clear(ref.box);
  ref.fixtures = (ref.enabled ? ref.geometry.parts : []).map((part) => {
    const { collider, own } = part;
    const box = enclose(emptyBox(), part, origin, angle);
    enclose(box, own, collider.translation(), collider.rotation());
    extend(ref.box, ...box);
    return { ref, collider, box };
  });
  return ref.fixtures;
}
