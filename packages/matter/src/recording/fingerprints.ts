import type { Vec } from "truearc";
import { fingerprint } from "truearc/adapter";
import { peek } from "../engine/intercept.js";
import type { Body, Constraint, Pair, Vertex } from "../engine/internals.js";
import type { Runtime } from "../engine/runtime.js";
import { ENGINE_SETTINGS } from "../shadow/shadow.js";
import { CONTACT_EVENTS, hearsAll, SLEEP_EVENTS } from "../world/listeners.js";

/** Shadows are stepped by the game's own modules, so their settings need no copying. */
export function settingsFingerprint(runtime: Runtime): number {
  const { engine, matter } = runtime;
  const { Body, Resolver, Constraint, Sleeping, Common } = matter;
  const { x, y, scale = 0.001 } = engine.gravity;
  for (const key of ENGINE_SETTINGS) fingerprint.add(Number(peek(() => engine[key])));
  for (const event of CONTACT_EVENTS) fingerprint.flag(hearsAll(runtime, event));
  fingerprint.add(x).add(y).add(scale).add(engine.timing.timeScale);
  fingerprint.flag(Body._timeCorrection).add(Body._baseDelta).add(Common._baseDelta);
  fingerprint.add(Resolver._restingThresh).add(Resolver._restingThreshTangent);
  fingerprint.add(Resolver._positionDampen).add(Resolver._positionWarming);
  fingerprint.add(Resolver._frictionNormalMultiplier).add(Resolver._frictionMaxStatic);
  fingerprint.add(Constraint._warming).add(Constraint._torqueDampen).add(Constraint._minLength);
  return fingerprint.add(Sleeping._motionSleepThreshold).add(Sleeping._minBias).take();
}

function addPoint(point: Partial<Vec> | null | undefined): void {
  fingerprint.add(point?.x ?? NaN).add(point?.y ?? NaN);
}

function addShape({ id, position, bounds, vertices, axes, isSensor }: Body): void {
  fingerprint.add(id).flag(isSensor).add(position.x).add(position.y);
  fingerprint.add(bounds.min.x).add(bounds.min.y).add(bounds.max.x).add(bounds.max.y);
  for (let i = 0; i < vertices.length; i++) fingerprint.add(vertices[i].x).add(vertices[i].y);
  for (let i = 0; i < axes.length; i++) fingerprint.add(axes[i].x).add(axes[i].y);
}

function addSettings(body: Body): void {
  const { collisionFilter: filter, gravityScale } = body;
  fingerprint.add(body.inverseMass).add(body.inverseInertia).add(body.slop).add(body.timeScale);
  fingerprint.add(body.friction).add(body.frictionStatic).add(body.frictionAir);
  fingerprint.add(body.restitution).add(filter.category).add(filter.mask).add(filter.group);
  if (gravityScale) fingerprint.flag(body.ignoreGravity).add(gravityScale.x).add(gravityScale.y);
}

function addMotion(body: Body, sleeping: boolean): void {
  const { velocity, force, constraintImpulse, wrapBounds } = body;
  fingerprint.add(velocity.x).add(velocity.y).add(force.x).add(force.y).add(body.torque);
  fingerprint.add(constraintImpulse.x).add(constraintImpulse.y).add(constraintImpulse.angle);
  fingerprint.add(body.mass).add(body.inertia);
  if (wrapBounds) {
    addPoint(wrapBounds.min);
    addPoint(wrapBounds.max);
  }
  // A counter with no end counts for ever, and only says whether pairs outlive their contacts.
  const counts = sleeping && body.sleepThreshold < Infinity;
  fingerprint.add(counts ? body.sleepCounter : Math.sign(body.sleepCounter));
  if (sleeping) fingerprint.add(body.motion);
}

/** A hash of which of a live body's own events the game listens to. */
export function listenersOf({ framework }: Runtime, { parts, events }: Body): number {
  let hash = 0;
  if (events) for (const event of SLEEP_EVENTS) hash = mix(hash, events[event]?.length ?? 0);
  if (!framework) return hash;
  for (const part of parts)
    for (const event of CONTACT_EVENTS) hash = mix(hash, framework.hearsPart(event, part) ? 1 : 0);
  return hash;
}

/**
 * `links` is a hash of the body's pairs, its constraints, its listeners and its revision. What a step does to a static body
 * is left out, as it is nothing that others feel.
 */
