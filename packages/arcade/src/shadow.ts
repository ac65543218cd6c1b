import type { Controls, Launched, Shadow, ShadowHost, Track, WorldView } from "truearc/adapter";
import { BodyMap } from "truearc/adapter";
import { Contacts } from "./contacts.js";
import { bodyControls, type Phase, readStepped } from "./controls.js";
import { blankBody, copyBody, copyMover, copySettings, privateWorld } from "./copy.js";
import { Doubts } from "./doubts.js";
import {
  type Body,
  holds,
  isBody,
  isMover,
  isTile,
  listed,
  type Part,
  type World,
} from "./internals.js";
import { applyLaunch, disable } from "./launch.js";
import { membershipIn } from "./membership.js";
import { MoverTree } from "./mover-tree.js";
import type { Observer } from "./observer.js";
import type { ArcadeScene } from "./scene.js";
import { ShadowPairs } from "./shadow-pairs.js";
import { skipSpan } from "./skip-span.js";
import { StandIns } from "./stand-ins.js";

/** A private World that goes through the same frames as the game: one step, the pairs collided by hand, the sprites. */
export class ArcadeShadow implements Shadow<Part> {
  readonly controls: Controls<Part>;
  private readonly world: World;
  private readonly tree: MoverTree;
  private readonly contacts: Contacts;
  private readonly pairs: ShadowPairs;
  private readonly map = new BodyMap<Body>();
  private readonly standIns = new StandIns((body) => this.map.copies.get(body));
  /** Copies are kept for the next time, since making one costs more than filling it. */
  private readonly spares = new WeakMap<Body, Body>();
  private movers: Body[] = [];
  /** Live bodies that only take up room in the tree, until the frame in which the world drops them ends. */
  private doomed: Body[] = [];
  private host!: ShadowHost<Part>;
  private doubts!: Doubts;
  private phase: Phase = "between";

  constructor(private readonly observer: Observer) {
    const live = observer.world;
    const world = privateWorld(live);
    const { standIns, map } = this;
    const original = <P extends Part>(part: P) =>
      (isBody(part) ? map.original(part) : isTile(part) ? standIns.original(part) : part) as P;
    this.world = world;
    this.contacts = new Contacts(world, original);
    this.pairs = new ShadowPairs(
      world,
      this.contacts,
      standIns,
      original,
      (body) => this.copyOf(body) as Body,
    );
    world.tree = this.tree = new MoverTree(
      live.staticTree,
      (body) => standIns.sought.has(body),
      () => this.needAll(),
    );
    this.controls = {
      ...bodyControls(
        world,
        () => world._frameTime,
        () => this.phase,
      ),
      bodies: () => this.movers.filter((body) => map.copyOf(body).enable),
      membership: (part) => {
        if (isTile(part)) return standIns.holdsTile(part) ? "in" : "foreign";
        if (!isBody(part) || part.enable) return "in";
        return membershipIn(live, map.original(part)) === "foreign" ? "foreign" : "out";
      },
      launch: (part, launch) => this.launch(part, launch),
      remove(part) {
        if (isBody(part)) disable(part);
        else if (isTile(part)) standIns.removeTile(part);
      },
    };
  }

  open(given: WorldView<Part>, parts: readonly Part[], host: ShadowHost<Part>): void {
    const scene = given as ArcadeScene;
    const { world, observer, contacts, map } = this;
    const live = observer.world;
    this.host = host;
    this.phase = "between";
    copySettings(world, live);
    world._frameTime = scene.timestep;
    this.movers = parts.filter(isMover);
    for (const body of this.movers) {
      const copy = map.add(body, copyMover(this.spareFor(body), body));
      if (host.ignores?.(body, body.customBoundsRectangle)) copy.collideWorldBounds = false;
      if (copy.collideWorldBounds) host.meet(body.customBoundsRectangle);
      for (const contact of observer.contacts.now.of(body)) contacts.now.add(contact);
    }
    this.doubts = new Doubts(observer, host, this.movers);
    this.pairs.open(scene, this.movers, host, this.doubts);
    this.enlist();
    if (observer.phase === "by hand") this.pairs.catchUp(observer.hand.outstanding());
    contacts.listener = host;
  }

  /** Fills the world's list of movers in the live order. */
  private enlist(): void {
    const { world, map, movers } = this;
    const live = this.observer.world;
    const searched = this.standIns.sought.size > 0;
    this.tree.whole = true;
    if (movers.length === 1 && !searched) {
      if (holds(live.bodies, movers[0])) this.list(map.copyOf(movers[0]));
      return;
    }
    for (const body of listed(live.bodies)) {
      const copy = map.copies.get(body);
      if (copy) this.list(copy);
      else if (body.enable) this.tree.whole = false;
      else if (searched) this.list(body);
    }
    if (searched)
      this.doomed = [...listed(live.pendingDestroy)].filter((body) => holds(world.bodies, body));
    this.movers = inLiveOrder(movers, world, map);
  }

  /** `World.add` would also enable it. */
  private list(body: Body): void {
    const { bodies } = this.world;
    if (bodies instanceof Set) bodies.add(body);
    else bodies.entries.push(body);
  }

  private spareFor(body: Body): Body {
    let copy = this.spares.get(body);
    if (!copy) {
      copy = blankBody(body, this.world);
      this.spares.set(body, copy);
    }
    return copy;
  }

  private needAll(): void {
    for (const body of listed(this.observer.world.bodies)) if (body.enable) this.host.meet(body);
  }

  /** A static body is copied on first use. A tile or the bounds are their own copy. */
  copyOf(part: Part): Part {
    if (!isBody(part)) return part;
    return this.map.copies.get(part) ?? this.map.add(part, copyBody(this.spareFor(part), part));
  }

  read = readStepped;

  launch(part: Part, launch: Launched): void {
    const { world } = this;
    applyLaunch(part as Body, launch, world._frameTime);
    if (!holds(world.bodies, part as Body)) this.list(part as Body);
  }

  /** Ends the last frame. */
  beginStep(): void {
    const { world, doomed } = this;
    if (world.stepsLastFrame) {
      world.postUpdate();
      while (doomed.length) world.bodies.delete(doomed.pop() as Body);
    }
    this.phase = "before";
  }

  step(): void {
    const { world, contacts } = this;
    this.phase = "solving";
    contacts.beginStep();
    this.doubts.beginStep();
    world.update(0, world._frameTimeMS);
    contacts.endStep();
    this.pairs.runByHand();
    this.phase = "after";
  }

  /** The sprite has to be carried along to the bit, which the body's own step does. */
  skipStep(part: Part): boolean {
    const copy = part as Body;
    if (!copy.enable) return false;
    this.contacts.beginStep();
    copy.preUpdate(true, this.world._frameTime);
    this.world.stepsLastFrame = 1;
    this.phase = "after";
    return true;
  }

  skipSpan(part: Part, track: Track, first: number, last: number): boolean {
    this.beginStep();
    if (!skipSpan(part as Body, track, first, last, this.world._frameTime)) return false;
    this.contacts.beginStep();
    return true;
  }

  close(): void {
    const { contacts } = this;
    contacts.endStep();
    contacts.listener = undefined;
    contacts.beginStep();
    contacts.beginStep();
    this.world.bodies.clear();
    this.map.clear();
    this.standIns.clear();
    this.pairs.close();
    this.doomed = [];
  }
}

function inLiveOrder(movers: Body[], world: World, map: BodyMap<Body>): Body[] {
  const inWorld = [...listed(world.bodies)]
    .map(map.original)
    .filter((body) => map.copies.has(body));
  return [...new Set([...inWorld, ...movers])];
}
