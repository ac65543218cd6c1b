// A JavaScript engine compiles Matter's loops for the hidden class of Matter's own bodies, and one body of
// another class slows them for good. Only a literal with the same keys in the same order has that class:
// a spread does not, and `Body.create` would use up an id and run the game's plugins.
import { type Body, copyVec } from "./internals.js";

type Fields = Body & Record<string, unknown>;
type Layout = (from: Fields) => Record<string, unknown>;

const copyImpulse = ({ x, y, angle }: Body["constraintImpulse"]) => ({ x, y, angle });
const copyBounds = ({ min, max }: Body["bounds"]) => ({ min: copyVec(min), max: copyVec(max) });

/** matter-js. */
const upstream: Layout = (from) => ({
  id: from.id,
  type: from.type,
  label: from.label,
  parts: [from],
  plugin: from.plugin,
  angle: from.angle,
  vertices: [],
  position: copyVec(from.position),
  force: copyVec(from.force),
  torque: from.torque,
  positionImpulse: copyVec(from.positionImpulse),
  constraintImpulse: copyImpulse(from.constraintImpulse),
  totalContacts: from.totalContacts,
  speed: from.speed,
  angularSpeed: from.angularSpeed,
  velocity: copyVec(from.velocity),
  angularVelocity: from.angularVelocity,
  isSensor: from.isSensor,
  isStatic: from.isStatic,
  isSleeping: from.isSleeping,
  motion: from.motion,
  sleepThreshold: from.sleepThreshold,
  density: from.density,
  restitution: from.restitution,
  friction: from.friction,
  frictionStatic: from.frictionStatic,
  frictionAir: from.frictionAir,
  collisionFilter: from.collisionFilter,
  slop: from.slop,
  timeScale: from.timeScale,
  render: from.render,
  events: null,
  bounds: copyBounds(from.bounds),
  chamfer: from.chamfer,
  circleRadius: from.circleRadius,
  positionPrev: copyVec(from.positionPrev),
  anglePrev: from.anglePrev,
  parent: from.parent,
  axes: [],
  area: from.area,
  mass: from.mass,
  inertia: from.inertia,
  deltaTime: from.deltaTime,
  _original: from._original,
});

/** Phaser 3.60 to 3.80. */
const earlyPhaser: Layout = (from) => ({
  id: from.id,
  type: from.type,
  label: from.label,
  parts: [from],
  plugin: from.plugin,
  angle: from.angle,
  vertices: [],
  position: copyVec(from.position),
  force: copyVec(from.force),
  torque: from.torque,
  positionImpulse: copyVec(from.positionImpulse),
  constraintImpulse: copyImpulse(from.constraintImpulse),
  totalContacts: from.totalContacts,
  speed: from.speed,
  angularSpeed: from.angularSpeed,
  velocity: copyVec(from.velocity),
  angularVelocity: from.angularVelocity,
  isSensor: from.isSensor,
  isStatic: from.isStatic,
  isSleeping: from.isSleeping,
  motion: from.motion,
  sleepThreshold: from.sleepThreshold,
  density: from.density,
  restitution: from.restitution,
  friction: from.friction,
  frictionStatic: from.frictionStatic,
  frictionAir: from.frictionAir,
  collisionFilter: from.collisionFilter,
  slop: from.slop,
  timeScale: from.timeScale,
  events: null,
  bounds: copyBounds(from.bounds),
  chamfer: from.chamfer,
  circleRadius: from.circleRadius,
  positionPrev: copyVec(from.positionPrev),
  anglePrev: from.anglePrev,
  parent: from.parent,
  axes: [],
  area: from.area,
  mass: from.mass,
  inverseMass: from.inverseMass,
  inertia: from.inertia,
  deltaTime: from.deltaTime,
  inverseInertia: from.inverseInertia,
  _original: from._original,
  render: from.render,
  gameObject: from.gameObject,
  scale: from.scale,
  centerOfMass: from.centerOfMass,
  centerOffset: from.centerOffset,
  gravityScale: from.gravityScale,
  ignoreGravity: from.ignoreGravity,
  ignorePointer: from.ignorePointer,
  onCollideCallback: from.onCollideCallback,
  onCollideEndCallback: from.onCollideEndCallback,
  onCollideActiveCallback: from.onCollideActiveCallback,
  onCollideWith: from.onCollideWith,
});

/** Later Phasers, which have wrapping and attractors built in. */
const phaser: Layout = (from) => ({
  id: from.id,
  type: from.type,
  label: from.label,
  parts: [from],
  plugin: from.plugin,
  attractors: from.attractors,
  wrapBounds: from.wrapBounds,
  angle: from.angle,
  vertices: [],
  position: copyVec(from.position),
  force: copyVec(from.force),
  torque: from.torque,
  positionImpulse: copyVec(from.positionImpulse),
  constraintImpulse: copyImpulse(from.constraintImpulse),
  totalContacts: from.totalContacts,
  speed: from.speed,
  angularSpeed: from.angularSpeed,
  velocity: copyVec(from.velocity),
  angularVelocity: from.angularVelocity,
  isSensor: from.isSensor,
  isStatic: from.isStatic,
  isSleeping: from.isSleeping,
  motion: from.motion,
  sleepThreshold: from.sleepThreshold,
  density: from.density,
  restitution: from.restitution,
  friction: from.friction,
  frictionStatic: from.frictionStatic,
  frictionAir: from.frictionAir,
  collisionFilter: from.collisionFilter,
  slop: from.slop,
  timeScale: from.timeScale,
  events: null,
  bounds: copyBounds(from.bounds),
  chamfer: from.chamfer,
  circleRadius: from.circleRadius,
  positionPrev: copyVec(from.positionPrev),
  anglePrev: from.anglePrev,
  parent: from.parent,
  axes: [],
  area: from.area,
  mass: from.mass,
  inverseMass: from.inverseMass,
  inertia: from.inertia,
  deltaTime: from.deltaTime,
  inverseInertia: from.inverseInertia,
  _original: from._original,
  render: from.render,
  gameObject: from.gameObject,
  scale: from.scale,
  centerOfMass: from.centerOfMass,
  centerOffset: from.centerOffset,
  gravityScale: from.gravityScale,
  ignoreGravity: from.ignoreGravity,
  ignorePointer: from.ignorePointer,
  onCollideCallback: from.onCollideCallback,
  onCollideEndCallback: from.onCollideEndCallback,
  onCollideActiveCallback: from.onCollideActiveCallback,
  onCollideWith: from.onCollideWith,
});

/**
 * A copy of a body or a part with its own motion, but with no shape and no listeners. It is its own parent and
 * only part, and keeps the id, which orders pairs.
 */
export function standIn(body: Body): Body {
  const from = body as Fields;
  const forked = "onCollideWith" in from;
  const layout = forked ? ("wrapBounds" in from ? phaser : earlyPhaser) : upstream;
  const copy = layout(from) as Fields;
  // The keys after the literal's last were added one by one, by Matter or by the game.
  const last = forked ? "onCollideWith" : "_original";
  let added = !(last in from);
  for (const key in from) {
    if (!added) added = key === last;
    else if (!(key in copy)) copy[key] = from[key];
  }
  copy.parts[0] = copy.parent = copy;
  return copy;
}

/** The same with the shape. */
export function copyPart(part: Body): Body {
  const copy = standIn(part);
  for (const { x, y, index, isInternal } of part.vertices)
    copy.vertices.push({ x, y, index, body: copy, isInternal });
  for (const axis of part.axes) copy.axes.push(copyVec(axis));
  return copy;
}
