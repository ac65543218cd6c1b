// One function fingerprints live bodies and copies alike, so that the two agree while their worlds do.
import { byEnds, fingerprint } from "truearc/adapter";
import {
  type Aabb,
  type Body,
  CIRCLE,
  type Constraint,
  DYNAMIC,
  type Equation,
  type Link,
  type Pair,
  type Shape,
  STATIC,
  type World,
} from "../engine/internals.js";
import type { PhaserBody } from "../engine/phaser.js";
import { endsOf, fieldsOf, integrates, isVector } from "../engine/version.js";
import { NAMED_EQUATIONS } from "../shadow/copy-links.js";
import { nextBox } from "../world/boxes.js";

/** What a step reads of the engine's constraints and springs. Each kind has some of these. */
const LINK_FIELDS = (
  "type collideConnected maxForce distance ratio angle localAngleB localOffsetB localAnchorA localAnchorB " +
  "localAxisA pivotA pivotB upperLimit lowerLimit upperLimitEnabled lowerLimitEnabled motorEnabled motorSpeed " +
  "steerValue engineForce localForwardVector localPosition stiffness damping restLength restAngle"
).split(" ");

/** The same of their equations, but for the Jacobian, which follows the bodies. */
const EQUATION_FIELDS = (
  "enabled minForce maxForce maxBias stiffness relaxation offset relativeVelocity angle ratio " +
  "needsUpdate timeStep a b epsilon restitution firstImpact frictionCoefficient"
).split(" ");

/** Tell a partner in a contact from one in an overlap, or in a pair that may not collide. */
const CONTACT = 0x2545f491;
const OVERLAP = 0x6c8e9cf5;
const DISABLED = 0x4cf5ad43;

/** Which of the listed fields the objects of a class have. */
const present = new WeakMap<object, string[]>();

function addFields(object: object, listed: string[]): void {
  const prototype = Object.getPrototypeOf(object);
  let keys = present.get(prototype);
  if (!keys) {
    keys = listed.filter((key) => key in object);
    present.set(prototype, keys);
  }
  for (const key of keys) {
    const value = fieldsOf(object)[key];
    if (isVector(value)) for (let i = 0; i < value.length; i++) fingerprint.add(value[i]);
    else fingerprint.add(Number(value ?? 0));
  }
}

function addPoints(points: Pair[]): void {
  for (const point of points) fingerprint.add(point[0]).add(point[1]);
}

function addBox({ lowerBound: low, upperBound: high }: Aabb): void {
  fingerprint.add(low[0]).add(low[1]).add(high[0]).add(high[1]);
}

function addShape(shape: Shape): void {
  const { position, material } = shape;
  fingerprint.add(4 * shape.id + (shape.sensor ? 2 : 0) + (shape.collisionResponse ? 1 : 0));
  fingerprint.add(position[0]).add(position[1]).add(shape.angle).add(shape.boundingRadius);
  fingerprint
    .add(shape.collisionGroup)
    .add(shape.collisionMask)
    .add(material ? material.id : -1);
  if (shape.type === CIRCLE) fingerprint.add(shape.radius as number);
  else if (shape.vertices) {
    fingerprint.add(shape.width ?? 0).add(shape.height ?? 0);
    addPoints(shape.vertices);
    addPoints((shape.normals ?? shape.axes) as Pair[]);
  } else if (shape.heights) {
    fingerprint.add(shape.elementWidth).add(shape.minValue).add(shape.maxValue);
    for (const height of shape.heights) fingerprint.add(height);
  } else fingerprint.add(shape.radius ?? 0).add(shape.length ?? 0);
}

const bit = (value: unknown, place: number) => (value ? 1 << place : 0);

function addMotion({ position, velocity, angle, angularVelocity }: Body): void {
  fingerprint.add(position[0]).add(position[1]).add(angle);
  fingerprint.add(velocity[0]).add(velocity[1]).add(angularVelocity);
}

/** Whether a body of Phaser CE's has listeners of its own, and for whom. */
function addListeners(body: PhaserBody): void {
  fingerprint.flag(body.onBeginContact.getNumListeners()).flag(body.onEndContact.getNumListeners());
  for (const id in body._bodyCallbacks) fingerprint.add(Number(id));
  for (const group in body._groupCallbacks) fingerprint.add(-Number(group));
}

/** Nothing else is read of a static body with no mass, and no launch can move it. */
const isInert = (body: Body) =>
  body.type === STATIC && body.mass === Number.MAX_VALUE && !body.invMass;

/** What no step changes. */
function addSettings(body: Body): void {
  const { position, velocity, force, massMultiplier: free } = body;
  fingerprint.add(body.id).add(2 * body.type + bit(body.collisionResponse, 0));
  for (const shape of body.shapes) addShape(shape);
  if (body.parent?._bodyCallbacks) addListeners(body.parent);
  if (isInert(body)) return;

  fingerprint.add(body.mass).add(body.invMass).add(body.invInertia).add(free[0]).add(free[1]);
  fingerprint.add(body.gravityScale).add(body.damping).add(body.angularDamping);
  fingerprint.add(body.ccdSpeedThreshold).add(body.ccdIterations);
  fingerprint.add(body.sleepSpeedLimit).add(body.sleepTimeLimit);
  fingerprint.add(
    bit(body.fixedRotation, 0) |
      bit(body.fixedX, 1) |
      bit(body.fixedY, 2) |
      bit(body.allowSleep, 3) |
      bit(position instanceof Float32Array, 4) |
      bit(velocity instanceof Float32Array, 5) |
      bit(force instanceof Float32Array, 6),
  );
}

