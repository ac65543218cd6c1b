import { keep, lastBits, type Neighbours, type ShadowHost } from "truearc/adapter";
import { hasLeftovers, spendForces, weightOf } from "../engine/body-state.js";
import {
  type Body,
  type Constraint,
  type Engine,
  emptyWorld,
  type Pair,
} from "../engine/internals.js";
import type { Runtime } from "../engine/runtime.js";
import { catchUp, staysAsleep } from "../flight/sleep.js";
import type { MatterView } from "../world/view.js";
import { Broadphase } from "./broadphase.js";
import { type CopyMap, copyConstraint, copyPair, type PartOf } from "./copy.js";
import { FixedCompound } from "./fixed-compound.js";
import { HeldBody } from "./held-body.js";

/**
 * A fixed body stays in the broadphase for at most this many steps after a mover was near it. Among fewer
 * movers it leaves sooner, since it is cheap to put back, and Matter's sort is free only for a single body.
 */
const IDLE_STEPS = 16;

const TIE = lastBits("The order of two bodies with the same left edge is not known");

/** What a shadow holds where the world can be split: some movers, and the fixed bodies that they reach. */
export class IslandSet implements Neighbours<Body, HeldBody> {
  /** Each is found both by its live body and by its copy. */
  readonly held = new Map<Body, HeldBody>();
  /** The movers that are in the world, in its order. */
  movers: HeldBody[] = [];
  readonly broadphase = new Broadphase(this);
  readonly world = emptyWorld();
  /** Goes up whenever a step is taken. */
  steps = 0;
  /** Called in each step, once the pairs are known. */
  detected?: () => void;
  /** Those that a mover has reached in the step under way. */
  private readonly compounds: FixedCompound[] = [];
  private live?: Body[];
  private additions = 0;
  /** True if the only mover has been moved ahead of the engine's step. */
  private moved = false;

  constructor(
    readonly runtime: Runtime,
    readonly engine: Engine,
    readonly map: CopyMap,
    public view: MatterView,
    readonly host: ShadowHost<Body>,
  ) {}

  readonly heldAs = (copy: Body): HeldBody => this.held.get(copy) as HeldBody;

  open(bodies: readonly Body[]): void {
    const { engine, world, view, broadphase } = this;
    world.cache = { allBodies: world.bodies, allConstraints: world.constraints, allComposites: [] };
    engine.world = world;
    engine.detector.bodies = broadphase.list;
    const movers = bodies.map((body) => this.enrol(body, this.map.copyBody(body), false));
    for (const mover of movers) mover.present = view.has(mover.body);
    this.setMovers(movers.filter((mover) => mover.present));
    broadphase.fill(this.movers, (mover) => broadphase.startRank(mover));
    this.link(view.pairsOf(this.held), view.constraintsOf(bodies), this.partOf);
  }

  enrol(body: Body, copy: Body, fixed: boolean): HeldBody {
    const held = new HeldBody(body, copy, fixed);
    this.held.set(body, held).set(copy, held);
    return held;
  }

  setMovers(movers: HeldBody[]): void {
    const { broadphase, world, held } = this;
    this.movers = movers.sort((a, b) => broadphase.rank(a) - broadphase.rank(b));
    this.live = undefined;
    const fixed = world.bodies.filter((copy) => held.get(copy)?.fixed && this.has(copy));
    world.bodies.length = 0;
    for (const { copy } of movers) world.bodies.push(copy);
    for (const copy of fixed) world.bodies.push(copy);
  }

  /** Copies in some pairs and constraints. */
  link(pairs: readonly Pair[], constraints: readonly Constraint[], partOf: PartOf): void {
    const { table, list } = this.engine.pairs;
    for (const each of constraints) this.world.constraints.push(copyConstraint(each, partOf));
    for (const each of pairs) {
      table[each.id] = copyPair(this.runtime.matter, each, partOf);
      list.push(table[each.id]);
    }
  }

  /** The copy of a live part. One whose body is neither a mover nor fixed is copied, but is not in the world. */
  readonly partOf: PartOf = (part) => {
    const { parent } = part;
    if (!this.map.copies.has(parent) && this.view.has(parent)) this.host.meet(parent);
    return this.map.partOf(part);
  };

