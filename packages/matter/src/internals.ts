// Matter's objects as they are at run time in 0.19, 0.20 and Phaser's two forks.
import type { Vec } from "truearc";
import type { Box, ListenerTable } from "truearc/adapter";

export interface Vertex extends Vec {
  index: number;
  body: Body;
  isInternal: boolean;
}

export interface Body {
  id: number;
  type: "body";
  parent: Body;
  parts: Body[];
  position: Vec;
  positionPrev: Vec;
  velocity: Vec;
  force: Vec;
  positionImpulse: Vec;
  constraintImpulse: Vec & { angle: number };
  angle: number;
  anglePrev: number;
  torque: number;
  vertices: Vertex[];
  axes: Vec[];
  bounds: { min: Vec; max: Vec };
  mass: number;
  inverseMass: number;
  inertia: number;
  inverseInertia: number;
  friction: number;
  frictionStatic: number;
  frictionAir: number;
  restitution: number;
  slop: number;
  area: number;
  timeScale: number;
  /** Absent in 0.18. */
  deltaTime: number;
  isStatic: boolean;
  isSensor: boolean;
  isSleeping: boolean;
  motion: number;
  sleepCounter: number;
  sleepThreshold: number;
  collisionFilter: { category: number; mask: number; group: number };
  events: unknown;
  /** What `setStatic(true)` put aside. */
  _original: { mass: number; inertia: number } | null;
  // Phaser only.
  ignoreGravity?: boolean;
  gravityScale?: Vec;
  attractors?: unknown[];
  wrapBounds?: object | null;
}

export interface Constraint {
  label: string;
  bodyA?: Body | null;
  bodyB?: Body | null;
  pointA?: Vec | null;
  pointB?: Vec | null;
}

export interface Contact {
  vertex?: Vertex | null;
}

export interface Collision {
  pair: Pair;
  bodyA: Body;
  bodyB: Body;
  parentA: Body;
  parentB: Body;
  /** Points from B toward A. */
  normal: Vec;
  tangent: Vec;
  penetration: Vec;
  supports: (Vertex | null)[];
  /** 0.20 only; 0.19 shortens `supports`. */
  supportCount?: number;
}

export interface Pair {
  id: string;
  bodyA: Body;
  bodyB: Body;
  collision: Collision;
  contacts: Contact[];
  /** 0.19 only. */
  activeContacts?: Contact[];
  isActive: boolean;
  isSensor: boolean;
}

export interface Composite {
  isModified: boolean;
  bodies: Body[];
  constraints: Constraint[];
  composites: Composite[];
  cache?: {
    allBodies: Body[] | null;
    allConstraints: Constraint[] | null;
    allComposites: Composite[] | null;
  };
  wrapBounds?: object | null;
}

export interface Pairs {
  table: Record<string, Pair>;
  list: Pair[];
  collisionStart: Pair[];
  collisionActive: Pair[];
  collisionEnd: Pair[];
}

export interface Engine {
  world: Composite;
  gravity: Vec & { scale?: number };
  timing: { timestamp: number; timeScale: number; lastDelta: number; lastUpdatesPerFrame?: number };
  enableSleeping: boolean;
  positionIterations: number;
  velocityIterations: number;
  constraintIterations: number;
  pairs: Pairs;
  detector: { bodies: Body[]; collisions: Collision[]; pairs: Pairs };
  events?: ListenerTable;
}

export interface BodyModule {
  set(body: Body, key: "isSleeping", value: boolean): void;
  setStatic(body: Body, isStatic: boolean): void;
  setPosition(body: Body, position: Vec, asMotion?: boolean): void;
  setAngle(body: Body, angle: number, asMotion?: boolean): void;
  setVelocity(body: Body, velocity: Vec): void;
  setAngularVelocity(body: Body, spin: number): void;
  applyForce(body: Body, point: Vec, force: Vec): void;
  update(body: Body, delta: number): void;
  _timeCorrection: boolean;
}

/** Matter's `Sleeping` constants. */
export interface SleepRules {
  _motionSleepThreshold: number;
  _minBias: number;
}

/** The copy of Matter that runs a live engine, be it matter-js or the fork inside Phaser. */
export interface Host {
  engine: Engine;
  Body: BodyModule;
  sleep: SleepRules;
  update(engine: Engine, delta: number): void;
  add(body: Body): void;
  remove(item: Body | Constraint): void;
  /** The milliseconds that the game steps by, if something other than the last step tells. */
  delta(): number | undefined;
  /** True if a plugin runs inside each update, where it may do anything to any body. */
  hasPlugins(): boolean;
  /** Which of `ignoreGravity` and `gravityScale` it honours. Upstream: neither. */
  gravity: "shared" | "switch" | "scale";
}

/** Everything of one kind in a composite, in Matter's order. It leaves the live cache unwritten. */
function everything<K extends "bodies" | "constraints" | "composites">(
  from: Composite,
  key: K,
): Composite[K] {
  if (!from.composites.length) return from[key];
  return [
    from[key],
    ...from.composites.map((child) => everything(child, key)),
  ].flat() as Composite[K];
}

export const allBodies = (from: Composite): Body[] =>
  from.cache?.allBodies ?? everything(from, "bodies");

export const allConstraints = (from: Composite): Constraint[] =>
  from.cache?.allConstraints ?? everything(from, "constraints");

export const allComposites = (from: Composite): Composite[] => everything(from, "composites");

/** The parts that collide. A compound's first part is only its hull. */
export const solidParts = ({ parts }: Body): Body[] => (parts.length > 1 ? parts.slice(1) : parts);

export function boxOf({ bounds: { min, max } }: Body): Box {
  return [min.x, min.y, max.x, max.y];
}

export function meets({ bounds: { min, max } }: Body, box: Box): boolean {
  return min.x <= box[2] && max.x >= box[0] && min.y <= box[3] && max.y >= box[1];
}

export const copyVec = ({ x, y }: Vec): Vec => ({ x, y });

/** An engine with nothing in it. `Engine.create` would use up an id. */
export function emptyEngine(gravity: Engine["gravity"]): Engine {
  const pairs = { table: {}, list: [], collisionStart: [], collisionActive: [], collisionEnd: [] };
  return {
    world: { isModified: false, bodies: [], constraints: [], composites: [] },
    gravity,
    timing: { timestamp: 0, timeScale: 1, lastDelta: 0 },
    enableSleeping: false,
    positionIterations: 1,
    velocityIterations: 1,
    constraintIterations: 1,
    pairs,
    detector: { bodies: [], collisions: [], pairs },
  };
}
