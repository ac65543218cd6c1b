import { allBodies, allComposites, allConstraints, BodyList } from "../engine/composites.js";
import { stateCopier } from "../engine/game-state.js";
import type { Body, Engine } from "../engine/internals.js";
import type { Runtime } from "../engine/runtime.js";
import { type CopyMap, copyConstraint, copyPair } from "./copy.js";

/** What a shadow holds where no part of the world can be left out: all of it as it stands, composites and all. */
export class WholeSet {
  private readonly bodyList: BodyList;

  constructor(
    private readonly runtime: Runtime,
    private readonly engine: Engine,
    readonly map: CopyMap,
    private readonly runsGameCode: boolean,
  ) {
    this.bodyList = new BodyList(engine);
  }

  open(bodies: readonly Body[]): void {
    const { engine, map } = this;
    const { engine: live, matter } = this.runtime;
    const { partOf } = map;
    const others = new Map<object, object>();
    others.set(live, engine).set(live.timing, engine.timing).set(live.gravity, engine.gravity);
    for (const body of bodies) partOf(body);
    for (const each of allConstraints(live.world)) others.set(each, copyConstraint(each, partOf));
    engine.detector.bodies = live.detector.bodies.map(partOf);
    for (const pair of live.pairs.list) {
      const copy = copyPair(matter, pair, partOf);
      engine.pairs.list.push(copy);
      // A body that is in the world twice makes pairs that the table has lost.
      if (live.pairs.table[pair.id] === pair) engine.pairs.table[pair.id] = copy;
      others.set(pair, copy);
    }
    const copied = [...map.copies, ...others];
    const { copyOf, separate } = stateCopier(new Map(copied));
    engine.world = copyOf(live.world);
    for (const [original, copy] of this.runsGameCode ? copied : []) separate(original, copy);
  }

  bodies(): readonly Body[] {
    return allBodies(this.engine.world).map(this.map.original);
  }

  has(copy: Body): boolean {
    return this.bodyList.has(copy);
  }

  modified(): void {
    const { world } = this.engine;
    world.isModified = true;
    for (const composite of [world, ...allComposites(world)]) composite.cache = {};
  }
}
