import { lastBits, type Neighbours, type ShadowHost } from "truearc/adapter";
import {
  type Body,
  type Constraint,
  type Engine,
  emptyEngine,
  isVersion20,
  type Pair,
} from "../engine/internals.js";
import type { Runtime } from "../engine/runtime.js";
import { catchUp, staysAsleep } from "../flight/sleep.js";
import type { MatterView } from "../world/view.js";
import type { BodySet } from "./body-set.js";
import { Broadphase } from "./broadphase.js";
import { copyConstraint, copyPair } from "./copy.js";
import type { CopyMap } from "./copy-map.js";
import { FixedCompound } from "./fixed-compound.js";
import { HeldBody } from "./held-body.js";

/** A fixed body leaves the broadphase when no mover has come near it for between one and two times this many steps. */
const IDLE_STEPS = 16;

const TIE = lastBits(
  "Two bodies have the same left edge, and their order in Matter's broadphase is not known",
);

/** Some movers, and the fixed bodies that they reach. */
export class IslandSet implements BodySet, Neighbours<Body, HeldBody> {
  view!: MatterView;
  host!: ShadowHost<Body>;
  /** By live body, and by copy. */
  held = new Map<Body, HeldBody>();
  byCopy = new Map<Body, HeldBody>();
  /** The movers that are in the world, in its order. */
  movers: HeldBody[] = [];
  readonly broadphase: Broadphase;
  readonly world = emptyEngine({ x: 0, y: 0 }).world;
  /** Goes up whenever a step is taken. */
  steps = 0;
  /** Those that a mover has reached in the step under way. */
  private readonly compounds: FixedCompound[] = [];
  private live?: Body[];
  private additions = 0;

  constructor(
    readonly runtime: Runtime,
    readonly engine: Engine,
    readonly map: CopyMap,
  ) {
    const { world } = this;
    world.cache = { allBodies: world.bodies, allConstraints: world.constraints, allComposites: [] };
    this.broadphase = new Broadphase(engine, this.heldAs);
  }

  readonly heldAs = (copy: Body): HeldBody => this.byCopy.get(copy) as HeldBody;

  open(view: MatterView, bodies: readonly Body[], host: ShadowHost<Body>): void {
    this.view = view;
    this.host = host;
    this.steps = this.additions = 0;
    this.engine.world = this.world;
    const movers = bodies.map((body) => this.enrol(body, this.map.copyBody(body), false));
    for (const mover of movers) mover.present = view.has(mover.body);
    const present = movers.filter((mover) => mover.present);
    this.broadphase.open(view, present);
    this.setMovers(present);
    this.link(view.pairsOf(this.held), view.constraintsOf(bodies), this.partOf);
  }

  close(): void {
    this.broadphase.fill([]);
    this.held = new Map();
    this.byCopy = new Map();
    this.movers = [];
    this.compounds.length = 0;
    this.live = this.view = this.host = undefined as never;
    this.world.bodies.length = this.world.constraints.length = 0;
  }

  enrol(body: Body, copy: Body, fixed: boolean): HeldBody {
    const held = new HeldBody(body, copy, fixed);
    this.held.set(body, held);
    this.byCopy.set(copy, held);
    return held;
  }

  setMovers(movers: HeldBody[]): void {
    const { broadphase, world } = this;
    this.movers = movers.sort((a, b) => broadphase.rank(a) - broadphase.rank(b));
    this.live = undefined;
    const fixed = world.bodies.filter((copy) => this.byCopy.get(copy)?.fixed && this.has(copy));
    world.bodies.length = 0;
    for (const { copy } of movers) world.bodies.push(copy);
    for (const copy of fixed) world.bodies.push(copy);
  }

  /** Copies in some pairs and constraints. */
  link(
    pairs: readonly Pair[],
    constraints: readonly Constraint[],
    partOf: (part: Body) => Body,
  ): void {
    const { table, list } = this.engine.pairs;
    for (const each of constraints) this.world.constraints.push(copyConstraint(each, partOf));
    for (const each of pairs) {
      table[each.id] = copyPair(each, partOf);
      list.push(table[each.id]);
    }
  }

  /** The copy of a live part. One whose body is neither a mover nor fixed is copied, but is not in the world. */
  readonly partOf = (part: Body): Body => {
    const { map } = this;
    const { parent } = part;
    if (!map.copies.has(parent) && this.view.has(parent)) this.host.meet(parent);
    return map.partOf(part);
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

  bodies(): readonly Body[] {
    this.live ??= this.movers.map(({ body }) => body);
    return this.live;
  }

  has(copy: Body): boolean {
    return !!this.byCopy.get(copy)?.present;
  }

  bringIn(copy: Body): void {
    const held = this.heldAs(copy);
    held.present = true;
    held.added = { at: this.engine.timing.timestamp, count: this.additions++ };
    this.setMovers([...this.movers, held]);
    this.resetOrder(held);
  }

  remove(copy: Body): void {
    const held = this.heldAs(copy);
    held.present = false;
    // 0.19 leaves the counter alone.
    if (isVersion20(this.runtime.engine)) copy.sleepCounter = 0;
    this.setMovers(this.movers.filter((each) => each !== held));
    this.resetOrder(held);
  }

  removeJoints(copy: Body, joints: Constraint[]): void {
    const { constraints } = this.world;
    for (const joint of joints) constraints.splice(constraints.indexOf(joint), 1);
    this.resetOrder(this.heldAs(copy));
  }

  detecting(): void {
    const { movers, broadphase } = this;
    const { places } = this.view;
    if (++this.steps % IDLE_STEPS === 0) this.dismissIdle();
    for (const mover of movers) broadphase.track(mover);
    for (const mover of movers)
      mover.neighbourhood.search(mover.box, places, this.host.stillOnly, this, mover);
    while (this.compounds.length) this.compounds.pop()?.update();
    // Matter's sort makes garbage unless the list holds a single body.
    if (movers.length === 1 && broadphase.list.length > 1) broadphase.keep(this.isInUse);
  }

  /** Stands for the collision detection of a step in which the only mover has nothing near it. */
  flewAlone(): void {
    const { broadphase, movers } = this;
    if (broadphase.list.length > 1) broadphase.fill(movers);
    broadphase.track(movers[0]);
  }

  isMover(body: Body): boolean {
    return this.held.get(body)?.fixed === false;
  }

  meet(body: Body, mover: HeldBody): void {
    let held = this.held.get(body);
    if (!held) {
      this.host.meet(body);
      held = this.held.get(body);
    }
    if (!held?.fixed || !held.present) return;
    if (held.compound && held.reached !== this.steps) this.compounds.push(held.compound);
    held.reached = this.steps;
    // The solver counts these up, and only a body of the world has them cleared.
    held.copy.totalContacts = 0;
    held.compound?.reach(mover.box);
    if (!held.inBroadphase && !this.broadphase.insert(held)) this.host.doubt(TIE, mover.body);
  }

  private readonly isInUse = ({ fixed, reached }: HeldBody) => !fixed || reached === this.steps;

  private resetOrder({ body }: HeldBody): void {
    this.broadphase.reset(this.movers);
    this.host.writes(this.runtime.engine.detector, body);
  }

  private dismissIdle(): void {
    const { bodies } = this.world;
    const since = this.steps - IDLE_STEPS;
    this.broadphase.keep(({ fixed, reached }) => !fixed || reached >= since);
    for (let i = bodies.length - 1; i >= this.movers.length; i--)
      if (staysAsleep(bodies[i])) bodies.splice(i, 1);
  }
}
