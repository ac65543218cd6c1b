import type {
  Controls,
  Launched,
  Recorder,
  Shadow,
  ShadowHost,
  Track,
  WorldView,
} from "truearc/adapter";
import { BodyMap } from "truearc/adapter";
import {
  blankBody,
  copyBody,
  copyMover,
  copySettings,
  enlist,
  privateWorld,
} from "../engine/copy.js";
import {
  type Body,
  type Collider,
  isBody,
  isMover,
  isTile,
  listed,
  type Part,
  type World,
} from "../engine/internals.js";
import { doubtOfBody, doubtOfWorld } from "../live/doubts.js";
import type { Hook } from "../live/hook.js";
import { keepCorners } from "../live/sync.js";
import { Contacts } from "../world/contacts.js";
import { bodyControls, type Phase, readStepped } from "../world/controls.js";
import { applyLaunch, disable } from "../world/launch.js";
import { membershipIn } from "../world/membership.js";
import type { ArcadeView } from "../world/view.js";
import { type ColliderOwner, Colliders, type Replay } from "./colliders.js";
import { Listeners } from "./listeners.js";
import { MoverTree } from "./mover-tree.js";
import { MoverOrder } from "./order.js";
import { skipSpan } from "./skip-span.js";
import { StandIns } from "./stand-ins.js";

/** A Recorder, and what its shadow tells it. Its arguments are live bodies. */
export interface ShadowRecorder extends Recorder<Part> {
  open(): void;
  beginStep(): void;
  met(a: Body, b: Body): void;
}

function run(replays: readonly Replay[]): void {
  for (const replay of replays) replay.update();
}

/** A private World that goes through the same frames as the game: one step, the pairs collided by hand, the sprites. */
export class ArcadeShadow implements Shadow<Part>, ColliderOwner {
  readonly controls: Controls<Part>;
  readonly world: World;
  readonly tree: MoverTree;
  readonly contacts: Contacts;
  readonly map = new BodyMap<Body>();
  readonly standIns = new StandIns((body) => this.heldCopy(body));
  recorder?: ShadowRecorder;
  host!: ShadowHost<Part>;
  listeners!: Listeners;
  view!: ArcadeView;
  /** The live bodies that it simulates, in the live world's order: dynamic ones, and static ones that the game moves. */
  movers: Body[] = [];
  statics = new Set<Body>();
  /** Those of the static ones that it has moved. */
  displaced: Body[] = [];
  private readonly colliders: Colliders;
  private readonly order: MoverOrder;
  /** Copies are kept for the next time, since making one costs more than filling it. */
  private readonly spares = new WeakMap<Body, Body>();
  private afterStep: Replay[] = [];
  private beforeStep: Replay[] = [];
  /** Ahead of the first step, just those of `beforeStep` that the live frame has yet to run. */
  private outstanding?: Replay[];
  private phase: Phase = "between";

  constructor(readonly hook: Hook) {
    const { standIns, map } = this;
    const world = privateWorld(hook.world);
    this.world = world;
    this.contacts = new Contacts(world, this.original);
    this.order = new MoverOrder(hook.world, map, standIns);
    world.tree = this.tree = new MoverTree(this.order);
    this.colliders = new Colliders(this);
    const controls = bodyControls(
      world,
      () => world._frameTime,
      () => this.phase,
    );
    this.controls = {
      ...controls,
      bodies: () => [...this.movers, ...this.statics].filter((body) => map.copyOf(body).enable),
      place: (part, position, angle) => {
        controls.place?.(part, position, angle);
        const body = this.original(part) as Body;
        if (this.statics.has(body) && !this.displaced.includes(body)) this.displaced.push(body);
      },
      membership: (part) => {
        if (isTile(part)) return standIns.holdsTile(part) ? "in" : "foreign";
        if (!isBody(part) || part.enable) return "in";
        return membershipIn(hook.world, map.original(part)) === "foreign" ? "foreign" : "out";
      },
      launch: (part, launch) => this.launch(part, launch),
      remove(part) {
        if (isBody(part)) disable(part);
        else if (isTile(part)) standIns.removeTile(part);
      },
    };
  }

