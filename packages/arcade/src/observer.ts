import type { StepHooks } from "truearc/adapter";
import { Contacts } from "./contacts.js";
import type { Phase } from "./controls.js";
import { HandPairs } from "./hand-pairs.js";
import { instrument } from "./instrument.js";
import { listed, type Pair, type Side, type World } from "./internals.js";
import { overrideTest } from "./overrides.js";
import { Pace } from "./pace.js";
import { noteResting } from "./resting.js";
import { methodsBeneath, type Systems, wrapWorld } from "./wrap.js";

const isSolid = (pair: Pair) => !pair.overlapOnly;

const observers = new WeakMap<World, Observer>();

/** The one for a world, which all handles on it share. */
export function observerOf(world: World, systems: Systems): Observer {
  const observer = observers.get(world) ?? new Observer(world, systems);
  observers.set(world, observer);
  return observer;
}

/**
 * Follows the live world through its frames. A frame's first step has no event before it, so this wraps the world's
 * methods, which also keeps it safe from `off` and `removeAllListeners`.
 */
export class Observer {
  /** "by hand" lasts from the end of Phaser's step until the game has collided its own pairs. */
  phase: Phase | "by hand" = "between";
  /** Whether a frame's later steps are made to start from the sprites, as its first does. */
  syncEachStep = false;
  lastTimestep?: number;
  readonly contacts: Contacts;
  readonly hand = new HandPairs();
  /** The name of a method of the world that the game has replaced, if there is one. */
  readonly replacedMethod: () => string | undefined;
  /** The methods that a handle gives the world, and those that they pass calls on to. */
  private readonly wrappers: Partial<World>;
  private readonly beneath: World;
  private readonly pace = new Pace();
  private hooks?: StepHooks;
  /** How many of the game's own `collide` and `overlap` calls are running. */
  private depth = 0;

  constructor(
    readonly world: World,
    readonly systems: Systems,
  ) {
    this.contacts = new Contacts(world);
    this.beneath = methodsBeneath(world);
    this.wrappers = { ...this.wrapFrames(), ...this.wrapSolvers() };
    this.replacedMethod = overrideTest(world, this.wrappers, this.beneath);
  }

  readonly midStep = (): boolean => this.phase === "solving" || this.phase === "by hand";

  collidesByHand(): boolean {
    return this.hand.expected().some(isSolid);
  }

  /** The coming steps that frames cannot change, as far as the last frames tell. */
  foreseeable(): number {
    const { world, pace } = this;
    if (!world.fixedStep) return pace.known ? Infinity : 0;
    const length = world._frameTimeMS * world.timeScale;
    const byHand = this.collidesByHand();
    if (this.syncEachStep && !byHand) return Infinity;
    if (world.stepsLastFrame && (this.phase === "before" || world._elapsed >= length)) return 0;
    const fps = this.systems.game?.loop?.targetFps;
    const assumed = fps ? 1000 * (1 / fps) : length;
    return pace.evenSteps(length, Math.min(world._elapsed, length), byHand, assumed);
  }

  /** Returns the function that unhooks. */
  hook(hooks: StepHooks): () => void {
    const { world, systems } = this;
    const unwrap = wrapWorld(world, systems, this.wrappers);
    this.hooks = hooks;
    noteResting(world, this.contacts.now);
    return () => {
      this.hooks = undefined;
      this.syncEachStep = false;
      observers.delete(world);
      unwrap();
    };
  }

  private wrapFrames(): Pick<World, "update" | "step" | "postUpdate" | "emit"> {
    const { world, beneath } = this;
    return {
      update: (time, delta) => {
        // With no bodies a fixed step's clock stands still. A varying step is just the frame, so its length is known.
        if (world.isPaused || (!world.bodies.size && world.fixedStep))
          return beneath.update.call(world, time, delta);
        const length = world._frameTimeMS * world.timeScale;
        this.pace.add(delta, length);
        try {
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
        const syncs = this.syncEachStep && world.stepsLastFrame > 0;
        if (syncs) {
          for (const body of listed(world.bodies)) if (body.enable) body.postUpdate();
          world.stepsLastFrame = 0;
        }
        const steps = world.stepsLastFrame;
        this.begin(delta);
        for (const body of syncs ? listed(world.bodies) : []) {
          if (!body.enable) continue;
          body.resetFlags();
          body.preUpdate(false, delta);
        }
        world.stepsLastFrame = steps || 1;
        beneath.step.call(world, delta);
      },
      emit: (event, ...values) => {
        if (event === "worldstep" && this.phase === "solving") this.endUnlessWaiting();
        return beneath.emit.call(world, event, ...values);
      },
      postUpdate: () => {
        if (this.phase === "by hand") this.end();
        if (world.stepsLastFrame) this.hand.endFrame();
        beneath.postUpdate.call(world);
      },
    };
  }

  private wrapSolvers(): Partial<World> {
    const { world, beneath } = this;
    const solvers = instrument(
      world,
      beneath,
      this.contacts,
      () => this.phase === "solving" && this.depth < 2,
    );
    return {
      ...solvers,
      collideObjects: (object1, object2, collided, process, context, overlapOnly) => {
        const phase = this.enter(object1, object2, overlapOnly, process, false);
        try {
          return beneath.collideObjects.call(
            world,
            object1,
            object2,
            collided,
            process,
            context,
            overlapOnly,
          );
        } finally {
          this.leave(phase);
        }
      },
      collideSpriteVsTilesHandler: (...values) => {
        const [sprite, tiles, , process, , overlapOnly, isLayer] = values;
        if (isLayer) return solvers.collideSpriteVsTilesHandler(...values);
        const phase = this.enter(sprite, tiles as unknown as Side, overlapOnly, process, true);
        try {
          return solvers.collideSpriteVsTilesHandler(...values);
        } finally {
          this.leave(phase);
        }
      },
    };
  }

  /** A collider starts, or a call of the game's. One that follows a step in its frame counts as part of that step. */
  private enter(
    object1: Side,
    object2: Side | undefined,
    overlapOnly: boolean,
    processCallback: Pair["processCallback"],
    ofTiles: boolean,
  ): Observer["phase"] {
    const { phase } = this;
    this.depth++;
    if (this.world.stepsLastFrame && (phase === "by hand" || phase === "between")) {
      this.hand.add({ object1, object2, overlapOnly, processCallback, ofTiles });
      this.phase = "solving";
    }
    return phase;
  }

  private leave(phase: Observer["phase"]): void {
    this.depth--;
    if (phase === "by hand" && this.phase === "solving") this.endUnlessWaiting();
    else this.phase = phase;
  }

  private begin(timestep: number): void {
    if (this.phase === "by hand") this.end();
    this.contacts.endStep();
    this.hand.beginStep();
    this.lastTimestep = timestep;
    this.phase = "before";
    this.hooks?.before(timestep, timestep);
    this.contacts.beginStep();
    this.phase = "solving";
  }

  /** An overlap changes no motion, so only rules wait for one. */
  private endUnlessWaiting(): void {
    const outstanding = this.hand.outstanding();
    const waits = outstanding.length && (this.contacts.listener || outstanding.some(isSolid));
    this.contacts.endStep();
    if (waits) this.phase = "by hand";
    else this.end();
  }

  private end(): void {
    this.phase = "after";
    try {
      this.hooks?.after();
    } finally {
      this.phase = "between";
    }
  }
}
