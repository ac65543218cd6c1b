import { BodyMap } from "truearc/adapter";
import { copyPart } from "../engine/copy-body.js";
import {
  type Body,
  type Constraint,
  copyVec,
  type Pair,
  type Vertex,
} from "../engine/internals.js";
import type { Modules } from "../engine/runtime.js";

/** Gives the copy of a body or of a part. */
export type PartOf = (part: Body) => Body;

/** The copies of live bodies, and of their parts, that one shadow or checkpoint holds. */
export class CopyMap extends BodyMap<Body> {
  /** `prepare` is called with each new copy of a part, and the live one. */
  constructor(private readonly prepare?: (copy: Body, part: Body) => void) {
    super();
  }

  /** Copies a live body with all its parts, or with `source` one of that map's copies. */
  copyBody(body: Body, source?: CopyMap): Body {
    const copy = this.copy(body, source);
    for (let i = 1; i < body.parts.length; i++) {
      const part = this.copy(body.parts[i], source);
      part.parent = copy;
      copy.parts.push(part);
    }
    return copy;
  }

  /** The copy of a live part. Its body is copied too, if it has not been. */
  readonly partOf: PartOf = (part) => {
    if (!this.copies.has(part.parent)) this.copyBody(part.parent);
    if (!this.copies.has(part)) this.copy(part).parent = this.copyOf(part.parent);
    return this.copyOf(part);
  };

  /** Copies one part, or a compound without its parts. */
  copy(part: Body, source?: CopyMap): Body {
    const original = source ? source.original(part) : part;
    const copy = this.add(original, copyPart(part));
    this.prepare?.(copy, original);
    return copy;
  }
}

/** A copy of a pair, with the impulses that warm-start it. Matter makes the objects, so that they have its hidden classes. */
export function copyPair(matter: Modules, from: Pair, partOf: PartOf): Pair {
  const [bodyA, bodyB] = [partOf(from.bodyA), partOf(from.bodyB)];
  // A vertex that its body no longer has never moves again, so it can stay the live one.
  const vertexOf = <V extends Vertex | null | undefined>(vertex: V) => {
    if (!vertex) return vertex;
    const { index } = vertex;
    if (from.bodyA.vertices[index] === vertex) return bodyA.vertices[index];
    return from.bodyB.vertices[index] === vertex ? bodyB.vertices[index] : vertex;
  };
  const was = from.collision;
  const collision = matter.Collision.create(partOf(was.bodyA), partOf(was.bodyB));
  const pair = matter.Pair.create(collision, 0);
  Object.assign(collision, was, {
    pair,
    bodyA: collision.bodyA,
    bodyB: collision.bodyB,
    parentA: partOf(was.parentA),
    parentB: partOf(was.parentB),
    normal: copyVec(was.normal),
    tangent: copyVec(was.tangent),
    penetration: copyVec(was.penetration),
    supports: was.supports.map(vertexOf),
  });
  const contacts = from.contacts.map(({ vertex, normalImpulse, tangentImpulse }) => ({
    vertex: vertexOf(vertex),
    normalImpulse,
    tangentImpulse,
  }));
  Object.assign(pair, from, { bodyA, bodyB, collision, contacts });
  pair.activeContacts &&= pair.activeContacts.map((each) => contacts[from.contacts.indexOf(each)]);
  return pair;
}

/** A constraint is the game's own options object, whose hidden class cannot be told. All copies have one more. */
export function copyConstraint(from: Constraint, partOf: PartOf): Constraint {
  const { bodyA, bodyB, pointA, pointB } = from;
  return {
    label: from.label,
    bodyA: bodyA && partOf(bodyA),
    bodyB: bodyB && partOf(bodyB),
    pointA: pointA && copyVec(pointA),
    pointB: pointB && copyVec(pointB),
    angleA: from.angleA,
    angleB: from.angleB,
    length: from.length,
    stiffness: from.stiffness,
    damping: from.damping,
    angularStiffness: from.angularStiffness,
  };
}
