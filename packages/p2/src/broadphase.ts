import { type Box, emptyBox, type ShadowHost } from "truearc/adapter";
import { readBox } from "./boxes.js";
import { ancestor, type Class, construct } from "./engine.js";
import type { Body, Broadphase, World } from "./internals.js";
import type { Members } from "./members.js";
import { quickSweep } from "./sweep.js";

/** What a shadow's broadphase needs to know while it steps. */
export interface Sweep {
  readonly members: Members;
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
export function watchBroadphase(world: World, sweep: Sweep): void {
  const { broadphase } = world;
  const { aabbQuery } = broadphase;
  const { original } = sweep.members;
  const box = emptyBox();

  const { getCollisionPairs, axisList } = broadphase;
  const quick = axisList && quickSweep(broadphase, axisList);
  broadphase.getCollisionPairs = () => {
    // Any broadphase that is the game's own, or does not go by boxes, couples all bodies.
    const pairs =
      quick && sweep.members.scene.coupling !== "all"
        ? quick()
        : getCollisionPairs.call(broadphase, world);
    const { ignores } = sweep.host;
    if (!ignores) return pairs;
    for (let i = pairs.length - 2; i >= 0; i -= 2) {
      if (ignores(original(pairs[i]), original(pairs[i + 1]))) pairs.splice(i, 2);
    }
    return pairs;
  };

  broadphase.aabbQuery = (_world, aabb, found) => {
    const { ignores, subject } = sweep.host;
    sweep.casting(readBox(aabb, box));
    aabbQuery.call(broadphase, world, aabb, found);
    const caster = subject && sweep.members.get(subject);
    if (ignores && caster && aabb.containsPoint(caster.copy.position)) {
      found.splice(0, Infinity, ...found.filter((each) => !ignores(subject, original(each))));
    }
    sweep.found(box, found);
    return found;
  };
}
