import {
  type Box,
  extend,
  lastBits,
  listen,
  type Neighbours,
  type Reason,
  type ShadowHost,
} from "truearc/adapter";
import { emptyWorld } from "../engine/classes.js";
import { type Body, DYNAMIC, type Link, type World } from "../engine/internals.js";
import type { Overrides } from "../engine/overrides.js";
import { endsOf, isEs, listenersOf } from "../engine/version.js";
import { readBox } from "../world/boxes.js";
import { ContactReporter } from "../world/contacts.js";
import type { P2View } from "../world/view.js";
import { BodyList } from "./body-list.js";
import { type BroadphaseOwner, broadphaseLike, watchBroadphase } from "./broadphase.js";
import type { LinkSite } from "./copy-links.js";
import { gameListeners, type Listening } from "./listeners.js";
import { addContacts, contactsOf, copyGameFields, copyIslands, copyLinks } from "./populate.js";
import { Sandbox } from "./sandbox.js";
import { copySettings } from "./settings.js";
import { solveByIsland } from "./solver.js";

/** A fixed body leaves the engine's lists when no mover has been near it for about this many steps. */
const LINGER = 8;

const IDLE_CONSTRAINT = lastBits(
  "p2-es solves a constraint that has no dynamic body together with the world's first body",
  "Remove that constraint, or add a static body to the world first.",
);

const DIVIDED_STEP: Reason = {
  cause: "game-code",
  message:
    "The step of the game's World takes several of p2's own. Use a plain World, and call its step that many times.",
};

/** A private p2 World with copies of some live bodies, and the step that keeps it true to the live one. */
export class ShadowWorld implements BroadphaseOwner, Neighbours<Body, undefined> {
  readonly world: World;
  readonly bodyList: BodyList;
  host!: ShadowHost<Body>;
  sandbox: Sandbox | undefined;
  /** The live pairs that may not collide, and have a mover in them. */
  disabled: Body[] = [];
  private readonly contacts: ContactReporter;
  /** Pairs of movers of which one has cast a ray at the other in the last step. */
  readonly rayPairs: Body[] = [];
  private listeners: Listening[] = [];
  private steps = 0;

  /** One that is `overridden` has the game's classes, and serves for one run. */
  constructor(
    readonly live: World,
    private readonly overrides: Overrides,
    overridden: boolean,
  ) {
    const world = emptyWorld(live);
    this.world = world;
    this.bodyList = new BodyList(live, world);
    this.contacts = new ContactReporter(world, this.bodyList.original);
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
    if (isEs(world)) solveByIsland(world);
  }

  get site(): LinkSite {
    return {
      world: this.world,
      sandbox: this.sandbox,
      doubt: (reason) => this.host.doubt(reason),
    };
  }

  open(view: P2View, bodies: readonly Body[], host: ShadowHost<Body>): void {
    const { live, world, bodyList } = this;
    this.host = this.contacts.listener = host;
    this.steps = 0;
    copySettings(world, live);
    bodyList.open(view, bodies);
    this.listeners = gameListeners(live);
    if (view.overridden) {
      this.sandbox = new Sandbox(live, world, host);
      copyGameFields(live, world, bodyList, this.sandbox, this.overrides);
      watchBroadphase(world, this);
    }
    copyLinks(live, bodyList, bodies, (body) => this.join(body), this.site);
    bodyList.sort(({ body }) => view.sweepRank(body));
    addContacts(world, contactsOf(live), (body) => bodyList.get(body)?.mover);
    copyIslands(world, bodyList);
    this.disabled = live.disabledBodyCollisionPairs;
    this.keepDisabled((a, b) => this.isMover(a) || this.isMover(b));
  }

  /** Keeps those pairs of `disabled` that pass a test, and gives the engine their copies. */
  keepDisabled(wanted: (a: Body, b: Body) => boolean): void {
    const { disabled, bodyList } = this;
    this.disabled = disabled.filter((body, i) => wanted(body, disabled[i ^ 1]));
    this.world.disabledBodyCollisionPairs = this.disabled.map(
      (body) => bodyList.get(body)?.copy ?? body,
    );
  }

