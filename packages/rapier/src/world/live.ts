import { fail } from "truearc/adapter";
import { hiddenStateOf } from "../engine/hidden-state.js";
import {
  type Body,
  DYNAMIC,
  type EventQueue,
  type PhysicsHooks,
  type RigidBody,
} from "../engine/internals.js";
import { restore } from "../engine/snapshot.js";
import type { Mass } from "../flight/free-body.js";
import { BodyIndex } from "./body-index.js";
import { BodyRef } from "./body-ref.js";
import { Journal } from "./journal.js";
import { makeDynamic, massOf, standingOf } from "./mass.js";
import { Pushes } from "./pushes.js";
import { WorldRef } from "./world-ref.js";

export const FREED =
  "This predictor's world has been freed. Make a new predictor for the new world.";

/** The last two arguments of the pipeline's step. */
export type StepExtras = [queue?: EventQueue, hooks?: PhysicsHooks];

/** Takes part in the live world's steps, to tell rules of its contacts. */
export interface StepTap {
  /** Gives what to step with in place of the game's own. */
  before(game: StepExtras, advances: boolean): StepExtras;
  after(): void;
  free(): void;
}

/** The game's world. All predictors on it share this. */
export class Live extends WorldRef {
  readonly journal: Journal = new Journal(this);
  readonly index: BodyIndex = new BodyIndex(this, this.journal);
  readonly pushes = new Pushes();
  /** `world.timestep` as it was in the last step. */
  lastTimestep?: number;
  /** Whether the last step had an event queue, and hooks. Until a step has been seen, it may have. */
  usesQueue = true;
  usesHooks = true;
  /** True from just before the engine's step until its contacts have been reported. */
  midStep = false;
  /** True while WASM is stepping, when any call on the world would break it. */
  locked = false;
  /** The pairs of colliders that rules were asked about in the last step. */
  asked?: ReadonlySet<number>;
  tap?: StepTap;
  /** Told of the game's queue, if it has one, before each step. */
  onQueue?: (queue?: EventQueue) => void;

  /** To be called before the world is looked at. */
  enter(): void {
    if (this.locked) {
      fail(
        "unsupported",
        "Rapier allows no call on a world from inside a physics hook. Call this before or after world.step.",
      );
    }
    if (!this.world.bodies) fail("disposed", FREED);
    this.journal.catchUp();
  }

  override forgetTargets(): void {
    super.forgetTargets();
    this.journal.unswept = new WeakSet();
  }

  protected newRef(body: Body): BodyRef {
    return new BodyRef(this, body);
  }

  foreseen(change: () => void): void {
    this.writeAs("rules", change);
  }

  unnoticed<T>(work: () => T): T {
    return this.writeAs("adapter", work);
  }

  /** The mass that a body flies with, which for some the engine works out only in the next step. */
  flyingMass(ref: BodyRef, body: RigidBody): Mass {
    const isStale = !this.steps || this.journal.reweighed.has(ref);
    if (ref.type === DYNAMIC && ref.enabled && !isStale) return massOf(body);
    if (!ref.mass) {
      const copy = restore(this.build.rapier, this.world, this.world.takeSnapshot());
      const counterpart = copy.getRigidBody(body.handle);
      makeDynamic(counterpart);
      ref.mass = massOf(counterpart);
      ref.extent = hiddenStateOf(this.build, copy, counterpart)?.extent;
      copy.free();
    }
    return ref.type === DYNAMIC ? { ...ref.mass, standing: standingOf(body) } : ref.mass;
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