/** Its waiting force, its sleep, and whether it has index 0. */
function addState(body: Body): void {
  const { force, idleTime } = body;
  const isFirst = body.type === DYNAMIC && body.index === 0;
  fingerprint.add(4 * body.sleepState + bit(isFirst, 1) + bit(body.wantsToSleep, 0));
  if (isInert(body)) return;
  fingerprint.add(force[0]).add(force[1]).add(body.angularForce);
  // A sleeper's clock runs on, but only whether it has passed the limit matters.
  fingerprint.add(idleTime > body.sleepTimeLimit ? -1 : idleTime);
}

/** A hash of a body's settings. `removals` is how often it has left the world. */
export function settingsHash(body: Body, removals: number): number {
  addSettings(body);
  return fingerprint.add(removals).take();
}

function addEquation(equation: Equation, moving: boolean): void {
  addFields(equation, EQUATION_FIELDS);
  if (moving) for (const entry of equation.G) fingerprint.add(entry);
}

/** A link as one of its ends sees it. The other end has no recording to answer for it unless it is dynamic. */
function addLink(link: Link, body: Body, moving: boolean): void {
  const [a, b] = endsOf(link);
  const other = a === body ? b : a;
  fingerprint.add(a.id).add(b.id);
  // Two dynamic ends are in one island, so one of them can answer for the rest.
  if (other.type === DYNAMIC && body === b) return;
  if (other.type !== DYNAMIC) {
    addMotion(other);
    addState(other);
    addSettings(other);
  }
  addFields(link, LINK_FIELDS);
  const { equations } = link as Partial<Constraint>;
  if (!equations) return;
  for (const equation of equations) addEquation(equation, moving);
  for (const key of NAMED_EQUATIONS) {
    const equation = fieldsOf(link)[key] as Equation | undefined;
    if (equation && !equations.includes(equation)) addEquation(equation, moving);
  }
}

const scramble = (id: number, kind: number) => {
  const mixed = Math.imul(id + 1, kind);
  return Math.imul(mixed ^ (mixed >>> 15), kind);
};

/** Small enough that engines keep it as an integer. */
const SUM_MASK = 0x3fffffff;

function note(sums: Map<number, number>, { id, type }: Body, hash: number): void {
  if (type === DYNAMIC) sums.set(id, ((sums.get(id) ?? 0) + hash) & SUM_MASK);
}

function barredIn(disabled: readonly Body[]): Map<number, number> {
  const sums = new Map<number, number>();
  for (const [i, body] of disabled.entries())
    note(sums, body, scramble(disabled[i ^ 1].id, DISABLED));
  return sums;
}

function partnersIn({ narrowphase, overlapKeeper }: World): Map<number, number> {
  const sums = new Map<number, number>();
  const { keys, data } = overlapKeeper.overlappingShapesCurrentState;
  for (const { bodyA, bodyB } of narrowphase.contactEquations) {
    note(sums, bodyA, scramble(bodyB.id, CONTACT));
    note(sums, bodyB, scramble(bodyA.id, CONTACT));
  }
  for (const key of keys) {
    note(sums, data[key].bodyA, scramble(key, OVERLAP));
    note(sums, data[key].bodyB, scramble(key, OVERLAP));
  }
  return sums;
}

/** Fingerprints the bodies of one world, live or shadow, for as long as its joints stay the same. */
export class Fingerprinter {
  /** By body id, a hash of whom it touched in the last step, in any order. */
  private partners?: Map<number, number>;
  /** The same of whom it may not touch. */
  private barred?: Map<number, number>;
  private constraintsOf?: (body: Body) => readonly Constraint[];
  private springsOf?: (body: Body) => readonly Link[];

  constructor(private readonly world: World) {}

  /** To be called when the world has stepped. */
  forgetContacts(): void {
    this.partners = undefined;
  }

  /** `settings` is from `settingsHash`, and `lags` from `boxLags`. */
  of(body: Body, settings: number, lags: boolean): number {
    addMotion(body);
    if (lags || !integrates(body)) addBox(nextBox(body));
    if (body.type === DYNAMIC) {
      this.partners ??= partnersIn(this.world);
      fingerprint.add(this.partners.get(body.id) ?? 0);
    }
    return this.withLinks(body, settings, true);
  }

  apartFromMotion(body: Body, settings: number, lags: boolean): number {
    fingerprint.flag(lags);
    return this.withLinks(body, settings, false);
  }

  private withLinks(body: Body, settings: number, moving: boolean): number {
    const { constraints, springs, disabledBodyCollisionPairs: disabled } = this.world;
    addState(body);
    fingerprint.add(settings);
    if (disabled.length && body.type === DYNAMIC) {
      this.barred ??= barredIn(disabled);
      fingerprint.add(this.barred.get(body.id) ?? 0);
    } else fingerprint.add(0);
    if (springs.length && body.invMass) {
      this.springsOf ??= byEnds(springs, endsOf);
      for (const spring of this.springsOf(body)) addLink(spring, body, moving);
    }
    if (constraints.length && body.invMass && (body.type === DYNAMIC || body.type === STATIC)) {
      this.constraintsOf ??= byEnds(constraints, endsOf);
      for (const constraint of this.constraintsOf(body)) addLink(constraint, body, moving);
    }
    return fingerprint.take();
  }
}
