import type { Adapter, CopyTier, LiveTier, StepHooks } from "../adapter/adapter.js";
import type { PredictorOptions } from "../adapter/checks.js";
import type { Membership } from "../adapter/controls.js";
import { schemeStepper } from "../flight/motion.js";
import type { Stepper } from "../flight/stepper.js";
import { fail } from "../input/error.js";
import type { Launched } from "../input/launch.js";
import { readBody } from "../rules/body-list.js";
import type { RuleData } from "../rules/rule.js";
import type { Rulebook } from "../rules/rulebook.js";
import { LiveWorld } from "./live-world.js";
import { ShadowPool } from "./shadow-pool.js";

/** One predictor's way to its engine: the adapter with its defaults filled in, and what it has to undo. */
export class Binding<B> {
  readonly world: LiveWorld<B>;
  readonly shadows = new ShadowPool<B>(() => this.copy.createShadow());
  private readonly stops = new Set<() => void>();
  private disposed = false;

  constructor(
    readonly adapter: Adapter<B>,
    readonly options: PredictorOptions<B>,
  ) {
    this.world = LiveWorld.acquire(adapter);
  }

  get copy(): CopyTier<B> {
    return (
      this.adapter.copy ??
      fail(
        "unsupported",
        "This adapter cannot copy its world, so it knows only free flight, with no joints or rules. Pass collide: false.",
      )
    );
  }

  get rulebook(): Rulebook<B> {
    return (
      this.world.rulebook ??
      fail("unsupported", 'The lite entry has no rules. Import createPredictor without "/lite".')
    );
  }

  /** The live tier, which `call` cannot do without. */
  live(call: string): LiveTier<B> {
    return (
      this.adapter.live ??
      fail("unsupported", `${call} needs a hook in the engine's step, and this adapter has none.`)
    );
  }

  /** Whether the game's contact listeners are taken to change nothing. */
  get trustsListeners(): boolean {
    return !!this.options.trustListeners && !this.world.habits.listenersMeddle;
  }

  checkOpen(): void {
    if (this.disposed) fail("disposed", "This predictor was disposed; create a new one.");
    const ended = this.adapter.ended?.();
    if (ended) fail("disposed", ended);
  }

  /** Refuses a change to the live world from a callback that is running in a prediction. */
  checkLive(call: string): void {
    if (!this.world.running.paths) return;
    fail(
      "bad-input",
      `${call} was called in a prediction, where it would change the live world. Use the rule's Actors, or put the call under if (world.live).`,
    );
  }

  /** The body that a user's value stands for, wherever it is. */
  anyBody(name: string, value: unknown): B {
    this.checkOpen();
    return readBody(this.adapter, name, value);
  }

  /** The same, for a body that is about to be flown: it is in the world, or the launch adds it. */
  body(name: string, value: unknown, launch?: Launched): B {
    const body = this.anyBody(name, value);
    const membership = this.membership(body);
    if (membership === "foreign") {
      fail("not-in-world", `${name} was destroyed or is in another world than this predictor's.`);
    }
    if (membership === "out" && !launch) {
      fail("not-in-world", `${name} is not in this predictor's world; add it, or give a launch.`);
    }
    this.adapter.check?.(body, launch);
    return body;
  }

  /** A copy of a body's live rule data. */
  copyOfData(body: B): RuleData {
    return this.world.rulebook?.forkData().get(body) ?? {};
  }

  /** Does some of a prediction's work, in which the game's callbacks may not change the live world. */
  predicting<T>(work: () => T): T {
    const { running, rulebook } = this.world;
    running.paths++;
    try {
      return work();
    } finally {
      if (!--running.paths) rulebook?.endPrediction();
    }
  }

  membership(body: B): Membership {
    return this.adapter.membership?.(body) ?? "in";
  }

  /** True while the live world is between two states, so that nothing can be foreseen exactly. */
  midStep(): boolean {
    return this.world.inRule || (this.adapter.live?.midStep() ?? false);
  }

  /** The timestep to predict with, in the engine's own unit, if anything tells it. */
  knownTimestep(): number | undefined {
    const { adapter, world } = this;
    return adapter.timestep() ?? world.timesteps.typical() ?? adapter.live?.lastTimestep();
  }

  timestep(): number {
    return (
      this.knownTimestep() ??
      fail(
        "timestep-unknown",
        "The world has not stepped yet, so its timestep is unknown. Pass { timestep } to createPredictor.",
      )
    );
  }

  /** A timestep in seconds. */
  seconds(timestep = this.timestep()): number {
    return timestep / (this.adapter.unitsPerSecond ?? 1);
  }

  /** A live body, or a shadow's copy, as it would be after the launch. */
  stepper(body: B, launch?: Launched, timestep = this.timestep()): Stepper {
    const motion = this.adapter.describe(body, launch, timestep);
    return "run" in motion ? motion : schemeStepper(motion);
  }

  /** Gives a function that calls `onStop` once. `dispose` calls it if nothing else has. */
  untilDisposed(onStop: () => void): () => void {
    const stop = () => {
      if (this.stops.delete(stop)) onStop();
    };
    this.stops.add(stop);
    return stop;
  }

  /** Listens to the world's steps until the returned function, or `dispose`, calls `onStop`. */
  listen(hooks: StepHooks, onStop?: () => void): () => void {
    const { listeners } = this.world;
    listeners.add(hooks);
    return this.untilDisposed(() => {
      listeners.delete(hooks);
      onStop?.();
    });
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    for (const stop of this.stops) stop();
    this.world.release();
    this.shadows.free();
  }
}
