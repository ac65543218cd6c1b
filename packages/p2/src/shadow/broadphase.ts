import { type Box, emptyBox, type ShadowHost } from "truearc/adapter";
import { ancestor, type Class, construct } from "../engine/classes.js";
import type { Body, Broadphase, World } from "../engine/internals.js";
import { readBox } from "../world/boxes.js";
import type { BodyList } from "./body-list.js";

/** What a shadow's broadphase needs to know while it steps. */
export interface BroadphaseOwner {
  readonly bodyList: BodyList;
  readonly host: ShadowHost<Body>;
  /** A ray is about to be cast within this box, for continuous collision detection. */
  casting(box: Box): void;
  /** It has met the boxes of these copies. */
  found(box: Box, copies: Body[]): void;
}

/** An empty broadphase of the same class as the live one. `stock` is a new world's. */
export function broadphaseLike(live: Broadphase, stock: Broadphase): Broadphase {
  if (Object.getPrototypeOf(live) === Object.getPrototypeOf(stock)) return stock;
  const Base = ancestor(stock, live.axisList ? 1 : 0).constructor as Class<Broadphase>;
  return construct(Base, [live.type], live);
}

/** Makes a shadow world leave out the pairs that the host ignores, and tell of the rays that it casts. */
export function watchBroadphase(world: World, owner: BroadphaseOwner): void {
  const { broadphase } = world;
  const { aabbQuery, getCollisionPairs } = broadphase;
  const { original } = owner.bodyList;
  const box = emptyBox();

  broadphase.getCollisionPairs = () => {
    const pairs = getCollisionPairs.call(broadphase, world);
    const { ignores } = owner.host;
    if (!ignores) return pairs;
    for (let i = pairs.length - 2; i >= 0; i -= 2) {
      if (ignores(original(pairs[i]), original(pairs[i + 1]))) pairs.splice(i, 2);
    }
    return pairs;
  };

  broadphase.aabbQuery = (_world, aabb, found) => {
    const { ignores, subject } = owner.host;
    owner.casting(readBox(aabb, box));
    aabbQuery.call(broadphase, world, aabb, found);
    const caster = subject && owner.bodyList.get(subject);
    if (ignores && caster && aabb.containsPoint(caster.copy.position)) {
      found.splice(0, Infinity, ...found.filter((each) => !ignores(subject, original(each))));
    }
    owner.found(box, found);
    return found;
  };
}
