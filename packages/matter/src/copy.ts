// Each copy is built as Matter builds the original, so that it has the same hidden class: see layouts.ts.
import type { Vec } from "truearc";
import { setVec } from "truearc/adapter";
import {
  type Body,
  type Collision,
  type Constraint,
  type Contact,
  copyVec,
  emptyList,
  type Pair,
  type Vertex,
} from "./internals.js";
import { type BodyState, bodyLike } from "./layouts.js";

/** Gives the copy of a body or of a part. */
export type PartOf = (part: Body) => Body;

const NO_VERTICES = emptyList<Vertex>();
const NO_AXES = emptyList<Vec>();

/** A vector with the values of `from`: `spare`, if there is one. */
function refill(from: Vec, spare: Vec | undefined): Vec {
  if (!spare) return copyVec(from);
  setVec(spare, from);
  return spare;
}

/** A copy with its own motion. It is its own parent and only part, and keeps the id, which orders pairs. */
function copyWith(
  part: Body,
  shape: Pick<BodyState, "position" | "bounds" | "vertices" | "axes">,
  spare?: Body,
): Body {
  const { x, y, angle } = part.constraintImpulse;
  const copy = bodyLike(part, {
    parts: [part],
    vertices: shape.vertices,
    axes: shape.axes,
    bounds: shape.bounds,
    position: shape.position,
    positionPrev: refill(part.positionPrev, spare?.positionPrev),
    velocity: refill(part.velocity, spare?.velocity),
    force: refill(part.force, spare?.force),
    positionImpulse: refill(part.positionImpulse, spare?.positionImpulse),
    constraintImpulse: { x, y, angle },
  });
  copy.parts[0] = copy.parent = copy;
  return copy;
}

/** `spare` is a copy that this function made earlier and that is no longer used. Its vectors are filled again. */
export function copyPart(part: Body, spare?: Body): Body {
  const fits =
    spare?.vertices.length === part.vertices.length && spare.axes.length === part.axes.length;
  const vertices: Vertex[] = fits ? spare.vertices : [];
  const axes: Vec[] = fits ? spare.axes : [];
  const { min, max } = part.bounds;
  const bounds = { min: refill(min, spare?.bounds.min), max: refill(max, spare?.bounds.max) };
  const copy = copyWith(
    part,
    { position: refill(part.position, spare?.position), bounds, vertices, axes },
    spare,
  );
  for (let i = 0; i < part.vertices.length; i++) {
    const { x, y, index, isInternal } = part.vertices[i];
    if (fits) {
      const vertex = vertices[i];
      vertex.x = x;
      vertex.y = y;
      vertex.index = index;
      vertex.body = copy;
      vertex.isInternal = isInternal;
    } else vertices.push({ x, y, index, body: copy, isInternal });
  }
  for (let i = 0; i < part.axes.length; i++)
    axes[i] = refill(part.axes[i], fits ? axes[i] : undefined);
  return copy;
}

/** A copy that shares the live shape, which no step moves. Not for 0.19, which asks a vertex for its body. */
export const copyFixedPart = (part: Body, spare?: Body): Body => copyWith(part, part, spare);

/** A shapeless copy, for a launch to act on and the stepper to start from. */
export function standIn(body: Body): Body {
  const bounds = { min: copyVec(body.bounds.min), max: copyVec(body.bounds.max) };
  const position = copyVec(body.position);
  return copyWith(body, { position, bounds, vertices: NO_VERTICES, axes: NO_AXES });
}

/** For a copy that is made in mid-step, when the body's forces are ones that this step uses up. */
export function spendForces(copy: Body): void {
  copy.force.x = copy.force.y = copy.torque = copy.totalContacts = 0;
}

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
