// The parts of Phaser 3.60 to 4 that this adapter uses. Phaser is never imported: its classes come from the scene.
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
  /** A Blitter's Bob has none, and keeps whatever `angle` it is given. */
  rotation?: number;
  body?: Body | null;
  parentContainer?: Container | null;
}

/** A sprite in a container is asked for its matrix too. */
export interface Container extends Sprite {
  getWorldTransformMatrix(): {
    tx: number;
    ty: number;
    scaleX: number;
    scaleY: number;
    applyInverse(x: number, y: number): Vec;
  };
}

/** A dynamic or a static body. A static one has only the shape, the filters and the flags. */
export interface Body extends Filtered {
  isBody: true;
  physicsType: number;
  world: World | undefined;
  gameObject: Sprite | undefined;
  debugBodyColor: number;
  enable: boolean;
  isCircle: boolean;
  /** The top left corner. */
  position: Vec;
  center: Vec;
  offset: Vec;
  /** The position at the start of the frame. */
  prevFrame: Vec;
  /** From Phaser 3.70: the position at the end of the last frame that had a step. */
  autoFrame?: Vec;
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
  /** The move of the last frame. */
  _tx: number;
  _ty: number;
  transform: Omit<Sprite, "angle"> & { rotation: number };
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
  /** From Phaser 3.70. */
  slideFactor?: Vec;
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
  onCollide: boolean;
  onOverlap: boolean;
  onWorldBounds: boolean;
  checkCollision: Sides;
  touching: Sides;
  blocked: Sides;
  setVelocity(x: number, y: number): void;
  updateCenter(): void;
  updateBounds(): void;
  preUpdate(willStep: boolean, delta: number): void;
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
export type Collidable = Sprite | Body | Group | Layer;
export type Side = Collidable | Collidable[];

export type Callback = (a: never, b: never) => unknown;

/** A collider, or a call of `collide` or `overlap`. With no second side, the first meets itself. */
export interface Pair {
  object1: Side;
  object2: Side | undefined;
  overlapOnly: boolean;
  collideCallback?: Callback | null;
  processCallback?: Callback | null;
  /** True for a call of `collideTiles` or `overlapTiles`, whose second side is a list of tiles. */
  ofTiles?: boolean;
}

export interface Collider extends Pair {
  active: boolean;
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
  /** Null once the scene has shut down. */
  scene: unknown;
  /** From Phaser 3.60. */
  tileFilterOptions?: object;
  /** Phaser 4 builds its tree of movers on first use in a step, and from enabled ones alone. */
  updateTree?: unknown;
  bodies: BodySet;
  staticBodies: BodySet;
  pendingDestroy: BodySet;
  colliders: Record<"_active" | "_pending" | "_destroy", Collider[]>;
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
  postUpdate(): void;
  emit(event: string, ...values: unknown[]): boolean;
  listenerCount(event: string): number;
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

/** The events that a body's `onCollide`, `onOverlap` and `onWorldBounds` turn on. */
export const CONTACT_EVENTS = ["collide", "overlap", "tilecollide", "tileoverlap", "worldbounds"];

/** The two parts that one of those events is about, given its arguments. */
export function partsOf(event: string, values: unknown[]): [Body, Part] {
  if (event === "worldbounds")
    return [values[0] as Body, (values[0] as Body).customBoundsRectangle];
  return [values[2] as Body, values[event.startsWith("tile") ? 1 : 3] as Part];
}

export const isBody = (value: unknown): value is Body => (value as Body).isBody === true;
export const isGroup = (value: unknown): value is Group => (value as Group).isParent === true;
export const isLayer = (value: unknown): value is Layer => (value as Layer).isTilemap === true;
export const isTile = (part: Part): part is Tile => (part as Tile).index !== undefined;

/** True for a body that is not static, whether or not it is moving. */
export const isMover = (part: Part): part is Body => (part as Body).physicsType === DYNAMIC;

/** An immovable body is driven by its velocity alone, like a kinematic one in other engines. */
export const isDynamic = (part: Part): part is Body =>
  isMover(part) && part.moves && !part.immovable;

/** The real seconds that one simulated second takes. A time scale spaces fixed steps out, and leaves their length alone. */
export const slowness = ({ fixedStep, timeScale }: World): number =>
  fixedStep && timeScale > 0 && timeScale < Infinity ? timeScale : 1;

/** The body of a sprite or of a body. */
export const bodyOf = (member: Collidable): Body | undefined =>
  isBody(member) ? member : ((member as Sprite).body ?? undefined);

/** Phaser 3 gives its own array, which must not be changed. */
export const listed = (set: BodySet): readonly Body[] =>
  set instanceof Set ? [...set] : set.entries;
