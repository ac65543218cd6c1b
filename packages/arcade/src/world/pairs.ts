// In Arcade only the pairs that a collider names can meet, so what matters to a body is found by walking those.
import {
  type Body,
  bodyOf,
  type Collidable,
  DYNAMIC,
  type Group,
  isGroup,
  isLayer,
  isMover,
  type Layer,
  type Pair,
  type Side,
  STATIC,
  type World,
} from "../engine/internals.js";

const NONE: never[] = [];

/** The colliders that the coming step will run, in its order. */
export function collidersOf({ colliders }: World): Pair[] {
  const { _active, _destroy, _pending } = colliders;
  const kept = _destroy.length ? _active.filter((each) => !_destroy.includes(each)) : _active;
  return (_pending.length ? [...kept, ..._pending] : kept).filter((each) => each.active);
}

export const childrenOf = (group: Group): Collidable[] =>
  group.children ? group.getChildren() : NONE;

export const inGroup = (group: Group, body: Body): boolean =>
  !!group.children && group.contains(body.gameObject);

/** Whether a side of a pair names a body. */
export function names(side: Side | undefined, body: Body): boolean {
  if (!side) return false;
  if (Array.isArray(side)) return side.some((member) => names(member, body));
  if (!isGroup(side)) return side === body || side === body.gameObject;
  return !(side.physicsType === STATIC && isMover(body)) && inGroup(side, body);
}

/** Some of what pairs name, by the way in which it is searched. */
export class Members {
  readonly movers: Body[] = [];
  /** Static bodies that are named one by one, and so met without the tree. */
  readonly statics: Body[] = [];
  readonly staticGroups: Group[] = [];
  readonly layers: Layer[] = [];

  add(side: Side | undefined): this {
    if (!side) return this;
    if (Array.isArray(side)) for (const member of side) this.add(member);
    else if (isLayer(side)) {
      if (side.layer) this.layers.push(side);
    } else if (!isGroup(side)) {
      const body = bodyOf(side);
      if (body?.physicsType === DYNAMIC) this.movers.push(body);
      else if (body) this.statics.push(body);
    } else if (side.physicsType === STATIC) this.staticGroups.push(side);
    else this.add(childrenOf(side));
    return this;
  }
}

/** The tilemap layers that some pairs name, some perhaps more than once. */
export function layersOf(pairs: readonly Pair[]): Layer[] {
  const layers: Layer[] = [];
  const add = (side: Side | undefined) => {
    if (Array.isArray(side)) side.forEach(add);
    else if (side && isLayer(side) && side.layer) layers.push(side);
  };
  for (const { object1, object2 } of pairs) {
    add(object1);
    add(object2);
  }
  return layers;
}

/** The pairs that a game collides by hand in each frame. */
export interface HandPairLists {
  /** After the world's step and before the sprites are moved, as in the scene's `update`. */
  readonly afterStep: readonly Pair[];
  /** After that and before the next step, as in a `postupdate` listener or a sprite's `preUpdate`. */
  readonly beforeStep: readonly Pair[];
}

/** The side of a pair that the first meets. */
export const secondOf = ({ object1, object2 }: Pair): Side => object2 ?? object1;

/** The sides of a pair that a body meets. */
export function sidesMetBy(pair: Pair, body: Body): Side[] {
  const second = secondOf(pair);
  const sides = names(pair.object1, body) ? [second] : [];
  if (second !== pair.object1 && names(second, body)) sides.push(pair.object1);
  return sides;
}
