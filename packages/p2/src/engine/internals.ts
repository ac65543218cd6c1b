// The objects of p2-es 1.x and p2 0.7 as they are at run time.
import type { ListenerTable } from "truearc/adapter";
import type { PhaserBody } from "./phaser.js";

/** A Float32Array, unless the game set `P2_ARRAY_TYPE` or assigned an array of its own. */
export type Pair = Float32Array | Float64Array | number[];

export const DYNAMIC = 1;
export const STATIC = 2;

export const AWAKE = 0;
export const SLEEPY = 1;
export const SLEEPING = 2;

export const NO_SLEEPING = 1;
export const BODY_SLEEPING = 2;
export const ISLAND_SLEEPING = 4;

export const CIRCLE = 1;
export const PLANE = 4;
export const CONVEX = 8;
export const BOX = 32;
export const HEIGHTFIELD = 128;

export interface Aabb {
  lowerBound: Pair;
  upperBound: Pair;
  containsPoint(point: Pair): boolean;
}

export interface Shape {
  id: number;
  type: number;
  body: Body;
  position: Pair;
  angle: number;
  sensor: boolean;
  collisionResponse: boolean;
  collisionGroup: number;
  collisionMask: number;
  material: { id: number } | null;
  boundingRadius: number;
  radius?: number;
  width?: number;
  height?: number;
  length?: number;
  vertices?: Pair[];
  /** p2-es keeps edge normals in the first field, p2 0.7 in the second. */
  normals?: Pair[];
  axes?: Pair[];
  heights?: number[];
  elementWidth: number;
  minValue: number;
  maxValue: number;
  computeAABB: unknown;
  raycast: unknown;
}

/** p2-es keeps listeners in the first field, p2 0.7 in the second. */
export interface Emitter {
  listeners?: ListenerTable;
  _listeners?: ListenerTable;
}

export interface Body extends Emitter {
  id: number;
  /** p2-es only. */
  index: number;
  islandId?: number;
  world: World | null;
  type: number;
  shapes: Shape[];
  position: Pair;
  previousPosition: Pair;
  interpolatedPosition: Pair;
  velocity: Pair;
  force: Pair;
  vlambda: Pair;
  massMultiplier: Pair;
  angle: number;
  previousAngle: number;
  interpolatedAngle: number;
  angularVelocity: number;
  angularForce: number;
  mass: number;
  invMass: number;
  invInertia: number;
  damping: number;
  angularDamping: number;
  gravityScale: number;
  fixedRotation: boolean;
  fixedX: boolean;
  fixedY: boolean;
  collisionResponse: boolean;
  allowSleep: boolean;
  sleepState: number;
  sleepSpeedLimit: number;
  sleepTimeLimit: number;
  idleTime: number;
  wantsToSleep: boolean;
  ccdSpeedThreshold: number;
  ccdIterations: number;
  aabb: Aabb;
  aabbNeedsUpdate: boolean;
  /** Phaser CE only. */
  parent?: PhaserBody | null;
  wakeUp(): void;
  updateAABB(): void;
  updateMassProperties(): void;
  applyForce(force: Pair, relativePoint?: Pair): void;
  applyImpulse(impulse: Pair, relativePoint?: Pair): void;
}

/** A constraint or a spring. */
export interface Link {
  /** A wheel's vehicle. */
  vehicle?: { chassisBody: Body; groundBody: Body };
  bodyA: Body;
  bodyB: Body;
}

export interface Equation extends Link {
  enabled: boolean;
  minForce: number;
  maxForce: number;
  stiffness: number;
  relaxation: number;
  relativeVelocity: number;
  /** The Jacobian. */
  G: Iterable<number>;
  /** The force that the solver last found for it. */
  multiplier: number;
}

export interface FrictionEquation extends Equation, Overlap {
  frictionCoefficient: number;
  setSlipForce(force: number): void;
}

export interface ContactEquation extends Equation, Overlap {
  /** Points out of A. */
  normalA: Pair;
  contactPointA: Pair;
  firstImpact: boolean;
  restitution: number;
}

export interface Constraint extends Link {
  type?: number;
  equations: Equation[];
}

export interface Overlap extends Link {
  shapeA: Shape;
  shapeB: Shape;
}

/** An event of a world. Each type has some of these fields. */
export interface WorldEvent extends Overlap {
  type: string;
  body: Body;
  pairs?: Body[];
  contactEquations?: ContactEquation[];
  frictionEquations?: Equation[];
}

export interface Island {
  bodies: Body[];
}

export interface Broadphase {
  type: number;
  boundingVolumeType: number;
  world: World;
  result: Body[];
  /** Sweep and prune only. */
  axisList?: Body[];
  axisIndex: number;
  getCollisionPairs(world: World): Body[];
  aabbQuery(world: World, box: Aabb, result: Body[]): Body[];
}

export interface Solver {
  equations: Equation[];
  solve(dt: number, world: { bodies: Body[] }): void;
  removeAllEquations(): void;
}

export interface ContactMaterial {
  friction: number;
  restitution: number;
  stiffness: number;
  relaxation: number;
  frictionStiffness: number;
  frictionRelaxation: number;
  surfaceVelocity: number;
  contactSkinSize: number;
  materialA: { id: number };
  materialB: { id: number };
}

export interface World extends Emitter {
  bodies: Body[];
  constraints: Constraint[];
  springs: Link[];
  disabledBodyCollisionPairs: Body[];
  gravity: Pair;
  frictionGravity: number;
  applyGravity: boolean;
  applyDamping: boolean;
  islandSplit: boolean;
  sleepMode: number;
  stepping: boolean;
  time: number;
  lastTimeStep: number;
  solveConstraints: boolean;
  emitImpactEvent: boolean;
  solver: Solver;
  broadphase: Broadphase;
  defaultMaterial: object;
  defaultContactMaterial: ContactMaterial;
  contactMaterials: ContactMaterial[];
  narrowphase: {
    contactEquations: ContactEquation[];
    frictionEquations: FrictionEquation[];
    contactEquationPool: { get(): ContactEquation; create(): ContactEquation };
    frictionEquationPool: { create(): FrictionEquation };
    createFrictionFromContact(contact: ContactEquation): FrictionEquation;
    enableFrictionReduction: boolean;
    reset(): void;
  };
  overlapKeeper: {
    overlappingShapesCurrentState: { keys: number[]; data: Record<number, Overlap> };
    setOverlapping(bodyA: Body, shapeA: Shape, bodyB: Body, shapeB: Shape): void;
    bodiesAreOverlapping(bodyA: Body, bodyB: Body): boolean;
    getNewOverlaps(): Overlap[];
    getEndOverlaps(): Overlap[];
    tick(): void;
  };
  /** p2-es only. */
  unionFind?: object;
  /** p2 0.7 only. */
  islandManager?: { islands: Island[]; islandPool: { get(): Island } };
  getContactMaterial(a: object, b: object): ContactMaterial | false;
  addBody(body: Body): void;
  removeBody(body: Body): void;
  removeConstraint(constraint: Constraint): void;
  removeSpring(spring: Link): void;
  has(type: string, listener?: unknown): boolean;
  emit(event: WorldEvent): World;
  internalStep(dt: number): void;
  step(dt: number): void;
}
