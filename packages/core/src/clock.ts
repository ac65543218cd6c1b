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
export interface Clock<B> {
  /** Called around each step, in the order in which they were added. */
  readonly listeners: Set<StepHooks>;
  /** The bodies under `follow`. */
  readonly drivers: Map<B, Driver<B>>;
  /** Steps seen so far. */
  steps: number;
  /** The handles that use it. */
  handles: number;
  /** False if the timestep has lately varied from step to step, or the last step seen had another. */
  keeps(timestep: number): boolean;
  /** Ends one handle's use. The last takes the hook out. */
  release(): void;
}

/** The clock of an adapter's world. Each call is to be matched by one `release`. */
export function acquireClock<B>(adapter: Adapter<B>): Clock<B> {
  const clock = (clocks.get(adapter.world) as Clock<B> | undefined) ?? startClock(adapter);
  clocks.set(adapter.world, clock);
  clock.handles++;
  return clock;
}

function startClock<B>(adapter: Adapter<B>): Clock<B> {
  const listeners = new Set<StepHooks>();
  let last = 0;
  let lastChange = -Infinity;
  let variesUntil = 0;

  const unhook = adapter.hook({
    before(timestep, seconds) {
      const step = ++clock.steps;
      if (last && !sameTimestep(timestep, last)) {
        if (step - lastChange < VARIATION_WINDOW) variesUntil = step + VARIATION_WINDOW;
        lastChange = step;
      }
      last = timestep;
      for (const listener of listeners) listener.before(timestep, seconds);
    },
    after() {
      for (const listener of [...listeners]) if (listeners.has(listener)) listener.after();
    },
  });

  const clock: Clock<B> = {
    listeners,
    drivers: new Map(),
    steps: 0,
    handles: 0,
    keeps: (timestep) => clock.steps >= variesUntil && sameTimestep(timestep, last || timestep),
    release() {
      if (--clock.handles) return;
      unhook();
      clocks.delete(adapter.world);
    },
  };
  return clock;
}
