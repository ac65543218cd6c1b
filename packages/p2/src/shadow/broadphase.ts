import { type Box, emptyBox, type Neighbours, type ShadowHost } from "truearc/adapter";
import { ancestor, type Class, construct } from "../engine/classes.js";
import type { Body, Broadphase, World } from "../engine/internals.js";
import { readBox } from "../world/boxes.js";
import type { BodyList } from "./body-list.js";

/** A fixed body leaves the engine's lists when no mover has been near it for about this many steps. */
const LINGER = 8;

/** An empty broadphase of the same class as the live one. `stock` is a new world's. */
export function broadphaseLike(live: Broadphase, stock: Broadphase): Broadphase {
  if (Object.getPrototypeOf(live) === Object.getPrototypeOf(stock)) return stock;
  const Base = ancestor(stock, live.axisList ? 1 : 0).constructor as Class<Broadphase>;
  return construct(Base, [live.type], live);
}

/** Gives a shadow's broadphase the fixed bodies that its movers reach, and tells the host of all that they meet. */
export class Reach implements Neighbours<Body, undefined> {
  host!: ShadowHost<Body>;
  /** Told of each ray that is cast within a box, with the copies whose boxes that meets. */
  onRay?: (box: Box, found: Body[]) => void;
  private steps = 0;

  constructor(private readonly bodyList: BodyList) {}

  /** Makes the world leave out the pairs that the host ignores, and tell of the rays that it casts. */
  watch(world: World): void {
    const { bodyList } = this;
    const { original } = bodyList;
    const { broadphase } = world;
    const { aabbQuery, getCollisionPairs } = broadphase;
    const box = emptyBox();

    broadphase.getCollisionPairs = () => {
      const pairs = getCollisionPairs.call(broadphase, world);
      const { ignores } = this.host;
      for (let i = pairs.length - 2; ignores && i >= 0; i -= 2)
        if (ignores(original(pairs[i]), original(pairs[i + 1]))) pairs.splice(i, 2);
      return pairs;
    };

    // Continuous collision detection asks this before it casts a ray.
    broadphase.aabbQuery = (_world, aabb, found) => {
      const { ignores, subject } = this.host;
      bodyList.view.near(readBox(aabb, box), this.meet);
      aabbQuery.call(broadphase, world, aabb, found);
      const caster = subject && bodyList.get(subject);
      if (ignores && caster && aabb.containsPoint(caster.copy.position))
        found.splice(0, Infinity, ...found.filter((each) => !ignores(subject, original(each))));
      this.onRay?.(box, found);
      return found;
    };
  }

  /** Lists the fixed bodies that the broadphase is about to reach, and unlists those left behind. */
  beforeStep(): void {
    const { bodyList } = this;
    if (bodyList.whole) return;
    if (++this.steps % LINGER === 0) bodyList.retire(this.steps - LINGER);
    for (const mover of bodyList.movers) bodyList.noteEdge(mover);
    const { places } = bodyList.view;
    for (const { copy, swept, neighbourhood } of bodyList.movers)
      neighbourhood.search(readBox(copy.aabb, swept), places, this.host.stillOnly, this, undefined);
  }

  isMover(body: Body): boolean {
    return !!this.bodyList.get(body)?.mover;
  }

  readonly meet = (body: Body): void => {
    const { bodyList } = this;
    let entry = bodyList.get(body);
    if (entry?.mover) return;
    if (!entry || entry.joined) this.host.meet(body);
    entry ??= bodyList.get(body);
    if (!entry) return;
    entry.seen = this.steps;
    if (!entry.listed && entry.copy.world && bodyList.view.activity(body) === "fixed")
      bodyList.list(entry);
  };

  /** The copy of a body at the end of a link. One that is not in the world stands where it is. */
  readonly join = (body: Body): Body => {
    const { bodyList } = this;
    if (body.world === bodyList.view.world) this.host.meet(body);
    const entry = bodyList.get(body) ?? bodyList.add(body);
    entry.joined = true;
    if (!entry.listed && entry.copy.world) bodyList.list(entry);
    return entry.copy;
  };
}
