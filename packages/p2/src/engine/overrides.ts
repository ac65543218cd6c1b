// Tells whether a step runs any code of the game's: an override in a subclass, on one object, or patched
// into the engine's prototypes. Listeners, and wrappers around one world's step, are not part of it.

import { ancestor, blankBody, emptyWorld } from "./classes.js";
import {
  BOX,
  type Body,
  CONVEX,
  type Constraint,
  type Link,
  type Shape,
  type World,
} from "./internals.js";
import { type Fields, fieldsOf } from "./version.js";

/** The methods that a step or a launch calls, each with something that the engine's own version mentions. */
const BODY_METHODS = {
  applyDamping: /(pow|\*\*)[\s\S]*angularDamping/,
  integrate: /massMultiplier[\s\S]*integrateToTimeOfImpact/,
  integrateToTimeOfImpact: /ccdIterations/,
  setZeroForce: /angularForce/,
  sleepTick: /sleepTimeLimit/,
  sleep: /sleepState/,
  wakeUp: /sleepState/,
  updateAABB: /computeAABB/,
  updateSolveMassProperties: /invMassSolve/,
  addConstraintVelocity: /wlambda/,
  updateMassProperties: /invInertia/,
  applyForce: /angularForce/,
  applyImpulse: /invInertia/,
};
const WORLD_STEPS = { step: /accumulator/, internalStep: /disabledBodyCollisionPairs/ };

const NAIVE = 1;
const BY_BOXES = 1;
const LAST_CONSTRAINT_TYPE = 5;

/**
 * The methods of an engine-made object, without any that the game had patched by then. A patch that passes the call
 * on, or reads a field of the game's, may act only sometimes, so no probe can clear it. A false alarm costs only speed.
 */
function ownMethods(blank: object, marks: Record<string, RegExp>): Fields {
  const names = Object.keys(marks);
  const methods = blank as Record<string, () => void>;
  // The methods of a class have names, and functions that are assigned to a prototype have none.
  const named = names.some((name) => methods[name].name === name);
  const own = names.filter((name) => {
    const source = String(methods[name]).replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "");
    return (
      marks[name].test(source) &&
      (!named || methods[name].name === name) &&
      !/\.(call|apply)\(/.test(source) &&
      [...source.matchAll(/this\.(\w+)/g)].every(([, key]) => key in blank)
    );
  });
  return Object.fromEntries(own.map((name) => [name, methods[name]]));
}

/** Whether a constraint is of one of the engine's five kinds, or of a subclass of one. */
export const isKnownKind = ({ type = 0 }: Constraint): boolean =>
  type > 0 && type <= LAST_CONSTRAINT_TYPE;

const sameMethods = (object: object, stock: object, names: string[]) =>
  names.every((name) => fieldsOf(object)[name] === fieldsOf(stock)[name]);

const isLike = (shape: Shape, stock: Shape | undefined) =>
  shape.computeAABB === stock?.computeAABB && shape.raycast === stock?.raycast;

export class Overrides {
  /** A world as the engine makes it. */
  readonly stock: World;
  private readonly steps: Fields;
  private bodyMethods?: Fields;
  /** The engine's prototype for each type of shape. */
  private readonly shapes: Shape[] = [];

  /** `fliesAsKnown` probes the engine, given a body for its class. */
  constructor(
    private readonly live: World,
    private readonly fliesAsKnown: (like: Body) => boolean,
  ) {
    this.stock = emptyWorld(live);
    this.steps = ownMethods(this.stock, WORLD_STEPS);
  }

  /** Whether the world's own step is the game's. */
  inStep(): boolean {
    const { step, internalStep } = Object.getPrototypeOf(this.live);
    return step !== this.steps.step || internalStep !== this.steps.internalStep;
  }

  inWorld(): boolean {
    const { live, stock } = this;
    return (
      this.inStep() ||
      !sameMethods(live, stock, ["getContactMaterial", "runNarrowphase", "raycast"]) ||
      this.inSolver() ||
      this.inBroadphase()
    );
  }

  inSolver(): boolean {
    return !sameMethods(this.live.solver, this.stock.solver, ["solve", "addEquation"]);
  }

  inBroadphase(): boolean {
    const { broadphase } = this.live;
    const naive = broadphase.type === NAIVE && !broadphase.axisList;
    const stock = naive ? ancestor(broadphase, 1) : this.stock.broadphase;
    return !sameMethods(broadphase, stock, [
      "getCollisionPairs",
      "aabbQuery",
      "sortList",
      "boundingVolumeCheck",
    ]);
  }

  /** Whether bodies can meet although their boxes do not. */
  ignoresBoxes(): boolean {
    return this.live.broadphase.boundingVolumeType !== BY_BOXES;
  }

  /** Spelt out, since it runs for every body in every call. */
  inBody(body: Body): boolean {
    this.bodyMethods ??= this.engineMethods(body);
    const own = this.bodyMethods;
    const its = fieldsOf(body);
    if (
      its.applyDamping !== own.applyDamping ||
      its.integrate !== own.integrate ||
      its.integrateToTimeOfImpact !== own.integrateToTimeOfImpact ||
      its.setZeroForce !== own.setZeroForce ||
      its.sleepTick !== own.sleepTick ||
      its.sleep !== own.sleep ||
      its.wakeUp !== own.wakeUp ||
      its.updateAABB !== own.updateAABB ||
      its.updateSolveMassProperties !== own.updateSolveMassProperties ||
      its.addConstraintVelocity !== own.addConstraintVelocity ||
      its.updateMassProperties !== own.updateMassProperties ||
      its.applyForce !== own.applyForce ||
      its.applyImpulse !== own.applyImpulse
    ) {
      return true;
    }
    for (const shape of body.shapes) if (this.inShape(shape)) return true;
    return false;
  }

  /** None, if the engine flies a body in another way than the stepper. Then only its own steps are used. */
  private engineMethods(like: Body): Fields {
    const own = ownMethods(blankBody(like), BODY_METHODS);
    const unpatched =
      Object.keys(BODY_METHODS).every((name) => own[name]) &&
      Object.keys(WORLD_STEPS).every((name) => this.steps[name] === fieldsOf(this.stock)[name]);
    return unpatched && !this.fliesAsKnown(like) ? {} : own;
  }

  private inShape(shape: Shape): boolean {
    // A Box is a subclass of Convex, and in p2 0.7 it has that one's type.
    const type = shape.type === CONVEX && shape.width !== undefined ? BOX : shape.type;
    if (isLike(shape, this.shapes[type])) return false;
    this.shapes[type] = ancestor(shape, type === BOX ? 2 : 1);
    return !isLike(shape, this.shapes[type]);
  }

  inConstraint(constraint: Constraint): boolean {
    const known = isKnownKind(constraint) || constraint.vehicle;
    return !known || fieldsOf(constraint).update !== fieldsOf(ancestor(constraint, 1)).update;
  }

  inSpring(spring: Link): boolean {
    const known = "getWorldAnchorA" in spring || "restAngle" in spring;
    return !known || fieldsOf(spring).applyForce !== fieldsOf(ancestor(spring, 1)).applyForce;
  }

  /** Whether any of the game's code runs anywhere in a step. */
  anywhere(): boolean {
    const { bodies, constraints, springs } = this.live;
    for (const body of bodies) if (this.inBody(body)) return true;
    return (
      this.inWorld() ||
      constraints.some((each) => this.inConstraint(each)) ||
      springs.some((each) => this.inSpring(each))
    );
  }
}
