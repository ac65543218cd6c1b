// Clocks and statistics. Every time is in microseconds.
import { GCProfiler } from "node:v8";
import { do_not_optimize, measure } from "mitata";

export * from "./statistics.js";

/** The median time of a short call that changes nothing, in the best of three rounds. The first warms it up. */
export async function time(call) {
  let best = Infinity;
  for (let round = 0; round < 3; round++) {
    const { p50 } = await measure(() => do_not_optimize(call()), {
      min_cpu_time: 0.2e9,
      min_samples: 3,
      warmup_samples: 1,
    });
    best = Math.min(best, p50 / 1000);
  }
  return best;
}

/**
 * The time of one call. The wall clock also counts other processes, and the CPU clock this one's
 * background threads, so the lesser is the nearer to what a game's frame would lose.
 */
export function timeOnce(call) {
  const cpu = process.cpuUsage();
  const start = performance.now();
  do_not_optimize(call());
  const wall = 1000 * (performance.now() - start);
  const { user, system } = process.cpuUsage(cpu);
  return Math.min(wall, user + system);
}

/** The same, less the pauses in which the garbage collector ran. */
export function timeWithoutCollections(call) {
  const profiler = new GCProfiler();
  profiler.start();
  const time = timeOnce(call);
  return profiler.stop().statistics.reduce((rest, { cost }) => rest - cost, time);
}
