import { clone } from "truearc/adapter";
import { hasCallback, muted } from "../engine/copy.js";
import {
  type Body,
  bodyOf,
  type Collidable,
  DYNAMIC,
  type Group,
  isBody,
  isGroup,
  isLayer,
  isMover,
  type Side,
  type Sprite,
  STATIC,
} from "../engine/internals.js";
import type { Layer, LayerData, Tile } from "../engine/scenery.js";
import { childrenOf } from "../world/pairs.js";

/** A group of the members that a shadow holds. Phaser 3 reads `children.entries`, and Phaser 4 `children`. */
function groupOf(
  { physicsType, collisionCategory, collisionMask }: Group,
  members: Sprite[],
): Group {
  const set = new Set<unknown>(members);
  return {
    isParent: true,
    physicsType,
    collisionCategory,
    collisionMask,
    children: { entries: members, [Symbol.iterator]: () => members.values() },
    getChildren: () => members,
    getLength: () => members.length,
    contains: (child) => set.has(child),
  };
}

const NEIGHBOURS = [
  [0, 0],
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

/**
 * What a shadow's colliders name in place of the game's objects. Static bodies and tiles stand for themselves until
 * something is to be done to them, so their number costs nothing.
 */
export class StandIns {
  /** The copies that a search of the tree of movers can be after. */
  readonly sought = new Set<Body>();
  private readonly sides = new Map<Side, Side | undefined>();
  private readonly grids = new Map<LayerData, LayerData>();
  private readonly originals = new Map<Tile, Tile>();

  constructor(private readonly heldCopy: (body: Body) => Body | undefined) {}

  /** Undefined if nothing of it is in the shadow. */
  side(side: Side): Side | undefined {
    if (!this.sides.has(side)) this.sides.set(side, this.make(side));
    return this.sides.get(side);
  }

  /** The live tile behind one that the shadow has changed or muted. */
  original(tile: Tile): Tile {
    return this.originals.get(tile) ?? tile;
  }

  /** The tile, or one like it that calls nothing. */
  quiet(tile: Tile): Tile {
    return hasCallback(tile) ? this.replace(tile, muted(tile)) : tile;
  }

  holdsTile(tile: Tile): boolean {
    const there = (this.grids.get(tile.layer) ?? tile.layer).data[tile.y]?.[tile.x];
    return !!there && this.original(there) === tile;
  }

  /** Phaser gives the neighbours new faces, so those are copied first. */
  removeTile({ x, y, layer: live, tilemapLayer }: Tile): void {
    const grid = this.grids.get(live) ?? Object.assign(clone(live), { data: [...live.data] });
    this.grids.set(live, grid);
    for (const [dx, dy] of NEIGHBOURS) {
      const tile = grid.data[y + dy]?.[x + dx];
      if (!tile || this.originals.has(tile)) continue;
      if (grid.data[y + dy] === live.data[y + dy]) grid.data[y + dy] = [...live.data[y + dy]];
      grid.data[y + dy][x + dx] = this.replace(tile, clone(tile));
    }
    tilemapLayer.removeTileAt.call({ layer: grid }, x, y);
    const layer = this.sides.get(tilemapLayer) as Layer | undefined;
    if (layer) layer.layer = grid;
  }

  /** To be called when the shadow's movers have changed. */
  forgetSides(): void {
    for (const each of [this.sought, this.sides]) if (each.size) each.clear();
  }

  clear(): void {
    this.forgetSides();
    for (const each of [this.grids, this.originals]) if (each.size) each.clear();
  }

  private replace(tile: Tile, copy: Tile): Tile {
    this.originals.set(copy, this.original(tile));
    return copy;
  }

  private make(side: Side): Side | undefined {
    if (Array.isArray(side)) return this.members(side);
    if (isLayer(side)) {
      const { scene, scaleX, scaleY, collisionCategory, collisionMask } = side;
      const layer = this.grids.get(side.layer) ?? side.layer;
      const fields = { layer, scene, scaleX, scaleY, collisionCategory, collisionMask };
      return layer ? ({ isTilemap: true, ...fields } as Layer) : undefined;
    }
    if (!isGroup(side)) return this.member(side);
    if (side.physicsType === STATIC) return side.children ? side : undefined;
    const members = this.members(childrenOf(side)) as Sprite[];
    if (side.physicsType === DYNAMIC)
      for (const { body } of members) if (body) this.sought.add(body);
    return groupOf(side, members);
  }

  private members(list: Collidable[]): Collidable[] {
    const members: Collidable[] = [];
    for (const each of list) {
      const member = each && (isGroup(each) || isLayer(each) ? this.side(each) : this.member(each));
      if (member) members.push(member as Collidable);
    }
    return members;
  }

  private member(member: Sprite | Body): Collidable | undefined {
    const body = bodyOf(member);
    if (!body || !isMover(body)) return body && member;
    const copy = this.heldCopy(body);
    return isBody(member) ? copy : copy?.gameObject;
  }
}