  open(view: WorldView<Part>, parts: readonly Part[], host: ShadowHost<Part>): void {
    const { world, hook, contacts, map, colliders } = this;
    this.view = view as ArcadeView;
    this.host = host;
    this.listeners = new Listeners(hook, host);
    this.phase = "between";
    copySettings(world, hook.world);
    world._frameTime = view.timestep;
    const movers = parts.filter(isMover);
    const doubt = doubtOfWorld(hook, movers[0]);
    if (doubt) host.doubt(doubt);
    for (const body of movers) {
      const copy = map.add(body, copyMover(this.spareFor(body), body));
      if (host.ignores?.(body, body.customBoundsRectangle)) copy.collideWorldBounds = false;
      if (copy.collideWorldBounds) host.meet(body.customBoundsRectangle);
      for (const contact of hook.contacts.now.of(body)) contacts.now.add(contact);
      const own = doubtOfBody(body);
      if (own) host.doubt(own, body);
    }
    this.statics = new Set(
      parts.filter((part): part is Body => isBody(part) && !isMover(part as Part)),
    );
    this.displaced = [];
    for (const body of this.statics) this.add(body);
    const held =
      movers.length > 1 ? listed(hook.world.bodies).filter((body) => map.copies.has(body)) : [];
    this.movers = held.length === movers.length ? held : [...new Set([...held, ...movers])];
    this.recorder?.open();
    this.arrange();
    this.tree.startStep();
    this.tree.load();
    const { afterStep, beforeStep } = hook.hand.outstanding();
    if (hook.phase === "by hand") run(colliders.replays(afterStep, movers));
    this.outstanding = colliders.replays(beforeStep, movers);
    contacts.listener = host;
    // Rules have yet to hear of what the game has collided by hand since the last step.
    for (const { a, b, sensor, locate, impact } of hook.midStep()
      ? []
      : (hook.contacts.unheard ?? [])) {
      const { impulse, approachSpeed, solid } = impact;
      const own =
        (this.heldCopy(a) || this.heldCopy(b as Body)) && host.began(a, b, sensor, locate);
      if (own) Object.assign(own, { impulse, approachSpeed, solid });
    }
  }

  /** Sets the world up for its present movers and view. */
  arrange(): void {
    const { world, hook, map, movers, colliders, tree, standIns, host } = this;
    const { byHand } = this.view;
    world.bodies.clear();
    // A body that has only been taken out of the live world's list does not move until it is launched.
    for (const body of movers)
      if (!body.enable || membershipIn(hook.world, body) === "in") enlist(world, map.copyOf(body));
    standIns.forgetSides();
    const replays = colliders.replays(this.view.colliders, movers);
    this.afterStep = colliders.replays(byHand.afterStep, movers);
    this.beforeStep = colliders.replays(byHand.beforeStep, movers);
    const traces = standIns.sought.size > 0 || host.stillOnly;
    if (traces) replays.unshift({ active: true, update: () => tree.startStep() });
    world.colliders._active = replays as unknown as Collider[];
    tree.hold(traces ? movers.map(map.copyOf) : []);
    this.order.open(host);
  }

  readonly original = <P extends Part>(part: P): P =>
    (isBody(part)
      ? this.map.original(part)
      : isTile(part)
        ? this.standIns.original(part)
        : part) as P;

  heldCopy(body: Body): Body | undefined {
    return this.map.copies.get(body);
  }

  /** A tile or the bounds are their own copy. */
  copyOf(part: Part): Part {
    return isBody(part) ? this.map.copyOf(part) : part;
  }

  add(part: Part): void {
    if (isBody(part)) this.map.add(part, copyBody(this.spareFor(part), part));
  }

  private spareFor(body: Body): Body {
    const copy = this.spares.get(body) ?? blankBody(body, this.world);
    this.spares.set(body, copy);
    return copy;
  }

  read = readStepped;

  simulatedSeconds(): number {
    return this.world._frameTime;
  }

  launch(part: Part, launch: Launched): void {
    const copy = part as Body;
    applyLaunch(copy, launch, this.world._frameTime);
    enlist(this.world, copy);
    this.order.add(this.map.original(copy));
  }

  /** Ends the last frame, and starts the next. */
  beginStep(): void {
    const { world } = this;
    if (this.phase === "before") return;
    if (world.stepsLastFrame) {
      world.postUpdate();
      keepCorners(world);
      this.order.endFrame();
    }
    this.phase = "solving";
    run(this.outstanding ?? this.beforeStep);
    this.outstanding = undefined;
    this.phase = "before";
  }

  step(): void {
    const { world, contacts } = this;
    this.startSolving();
    world.update(0, world._frameTimeMS * world.timeScale);
    contacts.endStep();
    run(this.afterStep);
    this.phase = "after";
  }

  /** The sprite has to be carried along to the bit, which the body's own step does. */
  skipStep(part: Part): boolean {
    const copy = part as Body;
    if (!copy.enable) return false;
    this.startSolving();
    copy.preUpdate(true, this.world._frameTime);
    this.world.stepsLastFrame = 1;
    this.tree.startStep();
    this.phase = "after";
    return true;
  }

  skipSpan(part: Part, track: Track, first: number, last: number): boolean {
    this.beginStep();
    if (!skipSpan(part as Body, track, first, last, this.world._frameTime)) return false;
    this.startSolving(last - first + 1);
    this.phase = "after";
    return true;
  }

  private startSolving(steps = 1): void {
    this.phase = "solving";
    this.contacts.beginStep();
    this.listeners.advance(steps);
    this.order.beginStep(this.movers);
    this.recorder?.beginStep();
  }

  close(): void {
    const { contacts, world } = this;
    contacts.endStep();
    contacts.listener = undefined;
    contacts.beginStep();
    contacts.beginStep();
    world.bodies.clear();
    this.map.clear();
    this.standIns.clear();
    this.tree.hold([]);
    this.order.close();
    this.statics.clear();
    this.movers = this.afterStep = this.beforeStep = world.colliders._active = [];
  }
}
