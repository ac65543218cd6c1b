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
import { type Body, isBody, isMover, listed, type Part, type World } from "../engine/internals.js";
import { shieldFromPatches } from "../engine/patches.js";
import { doubtOfBody, doubtOfWorld } from "../live/doubts.js";
import type { Hook } from "../live/hook.js";
import { keepCorners } from "../live/sync.js";
import { Contacts } from "../world/contacts.js";
import { bodyControls, type Phase, readStepped } from "../world/controls.js";
import type { Held } from "../world/held.js";
import { applyLaunch } from "../world/launch.js";
import { membershipIn } from "../world/membership.js";
import type { ArcadeView } from "../world/view.js";
import { Colliders, type Replay } from "./colliders.js";
import { shadowControls } from "./controls.js";
import { Copies } from "./copies.js";
import { callsGame, Listeners } from "./listeners.js";
import { MoverTree } from "./mover-tree.js";
import { skipSpan } from "./skip-span.js";
import { StandIns } from "./stand-ins.js";

/** A Recorder, and what its shadow tells it. Its arguments are live bodies. */
export interface ShadowRecorder extends Recorder<Part> {
  open(): void;
  beginStep(): void;
  met(a: Body, b: Body): void;
}

/** A private World that goes through the same frames as the game: one step, the pairs collided by hand, the sprites. */
export class ArcadeShadow implements Shadow<Part> {
  readonly controls: Controls<Part>;
  readonly world: World;
  readonly contacts = new Contacts();
  readonly copies: Copies;
  readonly standIns: StandIns;
  readonly tree: MoverTree;
  private readonly colliders: Colliders;
  recorder?: ShadowRecorder;
  host!: ShadowHost<Part>;
  listeners!: Listeners;
  view!: ArcadeView;
  phase: Phase = "between";
  private inStep: Replay[] = [];
  private afterStep: Replay[] = [];
  private beforeStep: Replay[] = [];
  /** Ahead of the first step, just those of `beforeStep` that the live frame has yet to run. */
  private outstanding?: Replay[];

  constructor(readonly hook: Hook) {
    const world = privateWorld(hook.world);
    const copies = new Copies(world);
    this.world = world;
    this.copies = copies;
    this.standIns = new StandIns(copies);
    world.tree = this.tree = new MoverTree(hook.world, copies);
    this.colliders = new Colliders(this);
    const common = { ...bodyControls(this, this.simulatedSeconds), launch: this.launch };
    this.controls = shadowControls(common, hook.world, copies, this.standIns);
  }

  open(view: WorldView<Part>, parts: readonly Part[], host: ShadowHost<Part>): void {
    const { world, hook, contacts, copies, colliders, tree } = this;
    this.view = view as ArcadeView;
    this.host = host;
    this.listeners = new Listeners(hook, host);
    this.phase = "between";
    copySettings(world, hook.world);
    world._frameTime = view.timestep;
    const movers: Body[] = parts.filter(isMover);
    const doubt = doubtOfWorld(hook, movers[0]);
    if (doubt) host.doubt(doubt);
    for (const body of movers) {
      const { copy } = this.hold(body);
      const own = doubtOfBody(body);
      copyMover(copy, body);
      if ((doubt ?? own)?.cause === "game-code") shieldFromPatches(copy);
      if (host.ignores?.(body, body.customBoundsRectangle)) copy.collideWorldBounds = false;
      if (copy.collideWorldBounds) host.meet(body.customBoundsRectangle);
      if (own) host.doubt(own, body);
    }
    for (const body of movers) this.takeContacts(body);
    const inOrder =
      movers.length > 1 && listed(hook.world.bodies).filter((body) => copies.of(body));
    copies.movers = inOrder ? [...new Set([...inOrder, ...movers])] : movers;
    copies.statics = parts.filter(isBody).filter((body) => !isMover(body));
    for (const body of copies.statics) this.add(body);
    this.recorder?.open();
    this.arrange();
    tree.place();
    tree.load();
    const { afterStep, beforeStep } = hook.hand.outstanding();
    if (hook.phase === "by hand") colliders.run(colliders.replays(afterStep));
    this.outstanding = colliders.replays(beforeStep);
    contacts.listener = host;
    if (!hook.midStep()) this.tellUnheard();
  }

