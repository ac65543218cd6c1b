import {
  type Body,
  type Constraint,
  type Contact,
  copyVec,
  type Pair,
  type Vertex,
} from "./internals.js";

/**
 * A copy of one part, with its id, which orders pairs. In mid-step a body's forces are ones that this
 * step uses up, so `spentForces` drops them.
 */
export function copyPart(part: Body, spentForces: boolean): Body {
  // Assigning after the spread keeps the live body's hidden class, so the engine stays fast on both.
  const copy = { ...part };
  const { x, y, angle } = part.constraintImpulse;
  copy.position = copyVec(part.position);
  copy.positionPrev = copyVec(part.positionPrev);
  copy.velocity = copyVec(part.velocity);
  copy.force = spentForces ? { x: 0, y: 0 } : copyVec(part.force);
  copy.torque = spentForces ? 0 : part.torque;
  copy.positionImpulse = copyVec(part.positionImpulse);
  copy.constraintImpulse = { x, y, angle };
  copy.bounds = { min: copyVec(part.bounds.min), max: copyVec(part.bounds.max) };
  copy.vertices = part.vertices.map(({ x, y, index, isInternal }) => ({
    x,
    y,
    index,
    body: copy,
    isInternal,
  }));
  copy.axes = part.axes.map(copyVec);
  copy.events = null;
  return copy;
}

/** A shapeless copy, with just what a launch and free flight touch. */
export function standIn(body: Body, spentForces: boolean): Body {
  const { x, y, angle } = body.constraintImpulse;
  const copy = {
    parts: [] as Body[],
    vertices: [],
    axes: [],
    bounds: { min: { x: 0, y: 0 }, max: { x: 0, y: 0 } },
    position: copyVec(body.position),
    positionPrev: copyVec(body.positionPrev),
    velocity: copyVec(body.velocity),
    force: spentForces ? { x: 0, y: 0 } : copyVec(body.force),
    torque: spentForces ? 0 : body.torque,
    positionImpulse: copyVec(body.positionImpulse),
    constraintImpulse: { x, y, angle },
    angle: body.angle,
    anglePrev: body.anglePrev,
    speed: 0,
    angularVelocity: 0,
    angularSpeed: 0,
    mass: body.mass,
    inverseMass: body.inverseMass,
    inertia: body.inertia,
    inverseInertia: body.inverseInertia,
    frictionAir: body.frictionAir,
    timeScale: body.timeScale,
    deltaTime: body.deltaTime,
    isStatic: body.isStatic,
    isSleeping: body.isSleeping,
    motion: body.motion,
    sleepCounter: body.sleepCounter,
    sleepThreshold: body.sleepThreshold,
    ignoreGravity: body.ignoreGravity,
    gravityScale: body.gravityScale && copyVec(body.gravityScale),
    _original: body._original,
  } as unknown as Body;
  copy.parts.push(copy);
  return copy;
}

/** A copy of a pair, with the impulses that warm-start it. `partOf` gives a live part's copy. */
export function copyPair(pair: Pair, partOf: (part: Body) => Body): Pair {
  const copy = { ...pair };
  const collision = { ...pair.collision };
  // A vertex that its body no longer has is never matched again, so it can stay the live one.
  const vertexOf = <V extends Vertex | null | undefined>(vertex: V) => {
    const owner = [pair.bodyA, pair.bodyB].find((part) => vertex && part.vertices.includes(vertex));
    return vertex && owner ? partOf(owner).vertices[owner.vertices.indexOf(vertex)] : vertex;
  };
  const contactOf = (contact: Contact) => ({ ...contact, vertex: vertexOf(contact.vertex) });
  copy.bodyA = collision.bodyA = partOf(pair.bodyA);
  copy.bodyB = collision.bodyB = partOf(pair.bodyB);
  copy.collision = collision;
  copy.contacts = pair.contacts.map(contactOf);
  if (pair.activeContacts) {
    copy.activeContacts = pair.activeContacts.map(
      (each) => copy.contacts[pair.contacts.indexOf(each)],
    );
  }
  collision.pair = copy;
  collision.parentA = copy.bodyA.parent;
  collision.parentB = copy.bodyB.parent;
  collision.normal = copyVec(collision.normal);
  collision.tangent = copyVec(collision.tangent);
  collision.penetration = copyVec(collision.penetration);
  collision.supports = collision.supports.map(vertexOf);
  return copy;
}

export function copyConstraint(constraint: Constraint, partOf: (part: Body) => Body): Constraint {
  const { bodyA, bodyB, pointA, pointB } = constraint;
  const copy = { ...constraint };
  copy.bodyA = bodyA && partOf(bodyA);
  copy.bodyB = bodyB && partOf(bodyB);
  copy.pointA = pointA && copyVec(pointA);
  copy.pointB = pointB && copyVec(pointB);
  return copy;
}
