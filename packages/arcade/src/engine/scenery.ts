// The parts of Phaser that this adapter uses and that know nothing of bodies: tiles, rectangles and filters.
import type { Vec } from "truearc";

/** Phaser 3.60 has neither, and lets all meet. */
export interface Filtered {
  collisionCategory: number;
  collisionMask: number;
}

export interface Sides {
  none: boolean;
  up: boolean;
  down: boolean;
  left: boolean;
  right: boolean;
}

export interface Bounds {
  x: number;
  y: number;
  right: number;
  bottom: number;
}

export interface Query {
  minX: number;
  minY: number;
  maxX: number;
  maxY: number;
}

export interface Tile {
  index: number;
  /** The column and the row. */
  x: number;
  y: number;
  width: number;
  height: number;
  collides: boolean;
  collideLeft: boolean;
  collideRight: boolean;
  collideUp: boolean;
  collideDown: boolean;
  /** The sides that are not against another solid tile. */
  faceLeft: boolean;
  faceRight: boolean;
  faceTop: boolean;
  faceBottom: boolean;
  layer: LayerData;
  tilemapLayer: Layer;
  collisionCallback?: unknown;
}

export interface LayerData {
  data: (Tile | null)[][];
  tileWidth: number;
  tileHeight: number;
  baseTileHeight: number;
  /** 0 for a square grid. */
  orientation: number;
  callbacks: unknown[];
  tilemapLayer: Layer | null;
}

export interface Layer extends Filtered {
  isTilemap: true;
  layer: LayerData;
  scene: unknown;
  scaleX: number;
  scaleY: number;
  tileToWorldXY(column: number, row: number): Vec;
  getTilesWithinWorldXY(x: number, y: number, w: number, h: number, filter: object): Tile[];
  removeTileAt(this: { layer: LayerData }, column: number, row: number): void;
}
