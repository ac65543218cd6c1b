// Pairs are built as Matter builds them, so that they have the same hidden class: see engine/layouts.ts.
import {
  type Body,
  type Collision,
  type Constraint,
  type Contact,
  copyVec,
  emptyList,
  type Pair,
  type Vertex,
} from "../engine/internals.js";

/** Gives the copy of a body or of a part. */
export type PartOf = (part: Body) => Body;

function copyCollision(
  from: Collision,
  partOf: PartOf,
  supports: Collision["supports"],
): Collision {
  const { collided, depth, supportCount } = from;
  const pair = null;
  const [bodyA, bodyB] = [partOf(from.bodyA), partOf(from.bodyB)];
  const [parentA, parentB] = [partOf(from.parentA), partOf(from.parentB)];
  const normal = copyVec(from.normal);
  const tangent = copyVec(from.tangent);
  const penetration = copyVec(from.penetration);
  // biome-ignore format: one line shows that the two differ only at the end.
  return supportCount === undefined
    ? { pair, collided, bodyA, bodyB, parentA, parentB, depth, normal, tangent, penetration, supports }
    : { pair, collided, bodyA, bodyB, parentA, parentB, depth, normal, tangent, penetration, supports, supportCount };
}

/** A copy of a pair, with the impulses that warm-start it. */
export function copyPair(from: Pair, partOf: PartOf): Pair {
  const { id, contactCount, confirmedActive, separation, isActive, isSensor } = from;
  const { timeCreated, timeUpdated, inverseMass, friction, frictionStatic, restitution, slop } =
    from;
  const bodyA = partOf(from.bodyA);
  const bodyB = partOf(from.bodyB);
  // A vertex that its body no longer has never moves again, so it can stay the live one.
  const vertexOf = <V extends Vertex | null | undefined>(vertex: V) => {
    if (!vertex) return vertex;
    const { index } = vertex;
    if (from.bodyA.vertices[index] === vertex) return bodyA.vertices[index];
    return from.bodyB.vertices[index] === vertex ? bodyB.vertices[index] : vertex;
  };
  const supports = emptyList<Vertex | null>();
  for (const support of from.collision.supports) supports.push(vertexOf(support));
  const collision = copyCollision(from.collision, partOf, supports);
  const contacts = emptyList<Contact>();
  from.contacts.forEach(({ vertex, normalImpulse, tangentImpulse }, i) => {
    contacts[i] = { vertex: vertexOf(vertex), normalImpulse, tangentImpulse };
  });
  const activeContacts = from.activeContacts && emptyList<Contact>();
  for (const each of from.activeContacts ?? [])
    activeContacts?.push(contacts[from.contacts.indexOf(each)]);

  // biome-ignore format: the two differ only in their second lines.
  collision.pair = activeContacts
    ? { id, bodyA, bodyB, collision, contacts,
        activeContacts, separation, isActive, confirmedActive,
        isSensor, timeCreated, timeUpdated, inverseMass, friction, frictionStatic, restitution, slop }
    : { id, bodyA, bodyB, collision, contacts,
        contactCount, separation, isActive,
        isSensor, timeCreated, timeUpdated, inverseMass, friction, frictionStatic, restitution, slop };
  return collision.pair;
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
