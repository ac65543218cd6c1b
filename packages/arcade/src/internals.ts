// The parts of Phaser 3.90 and 4 that this adapter uses. Phaser is never imported: its classes come from the scene.
import type { Vec } from "truearc";
import type { Bounds, Filtered, Layer, Query, Sides, Tile } from "./scenery.js";

export const DYNAMIC = 0;
export const STATIC = 1;

/** Radians in a degree, and degrees in a radian, to the bit as Phaser has them. */
export const RADIANS = Math.PI / 180;
export const DEGREES = 180 / Math.PI;

/** Any game object that has a body. */
export interface Sprite {
  x: number;
  y: number;
  scaleX: number;
  scaleY: number;
  displayOriginX: number;
  displayOriginY: number;
  angle: number;
  rotation: number;
  body?: Body | null;
  parentContainer?: Container | null;
}

export interface Container extends Sprite {
  getWorldTransformMatrix(): { applyInverse(x: number, y: number): Vec };
}

/** A dynamic or a static body. A static one has only the shape, the filters and the flags. */
export interface Body extends Filtered {
  isBody: true;
  physicsType: number;
  world: World | undefined;
  gameObject: Sprite | undefined;
  enable: boolean;
  isCircle: boolean;
  /** The top left corner. */
  position: Vec;
  center: Vec;
  offset: Vec;
  /** The position at the start of the frame, and at the end of the last frame that had a step. */
  prevFrame: Vec;
  autoFrame: Vec;
  prev: Vec;
  width: number;
  height: number;
  halfWidth: number;
  halfHeight: number;
  sourceWidth: number;
  sourceHeight: number;
  /** The sprite's scale for which the size was worked out. */
  _sx: number;
  _sy: number;
  /** The move of the last step. */
  _dx: number;
  _dy: number;
  transform: Omit<Sprite, "angle">;
  /** In degrees. */
  rotation: number;
  preRotation: number;
  velocity: Vec;
  acceleration: Vec;
  gravity: Vec;
  drag: Vec;
  bounce: Vec;
  worldBounce: Vec | null;
  friction: Vec;
  slideFactor: Vec;
  maxVelocity: Vec;
  deltaMax: Vec;
  maxSpeed: number;
  mass: number;
  angularVelocity: number;
  angularAcceleration: number;
  angularDrag: number;
  maxAngular: number;
  allowGravity: boolean;
  allowDrag: boolean;
  allowRotation: boolean;
  useDamping: boolean;
  moves: boolean;
  immovable: boolean;
  pushable: boolean;
  embedded: boolean;
  directControl: boolean;
  syncBounds: boolean;
  customSeparateX: boolean;
  customSeparateY: boolean;
  collideWorldBounds: boolean;
  customBoundsRectangle: Bounds;
  checkCollision: Sides;
  touching: Sides;
  blocked: Sides;
  setVelocity(x: number, y: number): void;
  updateCenter(): void;
  updateBounds(): void;
  preUpdate(willStep: boolean, delta: number): void;
  update(delta: number): void;
  resetFlags(): void;
  postUpdate(): void;
}

export interface Group extends Filtered {
  isParent: true;
  /** Undefined for a group that is not a physics group. */
  physicsType: number | undefined;
  /** Gone once the group is destroyed. */
  children: unknown;
  getChildren(): Sprite[];
  getLength(): number;
  contains(child: unknown): boolean;
}

/** What the core calls a body: whatever a body can hit. */
export type Part = Body | Tile | Bounds;

/** What a collider takes on either side. */
export type Member = Sprite | Body | Group | Layer;
export type Side = Member | Member[];

export type Callback = (a: never, b: never) => unknown;

/** A collider, or a call of `collide` or `overlap`. With no second side, the first meets itself. */
export interface Pair {
  object1: Side;
  object2: Side | undefined;
  overlapOnly: boolean;
  processCallback?: Callback | null;
  /** True for a call of `collideTiles` or `overlapTiles`, whose second side is a list of tiles. */
  ofTiles?: boolean;
}

export interface Tree {
  search(query: Query): Body[];
  load(bodies: Body[]): unknown;
  clear(): unknown;
  insert(body: Body): unknown;
  remove(body: Body): unknown;
}

/** Phaser 3 has a set class of its own. */
export type BodySet =
  Set<Body> | { entries: Body[]; size: number; delete(body: Body): void; clear(): void };

type Handler<A, B, More extends unknown[]> = (
  a: A,
  b: B,
  collided: Callback | null | undefined,
  process: Callback | null | undefined,
  context: unknown,
  overlapOnly: boolean,
  ...more: More
) => boolean;

export interface World {
  bodies: BodySet;
  staticBodies: BodySet;
  pendingDestroy: BodySet;
  colliders: Record<"_active" | "_pending" | "_destroy", (Pair & { active: boolean })[]>;
  tree: Tree;
  staticTree: Tree;
  gravity: Vec;
  bounds: Bounds;
  checkCollision: Omit<Sides, "none">;
  OVERLAP_BIAS: number;
  TILE_BIAS: number;
  forceX: boolean;
  useTree: boolean;
  fixedStep: boolean;
  isPaused: boolean;
  timeScale: number;
  _frameTime: number;
  _frameTimeMS: number;
  _elapsed: number;
  /** Above 0 from a frame's first step until the bodies' moves are handed to their sprites. */
  stepsLastFrame: number;
  add(body: Body): void;
  update(time: number, delta: number): void;
  step(delta: number): void;
  singleStep?(): void;
  postUpdate(): void;
  emit(event: string, ...values: unknown[]): boolean;
  updateMotion(body: Body, delta: number): void;
  intersects(a: Body, b: Body): boolean;
  separate(
    a: Body,
    b: Body,
    process: Callback | null | undefined,
    context: unknown,
    overlapOnly: boolean,
  ): boolean;
  collideObjects: Handler<Side, Side | undefined, []>;
  collideSpriteVsTilesHandler: Handler<Sprite | Body, Tile[], [isLayer: boolean]>;
}

export const isBody = (value: unknown): value is Body => (value as Body).isBody === true;
export const isGroup = (value: unknown): value is Group => (value as Group).isParent === true;
export const isLayer = (value: unknown): value is Layer => (value as Layer).isTilemap === true;
export const isTile = (part: Part): part is Tile => (part as Tile).index !== undefined;

/** True for a body that is not static, whether or not it is moving. */
export const isMover = (part: Part): part is Body => (part as Body).physicsType === DYNAMIC;

/** The body of a sprite or of a body. */
export const bodyOf = (member: Member): Body | undefined =>
  isBody(member) ? member : ((member as Sprite).body ?? undefined);

export const listed = (set: BodySet): Iterable<Body> => (set instanceof Set ? set : set.entries);

export const holds = (set: BodySet, body: Body): boolean =>
  set instanceof Set ? set.has(body) : set.entries.includes(body);
