import { clone, deepClone } from "truearc/adapter";
import {
  type Body,
  type Constraint,
  type Equation,
  type Link,
  mute,
  type Pair,
  setPair,
  type World,
} from "./internals.js";

const VECTORS = [
  "position",
  "previousPosition",
  "interpolatedPosition",
  "velocity",
  "force",
  "vlambda",
  "massMultiplier",
] as const;

/** A copy in another world. Bodies and shapes keep their ids, so p2's counters are left alone. */
export function copyBody(body: Body, world: World): Body {
  const copy = clone(body);
  mute(copy);
  for (const key of VECTORS) copy[key] = body[key].slice();
  copy.aabb = deepClone(body.aabb);
  copy.shapes = body.shapes.map((shape) => Object.assign(clone(shape), { body: copy }));
  copy.world = world;
  dropSpentForces(copy, body);
  return copy;
}

/** In mid-step, the forces on a body are ones that this step uses up. */
function dropSpentForces(copy: Body, { world }: Body): void {
  if (!world?.stepping) return;
  setPair(copy.force, 0, 0);
  copy.angularForce = 0;
}

/** Makes stand-ins: bodies with just what a launch and free flight touch. It reuses one. */
export function standIns(): (body: Body) => Body {
  const stores = [0, 1, 2, 3].map(() => [new Float64Array(2), new Float32Array(2)]);
  const stored = (slot: number, pair: Pair) => {
    const store = stores[slot][pair instanceof Float32Array ? 1 : 0];
    setPair(store, pair[0], pair[1]);
    return store;
  };
  let copy: Body | undefined;

  return (body) => {
    copy ??= Object.assign(Object.create(Object.getPrototypeOf(body)) as Body, {
      listeners: {},
      previousPosition: [0, 0],
      interpolatedPosition: [0, 0],
    });
    copy.position = stored(0, body.position);
    copy.velocity = stored(1, body.velocity);
    copy.force = stored(2, body.force);
    copy.massMultiplier = stored(3, body.massMultiplier);
    copy.shapes = body.shapes;
    copy.type = body.type;
    copy.angle = body.angle;
    copy.angularVelocity = body.angularVelocity;
    copy.angularForce = body.angularForce;
    copy.mass = body.mass;
    copy.invMass = body.invMass;
    copy.invInertia = body.invInertia;
    copy.gravityScale = body.gravityScale;
    copy.fixedRotation = body.fixedRotation;
    copy.fixedX = body.fixedX;
    copy.fixedY = body.fixedY;
    copy.sleepState = body.sleepState;
    copy.idleTime = body.idleTime;
    dropSpentForces(copy, body);
    return copy;
  };
}

type Fields = Record<string, unknown>;

/** Copies numbers and vectors field by field, and keeps the functions and bodies that `to` has. */
function copyFields(to: object, from: object): void {
  for (const [key, value] of Object.entries(from)) {
    const own = (to as Fields)[key];
    if (typeof value !== "object" || !value) {
      if (typeof value !== "function") (to as Fields)[key] = value;
    } else if (typeof value[0] === "number") {
      (to as Fields)[key] = own ? Object.assign(own, value) : value.slice();
    }
  }
}

export function copySpring(spring: Link, bodyA: Body, bodyB: Body): Link {
  return Object.assign(clone(spring), { bodyA, bodyB });
}

/** A copy of an equation with vectors of its own, for other bodies. */
function relinked(equation: Equation, bodyA: Body, bodyB: Body): Equation {
  const vectors = Object.entries(equation).filter(([, value]) => typeof value?.[0] === "number");
  const own = Object.fromEntries(vectors.map(([key, value]) => [key, value.slice()]));
  return Object.assign(clone(equation), own, { bodyA, bodyB });
}

/** A vehicle's wheel holds no closure, and acts on its chassis through the vehicle. */
function copyWheel(wheel: Constraint, chassisBody: Body, groundBody: Body): Constraint {
  const equations = wheel.equations.map((each) => relinked(each, chassisBody, groundBody));
  const [forwardEquation, sideEquation] = equations;
  const own = { vehicle: { chassisBody, groundBody }, equations, forwardEquation, sideEquation };
  return Object.assign(clone(wheel), own);
}

/**
 * p2's constraints close over their bodies, so a copy has to come from the constructor. Its numbers
 * are then overwritten, and its equations matched up with the live ones.
 */
export function copyConstraint(constraint: Constraint, [bodyA, bodyB]: Body[]): Constraint {
  if (constraint.vehicle) return copyWheel(constraint, bodyA, bodyB);
  const Kind = constraint.constructor as new (a: Body, b: Body, options: object) => Constraint;
  const copy = new Kind(bodyA, bodyB, {
    localPivotA: [0, 0],
    localPivotB: [0, 0],
    wakeUpBodies: false,
  });
  const twins = new Map<unknown, Equation>();
  for (const [key, value] of Object.entries(constraint)) {
    if (key.endsWith("Equation"))
      twins.set(value, (copy as unknown as Record<string, typeof value>)[key]);
  }
  const named = new Set(twins.values());
  const unnamed = copy.equations.filter((equation) => !named.has(equation));
  copy.equations = constraint.equations.map((equation) => {
    const twin = twins.get(equation) ?? unnamed.shift() ?? relinked(equation, bodyA, bodyB);
    twins.set(equation, twin);
    return twin;
  });
  copyFields(copy, constraint);
  for (const [equation, twin] of twins) copyFields(twin, equation as object);
  return copy;
}