  /** Gives a mover's copy the contacts of the live world's last step, so that those do not begin again. */
  private takeContacts(mover: Body): void {
    const { book } = this.contacts;
    const copy = this.copyOf(mover) as Body;
    for (const { a, b, kind, change } of this.hook.contacts.book.of(mover)) {
      const other = a === mover ? b : a;
      const partner = isMover(other) ? this.copies.of(other) : other;
      if (partner && !book.find(copy, other, kind)) book.enter(copy, partner, kind).change = change;
    }
  }

  /** Rules have yet to hear of what the game has collided by hand since the last step. */
  private tellUnheard(): void {
    for (const { contact, where, impact } of this.hook.contacts.unheard ?? []) {
      const { a, b, kind } = contact;
      const held = this.copies.of(a) ?? this.copies.of(b as Body);
      const own = held && this.host.began(a, b, kind === "sensor", () => where);
      const { impulse, approachSpeed, solid } = impact;
      if (own) Object.assign(own, { impulse, approachSpeed, solid });
    }
  }

  /** Sets the world up for its present movers and view. */
  arrange(): void {
    const { world, hook, colliders, standIns, view } = this;
    world.bodies.clear();
    // A body that has only been taken out of the live world's list does not move until it is launched.
    for (const body of this.copies.movers)
      if (!body.enable || membershipIn(hook.world, body) === "in")
        enlist(world, this.copyOf(body) as Body);
    standIns.forgetSides();
    this.inStep = colliders.replays(view.colliders);
    this.afterStep = colliders.replays(view.byHand.afterStep);
    this.beforeStep = colliders.replays(view.byHand.beforeStep);
    this.tree.open(this.host, standIns.seeks);
  }

  /** A tile or the bounds are their own copy. */
  copyOf(part: Part): Part {
    return isBody(part) ? (this.copies.of(part) as Body) : part;
  }

  add(part: Part): void {
    if (!isBody(part)) return;
    const held = this.hold(part);
    copyBody(held.copy, part);
    held.doubt = doubtOfBody(part);
    held.heeded ||= !!held.doubt;
  }

  private hold(body: Body): Held {
    const { subject, subjectOnly, stillOnly } = this.host;
    const held = this.copies.add(body);
    held.stirred = body === subject;
    held.heeded = held.stirred || !subjectOnly || stillOnly || callsGame(body);
    return held;
  }

  read = readStepped;

  readonly simulatedSeconds = (): number => this.world._frameTime;

  readonly launch = (part: Part, launch: Launched): void => {
    const copy = part as Body;
    applyLaunch(copy, launch, this.world._frameTime);
    enlist(this.world, copy);
    this.tree.insert(copy);
  };

  /** Ends the last frame, and starts the next. */
  beginStep(): void {
    const { world } = this;
    if (this.phase === "before") return;
    if (world.stepsLastFrame) {
      world.postUpdate();
      keepCorners(world);
      this.tree.endFrame();
    }
    this.phase = "solving";
    this.colliders.run(this.outstanding ?? this.beforeStep);
    this.outstanding = undefined;
    this.phase = "before";
  }

  step(): void {
    const { world, colliders } = this;
    this.countSteps(1);
    // The world has no colliders of its own, so this only moves the bodies.
    world.update(0, world._frameTimeMS * world.timeScale);
    this.contacts.endStep();
    this.tree.place();
    colliders.run(this.inStep);
    colliders.run(this.afterStep);
    this.phase = "after";
  }

  /** The sprite has to be carried along to the bit, which the body's own step does. */
  skipStep(part: Part): boolean {
    const copy = part as Body;
    if (!copy.enable) return false;
    this.countSteps(1);
    copy.preUpdate(true, this.world._frameTime);
    this.world.stepsLastFrame = 1;
    this.tree.place();
    this.phase = "after";
    return true;
  }

  skipSpan(part: Part, track: Track, first: number, last: number): boolean {
    this.beginStep();
    if (!skipSpan(part as Body, track, first, last, this.world._frameTime)) return false;
    this.countSteps(last - first + 1);
    this.phase = "after";
    return true;
  }

  private countSteps(steps: number): void {
    this.phase = "solving";
    this.contacts.beginStep();
    this.listeners.advance(steps);
    this.tree.beginStep();
    this.recorder?.beginStep();
  }

  close(): void {
    const { contacts } = this;
    contacts.endStep();
    contacts.listener = undefined;
    this.world.bodies.clear();
    this.copies.clear();
    this.standIns.clear();
    this.tree.close();
    this.inStep = this.afterStep = this.beforeStep = [];
  }
}
