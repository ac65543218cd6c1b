import { type Box, extend, listen, type Neighbours, type ShadowHost } from "truearc/adapter";
import { endsOf, isEs, listenersOf, sleepsByIsland } from "./access.js";
import { readBox } from "./boxes.js";
import { broadphaseLike, type Sweep, watchBroadphase } from "./broadphase.js";
import { ContactReporter } from "./contacts.js";
import type { LinkSite } from "./copy-links.js";
import { emptyWorld } from "./engine.js";
import { type Body, DYNAMIC, type Link, type World } from "./internals.js";
import { Members } from "./members.js";
import type { Overrides } from "./overrides.js";
import { usePairTables } from "./pair-table.js";
import { addContacts, contactsOf, copyGameFields, copyIslands, copyLinks } from "./populate.js";
import { Sandbox } from "./sandbox.js";
import { islandsOf, type P2Scene } from "./scene.js";
import { copySettings } from "./settings.js";
import { SideChannels } from "./side-channels.js";
import { solveByIsland } from "./solver.js";

/** A fixed body leaves the engine's lists when no mover has been near it for about this many steps. */
const LINGER = 8;

/** A private p2 World with copies of some live bodies, and the step that keeps it true to the live one. */
export class ShadowWorld implements Sweep, Neighbours<Body, undefined> {
  readonly world: World;
  readonly members: Members;
  host!: ShadowHost<Body>;
  channels!: SideChannels;
  sandbox: Sandbox | undefined;
  /** The live pairs that may not collide, and have a mover in them. */
  disabled: Body[] = [];
  private readonly contacts: ContactReporter;
  /** Pairs of movers of which one has cast a ray at the other in the last step. */
  private readonly cast: Body[] = [];
  private steps = 0;

  /** One that is `overridden` has the game's classes, and serves for one run. */
  constructor(
    private readonly live: World,
    private readonly overrides: Overrides,
    overridden: boolean,
  ) {
    const world = emptyWorld(live);
    this.world = world;
    this.members = new Members(live, world);
    this.contacts = new ContactReporter(world, this.members.original);
    world.broadphase = broadphaseLike(live.broadphase, world.broadphase);
    world.broadphase.world = world;
    listen(listenersOf(world), [
      ["beginContact", "first", this.contacts.begin],
      ["preSolve", "first", this.contacts.beforeSolve],
    ]);
    if (overridden) {
      Object.setPrototypeOf(world, Object.getPrototypeOf(live));
      Object.setPrototypeOf(world.solver, Object.getPrototypeOf(live.solver));
      return;
    }
    watchBroadphase(world, this);
    usePairTables(world);
    if (isEs(world)) solveByIsland(world);
  }

  get site(): LinkSite {
    return {
      world: this.world,
      sandbox: this.sandbox,
      inexact: (cause) => this.host.inexact(cause),
    };
  }

  open(scene: P2Scene, bodies: readonly Body[], host: ShadowHost<Body>): void {
    const { live, world, members } = this;
    this.host = this.contacts.listener = host;
    this.steps = 0;
    copySettings(world, live);
    members.open(scene, bodies);
    this.channels = new SideChannels(world, members, host);
    if (scene.overridden) {
      this.sandbox = new Sandbox(live, world);
      copyGameFields(live, world, members, this.sandbox, this.overrides);
      watchBroadphase(world, this);
    }
    copyLinks(live, members, bodies, (body) => this.join(body), this.site);
    members.sort(({ body }) => scene.sweepRank(body));
    addContacts(world, contactsOf(live), (body) => members.get(body)?.mover);
    copyIslands(world, members);
    this.disabled = live.disabledBodyCollisionPairs;
    this.keepDisabled((a, b) => !!(members.get(a)?.mover || members.get(b)?.mover));
  }

  /** Keeps those pairs of `disabled` that pass a test, and gives the engine their copies. */
  keepDisabled(wanted: (a: Body, b: Body) => boolean): void {
    const { disabled, members } = this;
    this.disabled = disabled.filter((body, i) => wanted(body, disabled[i ^ 1]));
    this.world.disabledBodyCollisionPairs = this.disabled.map(
      (body) => members.get(body)?.copy ?? body,
    );
  }

  keepLinks(wanted: (link: Link) => boolean): void {
    const { world, members } = this;
    world.constraints = world.constraints.filter(wanted);
    world.springs = world.springs.filter(wanted);
    const ends = new Set([...world.constraints, ...world.springs].flatMap(endsOf));
    for (const member of members.all()) member.joined = ends.has(member.copy);
  }

  /** Copies in a fixed body, unless it is here as the end of a joint. */
  add(body: Body): void {
    if (this.members.get(body)) return;
    this.members.add(body);
    if (this.disabled.includes(body)) this.keepDisabled(() => true);
  }

