// Matter's objects as they are at run time in 0.19, 0.20 and Phaser's forks of them.
import type { Vec } from "truearc";
import { type Box, emptyBox, type ListenerTable } from "truearc/adapter";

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
  /** Counts up during a step, and is 0 between steps. */
  totalContacts: number;
  angle: number;
  anglePrev: number;
  torque: number;
  speed: number;
  angularVelocity: number;
  angularSpeed: number;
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
  plugin: { attractors?: unknown };
  /** What `setStatic(true)` put aside. */
  _original: { mass: number; inertia: number } | null;
  events?: ListenerTable | null;
  area: number;
  // Phaser only.
  gameObject?: { listenerCount?(event: string): number } | null;
  onCollideCallback?: unknown;
  onCollideActiveCallback?: unknown;
  onCollideEndCallback?: unknown;
  /** Callbacks by the other part's id. */
  onCollideWith?: Record<number, unknown>;
  ignoreGravity?: boolean;
  gravityScale?: Vec;
  attractors?: unknown[];
  wrapBounds?: { min: Partial<Vec>; max: Partial<Vec> } | null;
}

export interface Constraint {
  label: string;
  bodyA?: Body | null;
  bodyB?: Body | null;
  pointA?: Vec | null;
  pointB?: Vec | null;
  angleA?: number;
  angleB?: number;
  length: number;
  stiffness: number;
  damping: number;
  angularStiffness: number;
}

export interface Contact {
  vertex: Vertex | null | undefined;
  /** Never above 0. A fast hit leaves it at 0. */
  normalImpulse: number;
  tangentImpulse: number;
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
  /** Two in 0.20. In 0.19 it is sparse, with a place for each vertex. */
  contacts: Contact[];
  /** 0.20 only. */
  contactCount?: number;
  /** 0.19 only. */
  activeContacts?: Contact[];
  isActive: boolean;
  isSensor: boolean;
  timeUpdated: number;
  friction: number;
  frictionStatic: number;
  restitution: number;
}

export interface Composite {
  type?: "composite";
  isModified: boolean;
  bodies: Body[];
  constraints: Constraint[];
  composites: Composite[];
  plugin?: object;
  /** Emptied by every change to the composite or to one inside it. */
  cache?: { allBodies?: Body[]; allConstraints?: Constraint[]; allComposites?: Composite[] };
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

/** True for 0.20 and its forks, and false for 0.19 and its forks. */
export const isVersion20 = ({ timing }: Engine): boolean => "lastUpdatesPerFrame" in timing;

export const otherIn = ({ collision: { parentA, parentB } }: Pair, body: Body): Body | undefined =>
  parentA === body ? parentB : parentB === body ? parentA : undefined;

export function boxOf({ bounds: { min, max } }: Body, box: Box = emptyBox()): Box {
  box[0] = min.x;
  box[1] = min.y;
  box[2] = max.x;
  box[3] = max.y;
  return box;
}

export function meets({ bounds: { min, max } }: Body, box: Box): boolean {
  return min.x <= box[2] && max.x >= box[0] && min.y <= box[3] && max.y >= box[1];
}

export const copyVec = ({ x, y }: Vec): Vec => ({ x, y });

/** An engine with nothing in it. `Engine.create` would use up an id. */
export function emptyEngine(): Engine {
  const pairs = { table: {}, list: [], collisionStart: [], collisionActive: [], collisionEnd: [] };
  return {
    world: emptyWorld(),
    gravity: { x: 0, y: 0, scale: 0.001 },
    timing: { timestamp: 0, timeScale: 1, lastDelta: 0 },
    enableSleeping: false,
    positionIterations: 1,
    velocityIterations: 1,
    constraintIterations: 1,
    pairs,
    detector: { bodies: [], collisions: [], pairs },
  };
}

export function emptyWorld(): Composite {
  return { isModified: false, bodies: [], constraints: [], composites: [], plugin: {} };
}