  /** Copies in a fixed body. It enters the broadphase only while a mover is near. */
  add(body: Body): void {
    const { engine: live, matter } = this.runtime;
    const copy = this.map.copy(body);
    const held = this.enrol(body, copy, true);
    if (body.parts.length > 1) held.compound = new FixedCompound(body, this.map);
    // With sleeping off, nothing in a step changes a static body.
    if (!live.enableSleeping) return;
    const { timestamp, lastDelta } = this.engine.timing;
    catchUp(matter, copy, Math.round((timestamp - this.view.timestamp) / lastDelta), lastDelta);
    this.world.bodies.push(copy);
  }

  /** The live bodies behind the movers. */
  bodies(): readonly Body[] {
    this.live ??= this.movers.map(({ body }) => body);
    return this.live;
  }

  has(copy: Body): boolean {
    return !!this.held.get(copy)?.present;
  }

  /** To be called when a body has been added to the world or taken out, or with `present` as it was, a constraint of its. */
  modified(copy: Body, present: boolean): void {
    const held = this.heldAs(copy);
    const { timestamp } = this.engine.timing;
    if (present && !held.present) held.added = { at: timestamp, count: this.additions++ };
    held.present = present;
    const others = this.movers.filter((each) => each !== held);
    this.setMovers(present && !held.fixed ? [...others, held] : others);
    this.broadphase.reset(this.movers, timestamp);
    this.host.writes(this.runtime.engine.detector, held.body);
  }

  /**
   * Takes the step of a lone subject that has nothing near it, without the engine's overhead. Its vertices keep
   * each step's rounding, so Matter has to move them. False if the engine has to take the step, or the rest of it.
   */
  stepAlone(): boolean {
    const { movers, engine, runtime } = this;
    const { timing, pairs } = engine;
    if (movers.length !== 1 || movers[0].body !== this.host.subject) return false;
    if (pairs.list.length || this.world.constraints.length || engine.enableSleeping) return false;
    const { copy } = movers[0];
    if (copy.isStatic || copy.isSleeping || copy.wrapBounds || hasLeftovers(copy)) return false;
    const weight = weightOf(runtime, copy);
    copy.force.x += weight.x;
    copy.force.y += weight.y;
    runtime.matter.Body.update(copy, timing.lastDelta);
    spendForces(copy);
    this.detecting();
    // The engine does not move a sleeper again, and `detecting` wakes it in time.
    if (this.broadphase.list.length > 1) copy.isSleeping = this.moved = true;
    else timing.timestamp += timing.lastDelta;
    return !this.moved;
  }

  /** Called as collision detection starts. */
  detecting(): void {
    const { movers, broadphase, world } = this;
    if (this.moved) {
      movers[0].copy.isSleeping = this.moved = false;
      return;
    }
    const { places } = this.view;
    this.steps++;
    for (const mover of movers) broadphase.track(mover);
    for (const mover of movers)
      mover.neighbourhood.search(mover.box, places, this.host.stillOnly, this, mover);
    while (this.compounds.length) this.compounds.pop()?.update();
    broadphase.dismiss(this.steps - Math.min(movers.length - 1, IDLE_STEPS));
    if (this.steps % IDLE_STEPS === 0 && world.bodies.length > movers.length)
      keep(world.bodies, (copy) => !staysAsleep(copy) || !this.heldAs(copy).fixed);
  }

  isMover(body: Body): boolean {
    return this.held.get(body)?.fixed === false;
  }

  meet(body: Body, mover: HeldBody): void {
    if (!this.held.has(body)) this.host.meet(body);
    const held = this.held.get(body);
    if (!held?.fixed || !held.present) return;
    if (held.compound && held.reached !== this.steps) this.compounds.push(held.compound);
    held.reached = this.steps;
    // The solver counts these up, and only a body of the world has them cleared.
    held.copy.totalContacts = 0;
    held.compound?.reach(mover.box);
    if (!held.inBroadphase && !this.broadphase.insert(held)) this.host.doubt(TIE, mover.body);
  }
}
