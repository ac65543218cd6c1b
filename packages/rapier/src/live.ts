import { type ContactListener, fail, type StepHooks } from "truearc/adapter";
import { BodyIndex } from "./body-index.js";
import { Contacts } from "./contacts.js";
import {
  type Body,
  DYNAMIC,
  type Engine,
  type EventQueue,
  intendedTimestep,
  type PhysicsHooks,
  type RigidBody,
  type World,
} from "./engine.js";
import type { Entry } from "./entry.js";
import { EventTap } from "./event-tap.js";
import { hiddenStateOf } from "./hidden-state.js";
import { intercept, type Method } from "./intercept.js";
import { Journal } from "./journal.js";
import { type Mass, makeDynamic, massOf } from "./mass.js";
import { restore } from "./snapshot.js";
import { Space } from "./space.js";

const lives = new WeakMap<World, Live>();

/** The game's world. All handles on it share this. */
export class Live extends Space {
  readonly journal: Journal = new Journal(this);
  readonly index: BodyIndex = new BodyIndex(this, this.journal);
  /** The entries of the copies that shadows have handed out. */
  readonly copies = new WeakMap<Body, Entry>();
  /** Counts the engine's steps, those of no length included. */
  version = 0;
  /** `world.timestep` as it was in the last step. */
  lastTimestep?: number;
  /** Whether the game's hooks ran in the last step. Until one has been seen, they may have. */
  usesHooks = true;
  /** True from just before the engine's step until its contacts have been reported. */
  midStep = false;
  /** The pairs of colliders that rules were asked about in the last step. */
  asked?: ReadonlySet<number>;
  /** True while WASM is stepping, when any call on the world would break it. */
  private locked = false;
  private unhooked = false;
  private listener?: ContactListener<Body>;
  private tap?: EventTap;

  static of(engine: Engine, world: World): Live {
    const live = lives.get(world) ?? new Live(engine, world);
    lives.set(world, live);
    return live;
  }

  /** False until a step has been seen, since the game may have edited anything before the handle was made. */
  get known(): boolean {
    return this.steps > 0;
  }

  /** Whether the coming step may wake a body for some other reason than its motion. */
  get unsettled(): boolean {
    return !this.known || this.journal.edited.size > 0;
  }

  /** To be called before the world is looked at. */
  enter(): void {
    if (this.locked) {
      fail(
        "unsupported",
        "Rapier allows no call on a world from inside a physics hook. Call this before or after world.step.",
      );
    }
    if (!this.world.bodies) fail("not-in-world", "This predictor's world has been freed.");
    this.journal.catchUp();
  }

  override forgetTargets(): void {
    super.forgetTargets();
    this.journal.unswept = new WeakSet();
  }

  override foreseen(change: () => void): void {
    this.writeAs("rules", change);
  }

  override unnoticed<T>(work: () => T): T {
    return this.writeAs("adapter", work);
  }

  /** The mass that a body flies with, which for some the engine works out only in the next step. */
  flyingMass(entry: Entry, body: RigidBody): Mass {
    const isStale = !this.known || this.journal.reweighed.has(entry);
    if (entry.type === DYNAMIC && entry.enabled && !isStale) return massOf(body);
    if (entry.mass) return entry.mass;
    const copy = restore(this.engine.rapier, this.world, this.world.takeSnapshot());
    const counterpart = copy.getRigidBody(body.handle);
    makeDynamic(counterpart);
    entry.mass = massOf(counterpart);
    entry.extent = hiddenStateOf(this.engine, copy, counterpart)?.extent;
    copy.free();
    return entry.mass;
  }

  /** Wraps the pipeline's step, which also catches a `world.step` that the game has bound. */
  hook(hooks: StepHooks): () => void {
    const stops = [
      this.journal.attach(),
      intercept(this.world.physicsPipeline, (name, step) =>
        name === "step" ? (...args) => this.step(step, args, hooks) : undefined,
      ),
    ];
    return () => {
      for (const stop of stops) stop();
      lives.delete(this.world);
      this.unhooked = true;
      if (this.world.bodies) this.spendLoads();
      if (!this.midStep) this.freeTap();
    };
  }

  listen(listener: ContactListener<Body>): () => void {
    this.listener = listener;
    return () => {
      this.listener = undefined;
    };
  }

  /** The last two arguments of the pipeline's step are the game's event queue and its hooks. */
  private step(step: Method, args: unknown[], hooks: StepHooks): void {
    const [queue, physicsHooks] = args.slice(-2) as [EventQueue?, PhysicsHooks?];
    this.lastTimestep = this.world.timestep;
    const timestep = intendedTimestep(this.lastTimestep);
    this.usesHooks = !!queue && !!physicsHooks;
    this.journal.catchUp();
    if (timestep) hooks.before(timestep, timestep);
    this.journal.catchUp();
    this.midStep = true;
    try {
      const { listener } = this;
      const contacts = timestep && listener ? this.prepare(listener) : undefined;
      if (contacts) {
        this.tap ??= new EventTap(this);
        contacts.game = queue && physicsHooks;
        args.splice(-2, 2, this.tap.open(queue), contacts.hooks);
      } else this.tap?.close();
      this.stepEngine(step, args, timestep > 0);
      if (contacts) this.tap?.drain(contacts.hear);
      contacts?.report();
      if (timestep) this.asked = contacts?.asked;
    } finally {
      this.midStep = false;
      // A rule may have disposed of the last handle.
      if (this.unhooked) this.freeTap();
    }
    if (!timestep) return;
    this.steps++;
    hooks.after();
  }

  private freeTap(): void {
    this.tap?.free();
    this.tap = undefined;
  }

  private stepEngine(step: Method, args: unknown[], advances: boolean): void {
    const unload =
      advances && this.loaded.size ? this.unnoticed(() => this.applyLoads()) : undefined;
    this.forcedSleep.beginStep();
    this.locked = true;
    try {
      step(...args);
    } finally {
      this.locked = false;
    }
    this.version++;
    this.forcedSleep.endStep();
    this.journal.endStep();
    if (unload) this.unnoticed(unload);
  }

  private prepare(listener: ContactListener<Body>): Contacts {
    const index = this.index.update();
    const contacts = new Contacts(this, listener, this.journal.hooked, this.asked);
    contacts.beginStep();
    for (const entry of index.movers) entry.read();
    if (listener.solving) {
      const fixturesIn = index.fixturesIn();
      contacts.ask(index.movers, (box, visit) =>
        fixturesIn(box, ({ part }) => visit(part.collider)),
      );
    }
    return contacts;
  }

  /** With no hook left to apply a launch's force for one step, the same impulse is the nearest thing. */
  private spendLoads(): void {
    const { timestep } = this.world;
    for (const { rigid, load } of this.loaded) {
      if (!rigid || !load) continue;
      rigid.applyImpulse({ x: load.x * timestep, y: load.y * timestep }, true);
      rigid.applyTorqueImpulse(load.torque * timestep, true);
    }
  }

  private writeAs<T>(author: Journal["author"], work: () => T): T {
    const { journal } = this;
    const previous = journal.author;
    journal.author = author;
    try {
      return work();
    } finally {
      journal.author = previous;
    }
  }
}
