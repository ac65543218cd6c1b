// The parts of Phaser 3.60 to 4 that this adapter uses. Only its types are imported: its classes come from the scene.
import type Phaser from "phaser";
import type { Vec } from "truearc";

export const DYNAMIC = 0;
export const STATIC = 1;

/** Radians in a degree, and degrees in a radian, to the bit as Phaser has them. */
export const RADIANS = Math.PI / 180;
export const DEGREES = 180 / Math.PI;

/** One of Phaser's types, with the members that its typings hide or leave too loose. */
type Amended<Public, Own> = Omit<Public, keyof Own> & Own;

/** Any game object that has a body. */
export interface Sprite extends Vec, Record<`${"scale" | "displayOrigin"}${"X" | "Y"}`, number> {
  angle: number;
  /** A Blitter's Bob has none, and keeps whatever `angle` it is given. */
  rotation?: number;
  body?: Body | null;
  parentContainer?: Container | null;
}

export type Container = Sprite & Pick<Phaser.GameObjects.Container, "getWorldTransformMatrix">;

/** A dynamic or a static body. A static one has only the shape, the filters and the flags. */
export type Body = Amended<Phaser.Physics.Arcade.Body, BodyInternals>;
export type Mover = Body & { physicsType: typeof DYNAMIC };

interface BodyInternals {
  world: World | undefined;
  gameObject: Sprite | undefined;
  transform: Required<Omit<Sprite, "body">>;
  customBoundsRectangle: Bounds;
  width: number;
  height: number;
  /** From Phaser 3.70: the position at the end of the last frame that had a step. */
  autoFrame?: Vec;
  /** The sprite's scale for which the size was worked out. */
  _sx: number;
  _sy: number;
  /** The move of the last step. */
  _dx: number;
  _dy: number;
  /** The move of the last frame. */
  _tx: number;
  _ty: number;
}

export type Sides = Phaser.Types.Physics.Arcade.ArcadeBodyCollision;
export type Bounds = Pick<Phaser.Geom.Rectangle, "x" | "y" | "right" | "bottom">;
export type Query = Record<"minX" | "minY" | "maxX" | "maxY", number>;

export type LayerData = Amended<Phaser.Tilemaps.LayerData, { data: (Tile | null)[][] }>;
export type Tile = Amended<Phaser.Tilemaps.Tile, { layer: LayerData; tilemapLayer: Layer }>;

/** Phaser 3.60 has neither, and lets all meet. */
type Filtered = Record<"collisionCategory" | "collisionMask", number>;

export interface Layer
  extends Filtered,
    Pick<Phaser.Tilemaps.TilemapLayer, "scene" | "scaleX" | "scaleY"> {
  isTilemap: true;
  layer: LayerData;
  tileToWorldXY(column: number, row: number): Vec;
  getTilesWithinWorldXY(x: number, y: number, w: number, h: number, filter: object): Tile[];
  removeTileAt(this: { layer: LayerData }, column: number, row: number): void;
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

export type Callback = ((a: unknown, b: unknown) => unknown) | null | undefined;

/** A collider, or a call of `collide` or `overlap`. With no second side, the first meets itself. */
export interface Pair {
  object1: Side;
  object2: Side | undefined;
  overlapOnly: boolean;
  collideCallback?: Callback;
  processCallback?: Callback;
  /** Given for a call of `collideTiles` or `overlapTiles`, whose second side is empty. */
  tiles?: Tile[];
}

export interface Tree extends Record<"insert" | "remove", (body: Body) => unknown> {
  search(query: Query): Body[];
  load(bodies: Body[]): unknown;
  clear(): unknown;
}

/** Phaser 3 has a set class of its own. */
export type BodySet = Set<Body> | { entries: Body[]; size: number; clear(): void };

/** How Phaser's collision methods are told what to do with the pairs that they find. */
export type Handling = [process: Callback, context: unknown, overlapOnly: boolean];

export type World = Amended<Phaser.Physics.Arcade.World, WorldInternals>;

interface WorldInternals extends Record<"bodies" | "staticBodies" | "pendingDestroy", BodySet> {
  /** From Phaser 3.60. */
  tileFilterOptions?: object;
  /** Phaser 4 builds its tree of movers on first use in a step, and from enabled ones alone. */
  updateTree?: unknown;
  colliders: Record<"_active" | "_pending" | "_destroy", (Pair & { active: boolean })[]>;
  tree: Tree;
  staticTree: Tree;
  fixedStep: boolean;
  _frameTime: number;
  _frameTimeMS: number;
  _elapsed: number;
  /** Above 0 from a frame's first step until the bodies' moves are handed to their sprites. */
  stepsLastFrame: number;
  add(body: Body): void;
  emit(event: string, ...values: unknown[]): boolean;
  updateMotion(body: Body, delta: number): void;
  intersects(a: Body, b: Body): boolean;
  separate(a: Body, b: Body, ...handling: Handling): boolean;
  collideObjects(a: Side, b: Side | undefined, collided: Callback, ...handling: Handling): boolean;
  collideSpriteVsTilesHandler(...call: TileCall): boolean;
}

export type TileCall = [
  sprite: Sprite | Body,
  tiles: Tile[],
  collided: Callback,
  ...Handling,
  isLayer: boolean,
];

/** The events that a body's `onCollide`, `onOverlap` and `onWorldBounds` turn on. */
export const CONTACT_EVENTS = ["collide", "overlap", "tilecollide", "tileoverlap", "worldbounds"];

export const isBody = (value: unknown): value is Body => (value as Body).isBody === true;
export const isGroup = (value: unknown): value is Group => (value as Group).isParent === true;
export const isLayer = (value: unknown): value is Layer => (value as Layer).isTilemap === true;
export const isTile = (part: Part): part is Tile => (part as Tile).index !== undefined;

/** True for a body that is not static, whether or not it is moving. */
export const isMover = (part: Part): part is Mover => (part as Body).physicsType === DYNAMIC;

/** True for a body that collisions push about. An immovable one is driven by its velocity alone, like a kinematic one in other engines. */
export const yields = (part: Part): part is Mover => isMover(part) && !part.immovable;
export const isDynamic = (part: Part): part is Mover => yields(part) && part.moves;

export const hasCallback = (tile: Tile): boolean =>
  !!(tile.collisionCallback || tile.layer.callbacks[tile.index]);

/** The real seconds that one simulated second takes. A time scale spaces fixed steps out, and leaves their length alone. */
export const slowness = ({ fixedStep, timeScale }: World): number =>
  fixedStep && timeScale > 0 && timeScale < Infinity ? timeScale : 1;

/** The body of a sprite or of a body. */
export const bodyOf = (member: Collidable): Body | undefined =>
  isBody(member) ? member : ((member as Sprite).body ?? undefined);

/** Phaser 3 gives its own array, which must not be changed. */
export const listed = (set: BodySet): readonly Body[] =>
  set instanceof Set ? [...set] : set.entries;

export const enabledIn = (set: BodySet): Body[] => listed(set).filter((body) => body.enable);
