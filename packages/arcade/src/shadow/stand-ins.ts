import { clone } from "truearc/adapter";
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
  type Layer,
  type LayerData,
  type Side,
  type Sprite,
  STATIC,
  type Tile,
} from "../engine/internals.js";
import { copyTile, heldAs, isCopy, original } from "../world/held.js";
import { childrenOf } from "../world/pairs.js";
import type { Copies } from "./copies.js";

/** A group of the members that a shadow holds. Phaser 3 reads `children.entries`, and Phaser 4 `children`. */
function groupOf(group: Group, members: Sprite[]): Group {
  const set = new Set<unknown>(members);
  return {
    isParent: true,
    physicsType: group.physicsType,
    collisionCategory: group.collisionCategory,
    collisionMask: group.collisionMask,
    children: Object.assign([...members], { entries: members }),
    getChildren: () => members,
    getLength: () => members.length,
    contains: (child) => set.has(child),
  };
}

/**
 * What a shadow's colliders name in place of the game's objects. Static bodies and tiles stand for themselves until
 * something is to be done to them, so their number costs nothing.
 */
export class StandIns {
  /** True if a search of the tree of movers can be after any copy. */
  seeks = false;
  private readonly sides = new Map<Side, Side | undefined>();
  private readonly grids = new Map<LayerData, LayerData>();

  constructor(private readonly copies: Copies) {}

  /** Undefined if nothing of it is in the shadow. */
  side(side: Side): Side | undefined {
    if (!this.sides.has(side)) this.sides.set(side, this.make(side));
    return this.sides.get(side);
  }

  holdsTile(tile: Tile): boolean {
    const there = (this.grids.get(tile.layer) ?? tile.layer).data[tile.y]?.[tile.x];
    return !!there && original(there) === tile;
  }

  /** Phaser gives the neighbours new faces, so those are copied first. */
  removeTile({ x, y, layer: live, tilemapLayer }: Tile): void {
    const grid = this.grids.get(live) ?? Object.assign(clone(live), { data: [...live.data] });
    this.grids.set(live, grid);
    for (const row of [y - 1, y, y + 1].filter((each) => grid.data[each])) {
      grid.data[row] = grid.data[row].map((tile, column) =>
        tile && Math.abs(column - x) <= 1 ? copyTile(tile) : tile,
      );
    }
    tilemapLayer.removeTileAt.call({ layer: grid }, x, y);
    const layer = this.sides.get(tilemapLayer) as Layer | undefined;
    if (layer) layer.layer = grid;
  }

  /** To be called when the shadow's movers have changed. */
  forgetSides(): void {
    this.seeks = false;
    if (this.sides.size) this.sides.clear();
  }

  clear(): void {
    this.forgetSides();
    if (this.grids.size) this.grids.clear();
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
    for (const { body } of side.physicsType === DYNAMIC ? members : [])
      if (body && isCopy(body)) this.seeks = heldAs(body).sought = true;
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
    const copy = this.copies.of(body);
    return isBody(member) ? copy : copy?.gameObject;
  }
}
