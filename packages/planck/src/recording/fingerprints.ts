import type { Vec } from "truearc";
import { fingerprint, oneForEach } from "truearc/adapter";
import type { Body, Contact, Fixture, Joint, Shape, World } from "../engine/internals.js";
import type { Overrides } from "../engine/overrides.js";
import { BOOKKEEPING, copyJoint, engineClassOf, isPlainJoint } from "../shadow/joints.js";
import { addMotion, addRoundedPose, addSettings } from "./body-state.js";

/** What a body's fingerprint needs to know of its world, be that the live one or a shadow. */
export interface FingerprintContext {
  readonly world: World;
  timeToSleep(): number;
  /** The live body behind a copy. */
  original(body: Body): Body;
  /** Whether a proxy waits to be paired with those that it overlaps. */
  isPending(proxyId: number): boolean;
}

function addVec({ x, y }: Vec): void {
  fingerprint.add(x).add(y);
}

function addShape(shape: Shape): void {
  fingerprint.add(shape.m_type.length).add(shape.m_radius);
  if (shape.m_type === "circle") addVec(shape.m_p);
  else if (shape.m_type === "edge") {
    addVec(shape.m_vertex1);
    addVec(shape.m_vertex2);
    if (shape.m_hasVertex0) addVec(shape.m_vertex0);
    fingerprint.flag(shape.m_hasVertex3);
    if (shape.m_hasVertex3) addVec(shape.m_vertex3);
  } else {
    for (let i = 0; i < shape.m_count; i++) addVec(shape.m_vertices[i]);
    if (shape.m_type === "polygon") return;
    if (shape.m_hasPrevVertex) addVec(shape.m_prevVertex);
    fingerprint.flag(shape.m_hasNextVertex);
    if (shape.m_hasNextVertex) addVec(shape.m_nextVertex);
  }
}

function addFixture(fixture: Fixture, overrides: Overrides): void {
  fingerprint.add(fixture.m_friction).add(fixture.m_restitution).add(fixture.m_density);
  fingerprint.add(fixture.m_filterGroupIndex).add(fixture.m_filterCategoryBits);
  fingerprint.add(fixture.m_filterMaskBits).flag(fixture.m_isSensor);
  if (!overrides.plainFixtureFilter(fixture)) fingerprint.unrepeatable();
  addShape(fixture.m_shape);
}

function addProxies(fixture: Fixture, context: FingerprintContext, moves: boolean): void {
  const { world } = context;
  const nodes = world.m_broadPhase.m_tree.m_nodes;
  for (let i = 0; i < fixture.m_proxyCount; i++) {
    // Of two shapes of a kind, the one with the lower id comes first in their contact.
    const { proxyId } = fixture.m_proxies[i];
    const { aabb } = nodes[proxyId];
    fingerprint.add(proxyId);
    addVec(aabb.lowerBound);
    addVec(aabb.upperBound);
    if (moves && context.isPending(proxyId)) fingerprint.flag(world.m_newFixture);
  }
}

function addContact(contact: Contact): void {
  const { m_fixtureA: a, m_fixtureB: b, m_manifold: manifold } = contact;
  fingerprint.add(a.m_proxies[contact.m_indexA].proxyId).add(b.m_proxies[contact.m_indexB].proxyId);
  fingerprint.add(contact.m_friction).add(contact.m_restitution).add(contact.m_tangentSpeed);
  fingerprint.flag(contact.m_enabledFlag).flag(contact.m_touchingFlag).flag(contact.m_filterFlag);
  for (let i = 0; i < manifold.pointCount; i++) {
    const point = manifold.points[i];
    fingerprint.add(point.id.key).add(point.normalImpulse).add(point.tangentImpulse);
  }
}

/**
 * The order of contacts that do not touch depends on the tree, and mostly never comes to matter, so it
 * is left out. A shadow reports a side channel for the step in which it does.
 */
function idleContactsOf(body: Body): number {
  let sum = 0;
  for (let edge = body.m_contactList; edge; edge = edge.next) {
    if (edge.contact.m_manifold.pointCount) continue;
    addContact(edge.contact);
    sum = (sum + fingerprint.take()) | 0;
  }
  return sum;
}

/** A subclass may hold a joint's fields in another order than a copy does, so the first joint of a kind sets it. */
const fieldsOfKind = oneForEach((_kind: object, joint: Joint) =>
  Object.keys(copyJoint(joint, { bodyOf: (body) => body, doubt() {} })).filter(
    (key) => !BOOKKEEPING.has(key) && !key.startsWith("m_body"),
  ),
);

/** Adds all the numbers of a joint: its settings, and the impulses that warm-start it. */
function addJoint(joint: Joint): void {
  if (!isPlainJoint(joint)) {
    fingerprint.unrepeatable();
    return;
  }
  const kind = engineClassOf(joint) as object;
  fingerprint.identity(kind);
  for (const key of fieldsOfKind(kind, joint)) addValue(joint[key as keyof Joint]);
}

/** Matrices are left out, as the solver works them out afresh in each step. */
function addValue(value: unknown): void {
  if (typeof value === "number") fingerprint.add(value);
  else if (typeof value !== "object" || !value) fingerprint.flag(value);
  else {
    const { x = 0, y = 0, z = 0 } = value as Partial<Record<"x" | "y" | "z", number>>;
    fingerprint.add(x).add(y).add(z);
  }
}

function addLinks(body: Body, context: FingerprintContext): void {
  let warm = body.m_jointList !== null;
  for (let edge = body.m_contactList; edge; edge = edge.next) {
    if (!edge.contact.m_manifold.pointCount) continue;
    addContact(edge.contact);
    warm = true;
  }
  for (let edge = body.m_jointList; edge; edge = edge.next) {
    const { joint, other } = edge;
    const anchored = other.m_type === "static";
    fingerprint.identity(context.original(other)).flag(other.m_activeFlag);
    // An anchor may have no shape, and so no place in which a change to it would be noticed.
    if (anchored) addRoundedPose(other);
    if (anchored || joint.m_bodyB === body) addJoint(joint);
  }
  // The impulses that warm-start the solver are scaled from the last step's length.
  const last = context.world.s_step;
  if (warm) fingerprint.add(last.dt > 0 ? last.inv_dt : last.inv_dt0);
}

/** The fingerprint of a live body or of a mover's copy, given its `settingsHash`. */
export function fingerprintOf(body: Body, settings: number, context: FingerprintContext): number {
  const timeToSleep = context.timeToSleep();
  const moves = body.m_type !== "static";
  if (moves) {
    const idle = idleContactsOf(body);
    fingerprint.add(idle);
    addLinks(body, context);
  }
  addMotion(body, timeToSleep);
  for (let fixture = body.m_fixtureList; fixture; fixture = fixture.m_next)
    addProxies(fixture, context, moves);
  return fingerprint.add(settings).take();
}

/** The same without what a step changes. Joints count by which they are, since they mix settings with impulses. */
export function apartFromMotion(body: Body, settings: number): number {
  for (let edge = body.m_jointList; edge; edge = edge.next) fingerprint.identity(edge.joint);
  return fingerprint.add(settings).take();
}

/** A hash of what no step changes of a body and its fixtures. */
export function settingsHash(body: Body, overrides: Overrides): number {
  const replaced = body.m_type !== "static" && !overrides.plainBody(body);
  if (replaced || !overrides.plainBodyFilter(body)) fingerprint.unrepeatable();
  addSettings(body);
  for (let fixture = body.m_fixtureList; fixture; fixture = fixture.m_next)
    addFixture(fixture, overrides);
  return fingerprint.take();
}