  step(dt: number): void {
    const { world, members, channels, sandbox } = this;
    const partial = members.scene.coupling !== "all";
    if (this.cast.length) this.cast.length = 0;
    if (partial) this.gather();
    members.restoreOrder();
    channels.beforeStep();
    if (sandbox) this.stepOverridden(sandbox, dt);
    else if (this.isOneIsland()) this.stepUnsplit(dt);
    else world.step(dt);
    this.contacts.finish();
    if (!partial) return;
    channels.afterStep();
    // A ray may find a body before or after it has moved.
    for (const { copy, swept } of members.movers) {
      if (copy.aabbNeedsUpdate) copy.updateAABB();
      const { lowerBound: low, upperBound: high } = copy.aabb;
      extend(swept, low[0], low[1], high[0], high[1]);
    }
  }

  /** Visits the pairs of movers that have had to do with each other in the last step. */
  links(visit: (a: Body, b: Body) => void): void {
    const { world, members } = this;
    const pair = (a: Body, b: Body) => {
      const first = members.of(a);
      const second = first?.mover ? members.of(b) : undefined;
      if (second?.mover) visit(first.body, second.body);
    };
    for (const pairs of [world.broadphase.result, this.cast]) {
      for (let i = 0; i < pairs.length; i += 2) pair(pairs[i], pairs[i + 1]);
    }
    for (const link of world.constraints) pair(...endsOf(link));
    for (const link of world.springs) pair(link.bodyA, link.bodyB);
    if (!sleepsByIsland(world)) return;
    for (const island of new Set(islandsOf(world).values())) {
      for (let i = 1; i < island.length; i++) pair(island[0], island[i]);
    }
  }

  casting(box: Box): void {
    this.members.scene.near(box, this.meet);
  }

  found(box: Box, copies: Body[]): void {
    for (const { copy, swept } of this.members.movers) {
      const [x, y] = copy.position;
      if (copy.ccdSpeedThreshold < 0 || x < box[0] || x > box[2] || y < box[1] || y > box[3])
        continue;
      extend(swept, ...box);
      for (const other of copies) if (other !== copy) this.cast.push(copy, other);
    }
  }

  close(): void {
    const { world } = this;
    world.narrowphase.reset();
    world.overlapKeeper.tick();
    world.constraints.length =
      world.springs.length =
      world.broadphase.result.length =
      this.cast.length =
        0;
    this.members.clear();
  }

  /** Lists the fixed bodies that the broadphase is about to reach, and unlists those left behind. */
  private gather(): void {
    const { members } = this;
    if (++this.steps % LINGER === 0) members.retire(this.steps - LINGER);
    for (const mover of members.movers) {
      if (mover.copy.aabbNeedsUpdate) mover.copy.updateAABB();
      members.noteEdge(mover);
    }
    const { places } = members.scene;
    for (const { copy, swept, neighbourhood } of members.movers)
      neighbourhood.search(readBox(copy.aabb, swept), places, this.host.stillOnly, this, undefined);
  }

  isMover(body: Body): boolean {
    return !!this.members.get(body)?.mover;
  }

  readonly meet = (body: Body): void => {
    const { members } = this;
    let member = members.get(body);
    if (member?.mover) return;
    if (!member || member.joined) this.host.meet(body);
    member ??= members.get(body);
    if (!member) return;
    member.seen = this.steps;
    if (!member.listed && member.copy.world && members.scene.activity(body) === "fixed")
      members.list(member);
  };

  /** The copy of a body at the end of a link. One that is not in the world stands where it is. */
  join(body: Body): Body {
    const { members } = this;
    if (body.world === this.live) this.host.meet(body);
    const member = members.get(body) ?? members.add(body);
    member.joined = true;
    if (!member.listed && member.copy.world) members.list(member);
    return member.copy;
  }

  /** Whether p2-es would hand its solver all equations at once, in the order in which they came. */
  private isOneIsland(): boolean {
    const { world } = this;
    const { movers, scene } = this.members;
    if (movers.length !== 1 || world.constraints.length || !isEs(world) || !world.islandSplit)
      return false;
    const { type, index } = movers[0].copy;
    return type === DYNAMIC && index > 0 && scene.coupling !== "all" && !sleepsByIsland(world);
  }

  /** Sorting the equations by island takes a seventh of a small world's step, and makes most of its garbage. */
  private stepUnsplit(dt: number): void {
    const { world } = this;
    world.islandSplit = false;
    world.step(dt);
    world.islandSplit = true;
  }

  /** The game's own `step` may divide its time, and then a step of it is no step of the engine's. */
  private stepOverridden(sandbox: Sandbox, dt: number): void {
    const { world } = this;
    const end = world.time + dt;
    sandbox.run(() => world.step(dt));
    if (world.time !== end || world.lastTimeStep !== dt) this.host.inexact();
  }
}
