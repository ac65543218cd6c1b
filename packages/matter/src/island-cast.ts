import type { Neighbours, ShadowHost } from "truearc/adapter";
import type { Cast } from "./cast.js";
import { copyConstraint, copyPair } from "./copy.js";
import type { Host } from "./host.js";
import { type Body, type Constraint, type Engine, emptyEngine, type Pair } from "./internals.js";
import { Member } from "./member.js";
import type { Replica } from "./replica.js";
import type { MatterScene } from "./scene.js";
import { Shortcuts } from "./shortcuts.js";
import { catchUp, staysAsleep } from "./sleep.js";
import { Sweep } from "./sweep.js";

/** A fixed body leaves the broadphase when no mover has come near it for between one and two times this many steps. */
const IDLE_STEPS = 16;

/** Fewer movers than this have too few pairs to pay for the shortcuts. */
const FEWEST_FOR_SHORTCUTS = 4;

/** Some movers, and the fixed bodies that they reach. */
export class IslandCast implements Cast, Neighbours<Body, Member> {
  scene!: MatterScene;
  host!: ShadowHost<Body>;
  /** By live body, and by copy. */
  members = new Map<Body, Member>();
  byCopy = new Map<Body, Member>();
  /** The movers that are in the world, in its order. */
  movers: Member[] = [];
  readonly sweep: Sweep;
  readonly world = emptyEngine({ x: 0, y: 0 }).world;
  /** Goes up whenever a step is taken. */
  steps = 0;
  private readonly shortcuts: Shortcuts;
  private live?: Body[];
  private additions = 0;

  constructor(
    private readonly matter: Host,
    readonly engine: Engine,
    readonly replica: Replica,
  ) {
    const { world } = this;
    world.cache = { allBodies: world.bodies, allConstraints: world.constraints, allComposites: [] };
    this.sweep = new Sweep(engine, this.memberOf);
    this.shortcuts = new Shortcuts(matter.matter, (part) => this.byCopy.get(part)?.radii ?? null);
  }

  readonly memberOf = (copy: Body): Member => this.byCopy.get(copy) as Member;

  open(scene: MatterScene, bodies: readonly Body[], host: ShadowHost<Body>): void {
    this.scene = scene;
    this.host = host;
    this.steps = this.additions = 0;
    this.engine.world = this.world;
    const movers = bodies.map((body) => this.enrol(body, this.replica.copyBody(body), false));
    for (const mover of movers) mover.present = scene.has(mover.body);
    const present = movers.filter((mover) => mover.present);
    this.sweep.open(scene, present);
    this.setMovers(present);
    this.link(scene.pairsOf(this.members), scene.constraintsOf(bodies), this.partOf);
  }

  close(): void {
    this.shortcuts.takeBack();
    this.sweep.fill([]);
    this.members = new Map();
    this.byCopy = new Map();
    this.movers = [];
    this.live = this.scene = this.host = undefined as never;
    this.world.bodies.length = this.world.constraints.length = 0;
  }

  enrol(body: Body, copy: Body, fixed: boolean): Member {
    const member = new Member(body, copy, fixed);
    member.revision = this.scene.order.revisionOf(body);
    this.members.set(body, member);
    this.byCopy.set(copy, member);
    return member;
  }

  setMovers(movers: Member[]): void {
    const { sweep, world } = this;
    this.movers = movers.sort((a, b) => sweep.rank(a) - sweep.rank(b));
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
    const { replica } = this;
    const { parent } = part;
    if (!replica.copies.has(parent) && this.scene.has(parent)) this.host.meet(parent);
    if (!replica.copies.has(parent)) replica.copyBody(parent);
    return replica.partOf(part);
  };

  /** Copies in a fixed body. It enters the broadphase only while a mover is near. */
  add(body: Body): void {
    const { engine: live, matter } = this.matter;
    const { copy } = this.enrol(body, this.replica.copyFixed(body), true);
    // With sleeping off, nothing in a step changes a static body.
    if (!live.enableSleeping) return;
    const { timestamp, lastDelta } = this.engine.timing;
    catchUp(matter, copy, Math.round((timestamp - this.scene.timestamp) / lastDelta), lastDelta);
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
    const member = this.memberOf(copy);
    member.present = true;
    member.added = { at: this.engine.timing.timestamp, count: this.additions++ };
    this.setMovers([...this.movers, member]);
    this.resetOrder(member);
  }

  remove(copy: Body): void {
    const member = this.memberOf(copy);
    member.present = false;
    // 0.19 leaves the counter alone.
    if ("lastUpdatesPerFrame" in this.matter.engine.timing) copy.sleepCounter = 0;
    this.setMovers(this.movers.filter((each) => each !== member));
    this.resetOrder(member);
  }

  removeJoints(copy: Body, joints: Constraint[]): void {
    const { constraints } = this.world;
    for (const joint of joints) constraints.splice(constraints.indexOf(joint), 1);
    this.resetOrder(this.memberOf(copy));
  }

  detecting(): void {
    const { movers, sweep } = this;
    const { places } = this.scene;
    if (++this.steps % IDLE_STEPS === 0) this.dismissIdle();
    for (const mover of movers) sweep.track(mover);
    for (const mover of movers)
      mover.neighbourhood.search(mover.box, places, this.host.stillOnly, this, mover);
    // Matter's sort makes garbage unless the list holds a single body.
    if (movers.length === 1 && sweep.size > 1) sweep.keep(this.isInUse);
    if (movers.length < FEWEST_FOR_SHORTCUTS) return;
    // The first step's list may be in any order.
    if (this.steps > 1) sweep.sort();
    this.shortcuts.put();
  }

  detected(): void {
    this.shortcuts.takeBack();
    this.sweep.visitReliant(this.rely);
  }

  /** Stands for the collision detection of a step in which the only mover has nothing near it. */
  flewAlone(): void {
    const { sweep, movers } = this;
    if (sweep.size > 1) sweep.fill(movers);
    sweep.track(movers[0]);
  }

  isMover(body: Body): boolean {
    return this.members.get(body)?.fixed === false;
  }

  meet(body: Body, mover: Member): void {
    let member = this.members.get(body);
    if (!member) {
      this.host.meet(body);
      member = this.members.get(body);
    }
    if (!member?.fixed || !member.present) return;
    member.reached = this.steps;
    // The solver counts these up, and only a body of the world has them cleared.
    member.copy.totalContacts = 0;
    this.replica.reach(body, member.copy, mover.box);
    if (!member.swept && !this.sweep.insert(member)) this.host.inexact();
  }

  private readonly isInUse = ({ fixed, reached }: Member) => !fixed || reached === this.steps;

  private readonly rely = ({ collision }: Pair): void => {
    for (const copy of [collision.parentA, collision.parentB]) {
      const { body, fixed } = this.memberOf(copy);
      if (fixed) continue;
      this.host.reads(this.matter.engine.detector, body);
      if (!this.host.subject) this.scene.order.rely(body, this.engine.timing.timestamp);
    }
  };

  private resetOrder({ body }: Member): void {
    this.sweep.reset(this.movers);
    this.host.writes(this.matter.engine.detector, body);
  }

  private dismissIdle(): void {
    const { bodies } = this.world;
    const since = this.steps - IDLE_STEPS;
    this.sweep.keep(({ fixed, reached }) => !fixed || reached >= since);
    for (let i = bodies.length - 1; i >= this.movers.length; i--)
      if (staysAsleep(bodies[i])) bodies.splice(i, 1);
  }
}
