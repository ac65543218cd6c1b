import { allBodies, allComposites, BodyList } from "../engine/composites.js";
import { GameState } from "../engine/game-state.js";
import {
  type Body,
  type Composite,
  type Constraint,
  type Engine,
  isVersion20,
} from "../engine/internals.js";
import type { MatterView } from "../world/view.js";
import { AttractorLoan } from "./attractors.js";
import type { BodySet } from "./body-set.js";
import { copyConstraint, copyPair } from "./copy.js";
import type { CopyMap } from "./copy-map.js";

/** The whole world as it stands, composites and all, for when no part of it can be left out. */
export class WholeSet implements BodySet {
  private readonly bodyList: BodyList;
  private readonly loan: AttractorLoan;
  /** The fields that the game has put on its engine, which the shadow's has only while it is open. */
  private borrowed: string[] = [];

  constructor(
    private readonly live: Engine,
    private readonly engine: Engine,
    private readonly map: CopyMap,
  ) {
    this.bodyList = new BodyList(engine);
    this.loan = new AttractorLoan(map);
  }

  open(view: MatterView, movers: readonly Body[]): void {
    const { live, engine, map } = this;
    const others = new Map<object, object>();
    const { partOf } = map;
    const constraintOf = (constraint: Constraint) => {
      if (!others.has(constraint)) others.set(constraint, copyConstraint(constraint, partOf));
      return others.get(constraint) as Constraint;
    };
    const compositeOf = (from: Composite, parent: Composite | null): Composite => {
      const copy: Composite = {
        isModified: from.isModified,
        bodies: from.bodies.map(partOf),
        constraints: from.constraints.map(constraintOf),
        composites: [],
        parent,
        cache: { allBodies: null, allConstraints: null, allComposites: null },
      };
      copy.composites = from.composites.map((child) => compositeOf(child, copy));
      if ("wrapBounds" in from) copy.wrapBounds = from.wrapBounds;
      others.set(from, copy);
      return copy;
    };

    for (const body of movers) partOf(body);
    engine.world = compositeOf(live.world, null);
    // The game may have reordered the list that Matter steps by.
    if (engine.world.cache) engine.world.cache.allBodies = allBodies(live.world).map(partOf);
    engine.detector.bodies = live.detector.bodies.map(partOf);
    for (const pair of live.pairs.list) {
      const copy = copyPair(pair, partOf);
      engine.pairs.list.push(copy);
      // A body that is in the world twice makes pairs that the table has lost.
      if (live.pairs.table[pair.id] === pair) engine.pairs.table[pair.id] = copy;
      others.set(pair, copy);
    }
    if (!view.runsGameCode) return;

    this.borrowed = Object.keys(live).filter((key) => !(key in engine));
    others.set(live, engine).set(live.timing, engine.timing);
    const copied = [...map.copies, ...others];
    const state = new GameState(new Map(copied));
    for (const [original, copy] of copied) state.separate(original, copy);
    this.loan.wrap();
  }

  /** Attractors have had their turn, and the user's callbacks are next. */
  detecting(): void {
    this.loan.end();
  }

  /** For a step that threw before it came to that. */
  returnLoan(): void {
    this.loan.end();
  }

  close(): void {
    for (const key of this.borrowed.splice(0)) Reflect.deleteProperty(this.engine, key);
    this.engine.detector.bodies = [];
    this.engine.world = { isModified: false, bodies: [], constraints: [], composites: [] };
    this.bodyList.update();
  }

  bodies(): readonly Body[] {
    return allBodies(this.engine.world).map(this.map.original);
  }

  has(copy: Body): boolean {
    return this.bodyList.has(copy);
  }

  bringIn(copy: Body): void {
    this.engine.world.bodies.push(copy);
    this.modified();
  }

  remove(copy: Body): void {
    this.takeOut(copy, ({ bodies }) => bodies);
    if (isVersion20(this.live)) copy.sleepCounter = 0;
  }

  removeJoints(_copy: Body, joints: Constraint[]): void {
    for (const joint of joints) this.takeOut(joint, ({ constraints }) => constraints);
  }

  private takeOut<T>(item: T, listOf: (composite: Composite) => T[]): void {
    const { world } = this.engine;
    for (const list of [world, ...allComposites(world)].map(listOf))
      if (list.includes(item)) list.splice(list.indexOf(item), 1);
    this.modified();
  }

  private modified(): void {
    const { world } = this.engine;
    world.isModified = true;
    for (const composite of [world, ...allComposites(world)])
      composite.cache = { allBodies: null, allConstraints: null, allComposites: null };
  }
}
