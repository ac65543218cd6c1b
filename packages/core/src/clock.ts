import type { Adapter, StepHooks } from "./engine.js";
import type { Driver } from "./follow/driver.js";

/** Two changes of timestep within this many steps mean that it varies. One is a new setting. */
const VARIATION_WINDOW = 600;

/** Timesteps that differ by less than this share differ only by rounding. */
const SAME_TIMESTEP = 1e-12;

export function sameTimestep(a: number, b: number): boolean {
  return Math.abs(a - b) <= SAME_TIMESTEP * a;
}

const clocks = new WeakMap<object, unknown>();

/** The one hook into a live world's step, shared by all handles on that world. */
export class Clock<B> {
  /** Called around each step, in the order in which they were added. */
  readonly listeners = new Set<StepHooks>();
  /** The bodies under `follow`. */
  readonly drivers = new Map<B, Driver<B>>();
  /** Steps seen so far. */
  steps = 0;
  private handles = 0;
  private timestep = 0;
  private lastChange = -Infinity;
  private variesUntil = 0;
  private readonly unhook: () => void;

  private constructor(private readonly adapter: Adapter<B>) {
    this.unhook = adapter.hook({
      before: (timestep, seconds) => {
        this.note(timestep);
        for (const listener of this.listeners) listener.before(timestep, seconds);
      },
      after: () => {
        for (const listener of [...this.listeners]) {
          if (this.listeners.has(listener)) listener.after();
        }
      },
    });
  }

  /** The clock of an adapter's world. Each call is to be matched by one `release`. */
  static acquire<B>(adapter: Adapter<B>): Clock<B> {
    const clock = (clocks.get(adapter.world) as Clock<B> | undefined) ?? new Clock(adapter);
    clocks.set(adapter.world, clock);
    clock.handles++;
    return clock;
  }

  release(): void {
    if (--this.handles) return;
    this.unhook();
    clocks.delete(this.adapter.world);
  }

  /** False if the timestep has lately varied from step to step, or the last step seen had another. */
  keeps(timestep: number): boolean {
    return this.steps >= this.variesUntil && sameTimestep(timestep, this.timestep || timestep);
  }

  private note(timestep: number): void {
    this.steps++;
    if (this.timestep && !sameTimestep(timestep, this.timestep)) {
      if (this.steps - this.lastChange < VARIATION_WINDOW) {
        this.variesUntil = this.steps + VARIATION_WINDOW;
      }
      this.lastChange = this.steps;
    }
    this.timestep = timestep;
  }
}