export function fingerprintOf(body: Body, links: number, sleeping: boolean): number {
  const { parts, positionPrev, positionImpulse, _original } = body;
  addSettings(body);
  fingerprint.add(positionPrev.x).add(positionPrev.y).add(body.angle).add(body.anglePrev);
  fingerprint.add(positionImpulse.x).add(positionImpulse.y).add(body.deltaTime);
  fingerprint.add(links).flag(body.isSleeping);
  if (sleeping) fingerprint.add(body.sleepThreshold);
  // A rule that launches a static body gives it back what `setStatic` put aside.
  if (body.isStatic) fingerprint.add(_original?.mass ?? 0).add(_original?.inertia ?? 0);
  else addMotion(body, sleeping);
  for (let i = 0; i < parts.length; i++) addShape(parts[i]);
  return fingerprint.take();
}

/** Matter keeps shapes only as they lie in the world, so their areas and numbers of corners stand for them here. */
export function fingerprintApartFromMotion(
  runtime: Runtime,
  body: Body,
  joints: readonly Constraint[],
): number {
  addSettings(body);
  for (const { area, vertices, isSensor } of body.parts)
    fingerprint.add(area).add(vertices.length).flag(isSensor);
  for (const { bodyA, bodyB, length, stiffness, damping } of joints)
    fingerprint.identity(bodyA).identity(bodyB).add(length).add(stiffness).add(damping);
  return fingerprint.add(listenersOf(runtime, body)).take();
}

const vertexKey = (vertex: Vertex | null | undefined, { bodyA }: Pair) =>
  vertex ? 2 * vertex.index + (vertex.body.id === bodyA.id ? 1 : 2) : 0;

/** What the next step keeps of a pair. It works out the rest anew. */
function pairFingerprint(pair: Pair): number {
  const { contacts, collision } = pair;
  fingerprint.add(pair.bodyA.id).add(pair.bodyB.id).flag(pair.isActive).flag(pair.isSensor);
  // In 0.20, a second support from an earlier step can make the two contacts change places.
  if (!pair.activeContacts) fingerprint.add(vertexKey(collision.supports[1], pair));
  for (let i = 0; i < contacts.length; i++) {
    const contact = contacts[i];
    if (!contact) continue;
    fingerprint.add(vertexKey(contact.vertex, pair));
    fingerprint.add(contact.normalImpulse).add(contact.tangentImpulse);
  }
  return fingerprint.take();
}

/** An end may be a static body far off, or one that has left the world. Neither has a fingerprint that is checked. */
function addEnd(body: Constraint["bodyA"], point: Constraint["pointA"], angle = 0): void {
  addPoint(point);
  fingerprint.add(angle).add(body?.id ?? -1);
  if (!body) return;
  const { position, positionPrev } = body;
  fingerprint.add(position.x).add(position.y).add(positionPrev.x).add(positionPrev.y);
  fingerprint.add(body.angle).add(body.inverseMass).add(body.inverseInertia).flag(body.isStatic);
}

function constraintFingerprint(constraint: Constraint): number {
  addEnd(constraint.bodyA, constraint.pointA, constraint.angleA);
  addEnd(constraint.bodyB, constraint.pointB, constraint.angleB);
  fingerprint.add(constraint.length).add(constraint.stiffness).add(constraint.damping);
  return fingerprint.add(constraint.angularStiffness).take();
}

/** Adds to a hash so that the order counts, as it does in the solver. */
export const mix = (hash: number, next: number): number =>
  (Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) + next) | 0;

/** For each dynamic body that has pairs or constraints, a hash of them in the order in which they are solved. */
export function hashLinks(
  pairs: readonly Pair[],
  constraints: readonly Constraint[],
): Map<Body, number> {
  const hashes = new Map<Body, number>();
  function add(a: Body | undefined, b: Body | undefined, hash: number): void {
    if (a && !a.isStatic) hashes.set(a, mix(hashes.get(a) ?? 0, hash));
    if (b && !b.isStatic) hashes.set(b, mix(hashes.get(b) ?? 0, hash));
  }
  for (const pair of pairs)
    add(pair.collision.parentA, pair.collision.parentB, pairFingerprint(pair));
  for (const each of constraints)
    add(each.bodyA?.parent, each.bodyB?.parent, constraintFingerprint(each));
  return hashes;
}
