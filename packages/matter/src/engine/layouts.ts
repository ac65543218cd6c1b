// A JavaScript engine compiles Matter's loops for the hidden class of Matter's own bodies, and one body of
// another class slows them for good. Only a literal with the same keys in the same order has that class:
// a spread does not, and `Body.create` would use up an id and run the game's plugins.
import type { Body } from "./internals.js";

/** The objects that a step writes into. */
export type BodyState = Pick<
  Body,
  | "parts"
  | "vertices"
  | "position"
  | "force"
  | "positionImpulse"
  | "constraintImpulse"
  | "velocity"
  | "bounds"
  | "positionPrev"
  | "axes"
>;

type Layout = (from: Record<string, unknown>, own: BodyState) => Record<string, unknown>;

/** matter-js. */
const upstream: Layout = (from, own) => ({
  id: from.id,
  type: from.type,
  label: from.label,
  parts: own.parts,
  plugin: from.plugin,
  angle: from.angle,
  vertices: own.vertices,
  position: own.position,
  force: own.force,
  torque: from.torque,
  positionImpulse: own.positionImpulse,
  constraintImpulse: own.constraintImpulse,
  totalContacts: from.totalContacts,
  speed: from.speed,
  angularSpeed: from.angularSpeed,
  velocity: own.velocity,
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
  bounds: own.bounds,
  chamfer: from.chamfer,
  circleRadius: from.circleRadius,
  positionPrev: own.positionPrev,
  anglePrev: from.anglePrev,
  parent: from.parent,
  axes: own.axes,
  area: from.area,
  mass: from.mass,
  inertia: from.inertia,
  deltaTime: from.deltaTime,
  _original: from._original,
});

/** Phaser 3.60 to 3.80. */
const earlyPhaser: Layout = (from, own) => ({
  id: from.id,
  type: from.type,
  label: from.label,
  parts: own.parts,
  plugin: from.plugin,
  angle: from.angle,
  vertices: own.vertices,
  position: own.position,
  force: own.force,
  torque: from.torque,
  positionImpulse: own.positionImpulse,
  constraintImpulse: own.constraintImpulse,
  totalContacts: from.totalContacts,
  speed: from.speed,
  angularSpeed: from.angularSpeed,
  velocity: own.velocity,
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
  bounds: own.bounds,
  chamfer: from.chamfer,
  circleRadius: from.circleRadius,
  positionPrev: own.positionPrev,
  anglePrev: from.anglePrev,
  parent: from.parent,
  axes: own.axes,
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
const phaser: Layout = (from, own) => ({
  id: from.id,
  type: from.type,
  label: from.label,
  parts: own.parts,
  plugin: from.plugin,
  attractors: from.attractors,
  wrapBounds: from.wrapBounds,
  angle: from.angle,
  vertices: own.vertices,
  position: own.position,
  force: own.force,
  torque: from.torque,
  positionImpulse: own.positionImpulse,
  constraintImpulse: own.constraintImpulse,
  totalContacts: from.totalContacts,
  speed: from.speed,
  angularSpeed: from.angularSpeed,
  velocity: own.velocity,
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
  bounds: own.bounds,
  chamfer: from.chamfer,
  circleRadius: from.circleRadius,
  positionPrev: own.positionPrev,
  anglePrev: from.anglePrev,
  parent: from.parent,
  axes: own.axes,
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

/** A body with the hidden class and the fields of `body`, but with no listeners and with the given state. */
export function bodyLike(body: Body, state: BodyState): Body {
  const from = body as unknown as Record<string, unknown>;
  const forked = "onCollideWith" in from;
  const layout = forked ? ("wrapBounds" in from ? phaser : earlyPhaser) : upstream;
  const copy = layout(from, state);
  // The keys after the literal's last were added one by one, by Matter or by the game.
  const last = forked ? "onCollideWith" : "_original";
  let added = !(last in from);
  for (const key in from) {
    if (!added) added = key === last;
    else if (!(key in copy)) copy[key] = from[key];
  }
  return copy as unknown as Body;
}
