import type { Adapter, StepHooks } from "../adapter/adapter.js";
import { Habits } from "../habits/habits.js";
import type { Launched } from "../input/launch.js";
import type { CheckedRule } from "../rules/checked-rule.js";
import type { Driver } from "../rules/driver.js";
import type { Rulebook } from "../rules/rulebook.js";
import { TimestepHistory } from "./timestep-history.js";

/** Runs the rules in the live world. */
export interface LiveRules {
  /** Takes in the rules that were added and removed. Not for use in mid-step. */
  update(): void;
  before(): void;
  after(): void;
}

const worlds = new WeakMap<object, unknown>();

/** What all predictors on one live world share: one hook into its step, and what acts through that. */
export class LiveWorld<B> {
  /** Called around each step, in the order in which they were added. */
  readonly listeners = new Set<StepHooks>();
  /** The bodies under `follow`. */
  readonly drivers = new Map<B, Driver<B>>();
  /** The rules from `addRule`, oldest first. The list is replaced, never changed. */
  rules: readonly CheckedRule<B>[] = [];
  runner?: LiveRules;
  /** Given once the world has had a full predictor. */
  rulebook?: Rulebook<B>;
  /** `paths` counts the paths that are being predicted, one inside another. */
  readonly running = { paths: 0 };
  readonly habits: Habits<B>;
  /** Told of each launch that `launch` has made. */
  readonly launchListeners = new Set<(body: B) => void>();
  readonly timesteps: TimestepHistory;
  /** Steps that have ended since the hook went in. */
  steps = 0;
  /** True from the start of the `before` hook until the rules have ended the step. */
  stepping = false;
  /** True while `beforeStep` or `onHit` callbacks are being run, so that some have yet to act. */
  inRule = false;
  private bindings = 0;
  private readonly unhook?: () => void;

  /** The one for an adapter's world. Each call is to be matched by one `release`. */
  static acquire<B>(adapter: Adapter<B>): LiveWorld<B> {
    const world = (worlds.get(adapter.world) as LiveWorld<B> | undefined) ?? new LiveWorld(adapter);
    worlds.set(adapter.world, world);
    world.bindings++;
    return world;
  }

  private constructor(private readonly adapter: Adapter<B>) {
    this.habits = new Habits(adapter);
    this.timesteps = new TimestepHistory(adapter.unitsPerSecond ?? 1);
    this.unhook = adapter.live?.hook({
      before: (timestep, seconds) => this.before(timestep, seconds),
      after: () => this.after(),
    });
  }

  /** Ends one predictor's use. The last takes the hook out. */
  release(): void {
    if (--this.bindings) return;
    this.unhook?.();
    worlds.delete(this.adapter.world);
  }

  /** Launches a live body for the game, which is then not taken for something that the game did by hand. */
  launch(body: B, launch: Launched): void {
    this.habits.launched(body, false);
    this.habits.change(body, () => this.adapter.launch(body, launch));
    for (const listener of this.launchListeners) listener(body);
  }

  private before(timestep: number, seconds: number): void {
    this.stepping = true;
    this.timesteps.add(timestep);
    this.habits.beginStep(timestep);
    this.inRule = true;
    this.runner?.before();
    this.inRule = false;
    for (const listener of this.listeners) listener.before(timestep, seconds);
  }

  private after(): void {
    const { stepping } = this;
    this.steps++;
    this.inRule = true;
    try {
      if (stepping) this.runner?.after();
    } finally {
      this.stepping = this.inRule = false;
      this.tellListeners();
    }
  }

  private tellListeners(): void {
    const { listeners } = this;
    try {
      if (!listeners.size) return;
      for (const listener of [...listeners]) if (listeners.has(listener)) listener.after();
    } finally {
      this.habits.endStep(this.steps);
    }
  }
}
