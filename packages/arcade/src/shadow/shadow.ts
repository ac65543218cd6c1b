import type {
  Controls,
  Launched,
  Recorder,
  Shadow,
  ShadowHost,
  Track,
  WorldView,
} from "truearc/adapter";
import { copyBody, copyMover, copySettings, enlist, privateWorld } from "../engine/copy.js";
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
import { ContactBook } from "../world/contact-book.js";
import { Contacts } from "../world/contacts.js";
import { type Phase, readStepped } from "../world/controls.js";
import { applyLaunch } from "../world/launch.js";
import { membershipIn } from "../world/membership.js";
import type { ArcadeView } from "../world/view.js";
import { type ColliderOwner, Colliders, type Replay } from "./colliders.js";
import { shadowControls } from "./controls.js";
import { Copies } from "./copies.js";
import { Listeners } from "./listeners.js";
import { takeContacts, tellUnheard } from "./live-contacts.js";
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
  readonly copies: Copies;
  readonly standIns = new StandIns((body) => this.copies.copyOf(body));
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
  readonly order: MoverOrder;
  private afterStep: Replay[] = [];
  private beforeStep: Replay[] = [];
  /** Ahead of the first step, just those of `beforeStep` that the live frame has yet to run. */
  private outstanding?: Replay[];
  phase: Phase = "between";

  constructor(readonly hook: Hook) {
    const { standIns } = this;
    const world = privateWorld(hook.world);
    const copies = new Copies(world);
    const book = new ContactBook((copy) => copies.heldAs(copy).contacts);
    this.copies = copies;
    this.world = world;
    this.contacts = new Contacts(world, book, this.original);
    this.order = new MoverOrder(hook.world, copies, standIns);
    world.tree = this.tree = new MoverTree(this.order);
    this.colliders = new Colliders(this);
    this.controls = shadowControls(this, hook.world);
  }

  open(view: WorldView<Part>, parts: readonly Part[], host: ShadowHost<Part>): void {
    const { world, hook, contacts, copies, colliders } = this;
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
      const copy = copyMover(copies.add(body), body);
      if (host.ignores?.(body, body.customBoundsRectangle)) copy.collideWorldBounds = false;
      if (copy.collideWorldBounds) host.meet(body.customBoundsRectangle);
      const own = doubtOfBody(body);
      if (own) host.doubt(own, body);
    }
    takeContacts(hook.contacts, contacts, copies, movers);
    this.statics = new Set(
      parts.filter((part): part is Body => isBody(part) && !isMover(part as Part)),
    );
    this.displaced = [];
    for (const body of this.statics) this.add(body);
    const held =
      movers.length > 1 ? listed(hook.world.bodies).filter((body) => copies.copyOf(body)) : [];
    this.movers = held.length === movers.length ? held : [...new Set([...held, ...movers])];
    this.recorder?.open();
    this.arrange();
    this.tree.startStep();
    this.tree.load();
    const { afterStep, beforeStep } = hook.hand.outstanding();
    if (hook.phase === "by hand") run(colliders.replays(afterStep, movers));
    this.outstanding = colliders.replays(beforeStep, movers);
    contacts.listener = host;
    if (!hook.midStep()) tellUnheard(hook.contacts, copies, host);
  }

  /** Sets the world up for its present movers and view. */
  arrange(): void {
    const { world, hook, copies, movers, colliders, tree, standIns, host } = this;
    const { byHand } = this.view;
    world.bodies.clear();
    // A body that has only been taken out of the live world's list does not move until it is launched.
    for (const body of movers)
      if (!body.enable || membershipIn(hook.world, body) === "in")
        enlist(world, this.copyOf(body) as Body);
    standIns.forgetSides();
    const replays = colliders.replays(this.view.colliders, movers);
    this.afterStep = colliders.replays(byHand.afterStep, movers);
    this.beforeStep = colliders.replays(byHand.beforeStep, movers);
    const traces = standIns.sought.size > 0 || host.stillOnly;
    if (traces) replays.unshift({ active: true, update: () => tree.startStep() });
    world.colliders._active = replays as unknown as Collider[];
    const entries = traces ? movers.map((body) => copies.heldAs(this.copyOf(body) as Body)) : [];
    for (const held of entries) held.sought = standIns.sought.has(held.copy);
    tree.hold(entries);
    this.order.open(host);
  }

  readonly original = <P extends Part>(part: P): P =>
    (isBody(part)
      ? this.copies.original(part)
      : isTile(part)
        ? this.standIns.original(part)
        : part) as P;

  /** A tile or the bounds are their own copy. */
  copyOf(part: Part): Part {
    return isBody(part) ? (this.copies.copyOf(part) as Body) : part;
  }

  add(part: Part): void {
    if (isBody(part)) copyBody(this.copies.add(part), part);
  }

  read = readStepped;

  simulatedSeconds(): number {
    return this.world._frameTime;
  }

  launch(part: Part, launch: Launched): void {
    const copy = part as Body;
    applyLaunch(copy, launch, this.world._frameTime);
    enlist(this.world, copy);
    this.order.add(this.copies.original(copy));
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
    world.bodies.clear();
    this.copies.clear();
    this.standIns.clear();
    this.tree.hold([]);
    this.order.close();
    this.statics.clear();
    this.movers = this.afterStep = this.beforeStep = world.colliders._active = [];
  }
}
