import { type ListenerWatch, oneForEach, type StepHooks } from "truearc/adapter";
import type { Part, World } from "../engine/internals.js";
import { overrideTest } from "../engine/overrides.js";
import { Contacts } from "../world/contacts.js";
import type { Phase } from "../world/controls.js";
import { type CallWatcher, wrapCollisions } from "./collisions.js";
import { Edits } from "./edits.js";
import { FrameLengths } from "./frame-lengths.js";
import { HandPairs, isSolid } from "./hand-pairs.js";
import { noteResting } from "./resting.js";
import { keepCorners, StepSync } from "./sync.js";
import { methodsBeneath, type Systems, wrapWorld } from "./wrap.js";

/** Holds the hook that all predictors on a world share, until the last of them is disposed. */
const slotOf = oneForEach((_world: World): { hook?: Hook } => ({}));

export function hookOf(world: World, systems: Systems): Hook {
  const slot = slotOf(world);
  slot.hook ??= new Hook(world, systems);
  return slot.hook;
}

/**
 * Follows the live world through its frames. A frame's first step has no event before it, so this wraps the world's
 * methods, which also keeps it safe from `off` and `removeAllListeners`.
 */
export class Hook implements CallWatcher {
  /** "by hand" lasts from the end of Phaser's step until the game has collided its own pairs. */
  phase: Phase | "by hand" = "between";
  /** True from the world's update until the sprites have been given their moves. */
  inFrame = false;
  /** Whether a frame's later steps are made to start from the sprites, as its first does. */
  syncEachStep = true;
  lastTimestep?: number;
  listenerWatch?: ListenerWatch<Part>;
  /** The name of a method of the world that the game has replaced, if there is one. */
  replacedMethod: () => string | undefined = () => undefined;
  readonly contacts = new Contacts();
  readonly hand = new HandPairs();
  readonly edits: Edits;
  private readonly frames = new FrameLengths();
  private hooks?: StepHooks;

  constructor(
    readonly world: World,
    readonly systems: Systems,
  ) {
    this.contacts.unheard = [];
    this.edits = new Edits(world);
  }

  readonly midStep = (): boolean => this.phase === "solving" || this.phase === "by hand";

  /** The coming steps that frames cannot change, as far as the last frames tell. */
  foreseeable(): number {
    const { world, frames } = this;
    if (!world.fixedStep) return frames.known ? Infinity : 0;
    const length = world._frameTimeMS * world.timeScale;
    const byHand = this.hand.separates;
    if (this.syncEachStep && !byHand) return Infinity;
    if (world.stepsLastFrame && (this.phase === "before" || world._elapsed >= length)) return 0;
    return frames.evenSteps(length, Math.min(world._elapsed, length), byHand);
  }

  /** Returns the function that unhooks. */
  attach(hooks: StepHooks): () => void {
    const { world } = this;
    const beneath = methodsBeneath(world);
    const wrappers = { ...this.wrapFrames(beneath), ...wrapCollisions(this, beneath) };
    const unwrap = wrapWorld(world, this.systems, wrappers, (body) => this.edits.noteStatic(body));
    this.replacedMethod = overrideTest(world, beneath);
    this.hooks = hooks;
    this.inFrame = world.stepsLastFrame > 0;
    noteResting(world, this.contacts.book);
    return () => {
      slotOf(world).hook = undefined;
      unwrap();
    };
  }

  /** An overlap changes no motion, so only rules wait for one. */
  endUnlessWaiting(): void {
    const { hand } = this;
    const outstanding = hand.callsAfterStep.outstanding(hand.afterStep);
    this.contacts.endStep();
    if (outstanding.length && (this.contacts.listener || outstanding.some(isSolid))) {
      this.phase = "by hand";
      this.edits.wait();
    } else this.end();
  }

  private wrapFrames(beneath: World): Pick<World, "update" | "step" | "postUpdate"> {
    const { world, hand } = this;
    const sync = new StepSync(world);
    let framesMissed = 0;
    let saved = 0;
    /** With no movers Phaser's clock stands still, but a launch that waits has to count its steps. */
    const stepEmpty = (time: number, delta: number, length: number) => {
      for (saved += delta; saved >= length && length > 0 && !world.bodies.size; saved -= length) {
        this.begin(world._frameTime);
        // A rule may have launched a body.
        beneath.update.call(world, time, length);
        if (this.phase === "solving") this.end();
      }
    };
    return {
      update: (time, delta) => {
        hand.callsBeforeStep.end();
        this.inFrame = true;
        framesMissed = 0;
        if (world.isPaused) return beneath.update.call(world, time, delta);
        const length = world._frameTimeMS * world.timeScale;
        this.frames.add(delta, length);
        try {
          if (!world.bodies.size && world.fixedStep) return stepEmpty(time, delta, length);
          if (!world.fixedStep) this.begin(delta * 0.001);
          else if (world._elapsed + delta >= length) this.begin(world._frameTime);
          beneath.update.call(world, time, delta);
          if (this.phase === "solving") this.end();
        } catch (error) {
          // The scene will not get to end this frame, so the bodies would be left ahead of their sprites.
          if (this.phase !== "between") this.end();
          world.postUpdate();
          throw error;
        }
      },
      step: (delta) => {
        if (this.phase === "by hand") this.end();
        const steps = world.stepsLastFrame;
        const syncs = this.syncEachStep && steps > 0;
        if (syncs) {
          sync.toSprites();
          world.stepsLastFrame = 0;
        }
        this.inFrame = true;
        this.begin(delta);
        if (syncs) sync.fromSprites(delta);
        world.stepsLastFrame = steps || 1;
        beneath.step.call(world, delta);
        sync.endStep();
      },
      postUpdate: () => {
        if (this.phase === "by hand") this.end();
        const stepped = world.stepsLastFrame > 0;
        // While the game keeps the world from updating, nothing else would empty this list.
        if (!this.inFrame && framesMissed++) hand.callsBeforeStep.end();
        if (stepped) hand.callsAfterStep.end();
        this.inFrame = false;
        beneath.postUpdate.call(world);
        if (stepped) keepCorners(world);
        sync.endFrame();
      },
    };
  }

  private begin(timestep: number): void {
    if (this.phase === "by hand") this.end();
    this.contacts.endStep();
    // A game that collides in a `worldstep` listener does so again in each step.
    if (this.hand.callsAfterStep.done.length) this.hand.callsAfterStep.done = [];
    this.lastTimestep = timestep;
    this.phase = "before";
    this.hooks?.before(timestep, timestep);
    this.contacts.beginStep();
    this.phase = "solving";
  }

  private end(): void {
    this.phase = "after";
    this.edits.endStep();
    if (this.contacts.unheard?.length) this.contacts.unheard = [];
    try {
      this.hooks?.after();
    } finally {
      this.phase = "between";
    }
  }
}
