import { lastBits, type Reason, type ShadowHost } from "truearc/adapter";
import { emptyWorld } from "../engine/classes.js";
import { type Body, DYNAMIC, type Link, type World } from "../engine/internals.js";
import { endsOf, isEs } from "../engine/version.js";
import { ContactReporter } from "../world/contacts.js";
import type { P2View } from "../world/view.js";
import { BodyList } from "./body-list.js";
import { broadphaseLike, Reach } from "./broadphase.js";
import type { LinkSite } from "./copy-links.js";
import { gameListeners, type Listening } from "./listeners.js";
import { addContacts, contactsOf, copyGameFields, copyIslands, copyLinks } from "./populate.js";
import { Sandbox } from "./sandbox.js";
import { copySettings } from "./settings.js";
import { dampTogether, solveByIsland } from "./shortcuts.js";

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
export class ShadowWorld implements LinkSite {
  readonly world: World;
  readonly bodyList: BodyList;
  readonly reach: Reach;
  host!: ShadowHost<Body>;
  sandbox: Sandbox | undefined;
  /** The live pairs that may not collide, and have a mover in them. */
  disabled: Body[] = [];
  private readonly contacts: ContactReporter;
  private listeners: Listening[] = [];

  /** One for a view that is `overridden` has the game's classes, and serves for one run. */
  constructor({ world: live, overridden }: P2View) {
    const world = emptyWorld(live);
    this.world = world;
    this.bodyList = new BodyList(world);
    this.reach = new Reach(this.bodyList);
    this.contacts = new ContactReporter(world, this.bodyList.original);
    world.broadphase = broadphaseLike(live.broadphase, world.broadphase);
    world.broadphase.world = world;
    world.has = (type) => type === "beginContact";
    world.emit = (event) => {
      this.contacts.hear(event);
      return world;
    };
    if (overridden) {
      Object.setPrototypeOf(world, Object.getPrototypeOf(live));
      Object.setPrototypeOf(world.solver, Object.getPrototypeOf(live.solver));
      return;
    }
    this.reach.watch(world);
    dampTogether(world);
    if (isEs(world)) solveByIsland(world);
  }

  open(view: P2View, movers: readonly Body[], host: ShadowHost<Body>): void {
    const { world, bodyList, reach } = this;
    const { world: live } = view;
    this.host = reach.host = this.contacts.listener = host;
    this.listeners = gameListeners(live);
    this.disabled = [];
    copySettings(world, live);
    bodyList.open(view, movers, host);
    if (view.overridden) {
      this.sandbox = new Sandbox(live, world, host);
      copyGameFields(world, bodyList, this.sandbox);
      reach.watch(world);
    }
    copyLinks(view, movers, reach.join, this);
    bodyList.sort(({ body }) => view.sweepRank(body));
    addContacts(world, contactsOf(live), (body) => reach.isMover(body));
    copyIslands(world, bodyList);
    this.setDisabled(live.disabledBodyCollisionPairs);
  }

  /** Of some live pairs that may not collide, keeps those that have a mover, and gives the engine their copies. */
  setDisabled(pairs: readonly Body[]): void {
    const { bodyList, reach } = this;
    this.disabled = pairs.filter((body, i) => reach.isMover(body) || reach.isMover(pairs[i ^ 1]));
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
    if (this.disabled.includes(body)) this.setDisabled(this.disabled);
  }

  step(): void {
    const { world, bodyList, reach, sandbox, host } = this;
    const { view, first } = bodyList;
    const { timestep: dt, hasIdleConstraint } = view;
    reach.beforeStep();
    bodyList.restoreOrder();
    if (hasIdleConstraint && !bodyList.whole && first && bodyList.get(first)?.copy.type === DYNAMIC)
      host.doubt(IDLE_CONSTRAINT);
    const end = world.time + dt;
    if (sandbox) sandbox.run(() => world.step(dt));
    else world.step(dt);
    // The game's own `step` may divide its time, and then a step of it is no step of the engine's.
    if (world.time !== end || world.lastTimeStep !== dt) host.doubt(DIVIDED_STEP);
    for (const each of this.listeners) this.tell(each);
  }

  close(): void {
    const { world } = this;
    world.narrowphase.reset();
    world.overlapKeeper.tick();
    world.constraints = [];
    world.springs = [];
    world.broadphase.result.length = 0;
    this.bodyList.clear();
  }

  /** Tells the host of the contacts for which some listeners would have run in the last step. */
  private tell({ reason, pairs, hears }: Listening): void {
    const { host, bodyList, reach } = this;
    for (const pair of pairs(this.world)) {
      const [a, b] = [bodyList.original(pair.bodyA), bodyList.original(pair.bodyB)];
      // An overlap also ends when its body is dropped from the shadow, or is passed through.
      const real = (reach.isMover(a) || reach.isMover(b)) && !host.ignores?.(a, b);
      if (real && (!hears || hears(pair))) host.listened(a, b, reason);
    }
  }
}