  keepLinks(wanted: (link: Link) => boolean): void {
    const { world, bodyList } = this;
    world.constraints = world.constraints.filter(wanted);
    world.springs = world.springs.filter(wanted);
    const ends = new Set([...world.constraints, ...world.springs].flatMap(endsOf));
    for (const entry of bodyList.all()) entry.joined = ends.has(entry.copy);
  }

  /** Copies in a fixed body, unless it is here as the end of a joint. */
  add(body: Body): void {
    if (this.bodyList.get(body)) return;
    this.bodyList.add(body);
    if (this.disabled.includes(body)) this.keepDisabled(() => true);
  }

  step(dt: number): void {
    const { world, bodyList, sandbox } = this;
    const partial = bodyList.view.coupling !== "all";
    if (this.rayPairs.length) this.rayPairs.length = 0;
    if (partial) this.gather();
    bodyList.restoreOrder();
    const { view, first } = bodyList;
    if (partial && view.hasIdleConstraint && first && bodyList.get(first)?.copy.type === DYNAMIC)
      this.host.doubt(IDLE_CONSTRAINT);
    if (sandbox) this.stepOverridden(sandbox, dt);
    else world.step(dt);
    this.contacts.finish();
    for (const each of this.listeners) this.tell(each);
    if (!partial) return;
    // A ray may find a body before or after it has moved.
    for (const { copy, swept } of bodyList.movers) {
      if (copy.aabbNeedsUpdate) copy.updateAABB();
      const { lowerBound: low, upperBound: high } = copy.aabb;
      extend(swept, low[0], low[1], high[0], high[1]);
    }
  }

  casting(box: Box): void {
    this.bodyList.view.near(box, this.meet);
  }

  found(box: Box, copies: Body[]): void {
    for (const { copy, swept } of this.bodyList.movers) {
      const [x, y] = copy.position;
      if (copy.ccdSpeedThreshold < 0 || x < box[0] || x > box[2] || y < box[1] || y > box[3])
        continue;
      extend(swept, ...box);
      for (const other of copies) if (other !== copy) this.rayPairs.push(copy, other);
    }
  }

  close(): void {
    const { world } = this;
    world.narrowphase.reset();
    world.overlapKeeper.tick();
    world.constraints.length =
      world.springs.length =
      world.broadphase.result.length =
      this.rayPairs.length =
        0;
    this.bodyList.clear();
  }

  /** Tells the host of the contacts for which some listeners would have run in the last step. */
  private tell({ reason, pairs, hears }: Listening): void {
    const { host, bodyList } = this;
    for (const pair of pairs(this.world)) {
      const [a, b] = [bodyList.original(pair.bodyA), bodyList.original(pair.bodyB)];
      // An overlap also ends when its body is dropped from the shadow, or is passed through.
      const real = (this.isMover(a) || this.isMover(b)) && !host.ignores?.(a, b);
      if (real && (!hears || hears(pair))) host.listened(a, b, reason);
    }
  }

  /** Lists the fixed bodies that the broadphase is about to reach, and unlists those left behind. */
  private gather(): void {
    const { bodyList } = this;
    if (++this.steps % LINGER === 0) bodyList.retire(this.steps - LINGER);
    for (const mover of bodyList.movers) {
      if (mover.copy.aabbNeedsUpdate) mover.copy.updateAABB();
      bodyList.noteEdge(mover);
    }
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
  join(body: Body): Body {
    const { bodyList } = this;
    if (body.world === this.live) this.host.meet(body);
    const entry = bodyList.get(body) ?? bodyList.add(body);
    entry.joined = true;
    if (!entry.listed && entry.copy.world) bodyList.list(entry);
    return entry.copy;
  }

  /** The game's own `step` may divide its time, and then a step of it is no step of the engine's. */
  private stepOverridden(sandbox: Sandbox, dt: number): void {
    const { world } = this;
    const end = world.time + dt;
    sandbox.run(() => world.step(dt));
    if (world.time !== end || world.lastTimeStep !== dt) this.host.doubt(DIVIDED_STEP);
  }
}
