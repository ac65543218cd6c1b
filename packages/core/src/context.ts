import { acquireClock, type Clock } from "./clock.js";
import type { Adapter, Shadow, StepHooks } from "./engine.js";
import { fail, reject } from "./error.js";
import type { Driver } from "./follow/driver.js";
import type { Launched } from "./launch.js";
import { Recording } from "./path.js";
import type { Rehearsed, Verdict } from "./world/judge.js";

/** What one handle keeps between calls. */
export class Context<B> {
  readonly clock: Clock<B>;
  /** Which awake bodies were found firm, and what each rehearsed pile will do, by its first body. */
  readonly verdicts = new WeakMap<object, Verdict>();
  readonly futures = new WeakMap<object, Rehearsed>();
  private readonly shadows: Shadow<B>[] = [];
  private readonly recordings: Recording<B>[] = [];
  private readonly stops = new Set<() => void>();
  private disposed = false;

  constructor(readonly adapter: Adapter<B>) {
    this.clock = acquireClock(adapter);
  }

  /** The body that a user's value stands for, wherever it is. */
  anyBody(name: string, value: unknown): B {
    if (this.disposed) fail("disposed", "This predictor was disposed; create a new one.");
    return this.adapter.toBody(value) ?? reject(name, "a body of this engine", value, "not-a-body");
  }

  /** The same, for a body that is about to be flown: it is in the world, or the launch adds it. */
  body(name: string, value: unknown, launch?: Launched): B {
    const body = this.anyBody(name, value);
    const membership = this.adapter.membership(body);
    if (membership === "foreign") {
      fail("not-in-world", `${name} was destroyed or is in another world than this predictor's.`);
    }
    if (membership === "out" && !launch) {
      fail("not-in-world", `${name} is not in this predictor's world; add it, or give a launch.`);
    }
    this.adapter.check(body, launch);
    return body;
  }

  /** The bodies under `follow`, less any that have left the world since the last step. */
  drivers(): [B, Driver<B>][] {
    return [...this.clock.drivers].filter(([body]) => this.adapter.membership(body) === "in");
  }

  /** Seconds per step. */
  timestep(): number {
    return (
      this.adapter.timestep() ??
      fail(
        "timestep-unknown",
        "The world has not stepped yet, so its timestep is unknown. Pass { timestep } to createPredictor.",
      )
    );
  }

  /** Lends a shadow. Users' callbacks may predict too, so more than one can be out. */
  withShadow<T>(use: (shadow: Shadow<B>) => T): T {
    const shadow = this.shadows.pop() ?? this.adapter.createShadow();
    try {
      const result = use(shadow);
      // A shadow that a throw left in mid-step is not used again.
      this.shadows.push(shadow);
      return result;
    } finally {
      shadow.close();
    }
  }

  /** Lends a path for scratch work. */
  withRecording<T>(use: (path: Recording<B>) => T): T {
    const path = this.recordings.pop() ?? new Recording<B>();
    const result = use(path);
    this.recordings.push(path);
    return result;
  }

  /** Listens to the world's steps until the returned function, or `dispose`, calls `onStop`. */
  listen(hooks: StepHooks, onStop?: () => void): () => void {
    const stop = () => {
      this.clock.listeners.delete(hooks);
      if (this.stops.delete(stop)) onStop?.();
    };
    this.clock.listeners.add(hooks);
    this.stops.add(stop);
    return stop;
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    for (const stop of this.stops) stop();
    this.clock.release();
    this.shadows.length = this.recordings.length = 0;
  }
}
