// One preview in each frame of a running world, against 180 steps of that world.
import { busyScenes } from "../test/support/busy-scenes.js";
import { baselineOf, preview, timeGames } from "./frames.js";
import { note, report, reportFrames } from "./report.js";

/** With `steady`, the 99th-percentile frame has to be under a fifth of the baseline. */
function row(name, { frames = 240, target, steady = false, first = false }) {
  const build = busyScenes[name];
  return {
    name,
    baseline: (engine) => baselineOf(engine, build, frames),
    run(engine, baseline) {
      let misses = 0;
      const times = timeGames(engine, build, frames, (game, frame) => {
        misses += preview(game, frame).hits.length ? -1 : 1;
      });
      if (misses > 0) throw new Error("The shots do not hit what they should.");
      reportFrames(name, times, baseline, { target, limit: steady ? baseline / 5 : Infinity });
      if (times.length < frames) note("", `   cut short at ${times.length} of ${frames} frames`);
      if (first) report("  a predictor's first call", times[0], baseline);
    },
  };
}

export default [
  row("still pegs", {}),
  row("pegs, 100 far balls", { target: 15, steady: true, first: true }),
  row("pegs, 100 far balls, a steered body", { target: 12, steady: true }),
  row("a lob, far ropes and towers", { target: 30, steady: true }),
  row("a lob onto 100 jostling balls", { frames: 100 }),
  row("a shot through 100 jostling balls", { frames: 40 }),
  row("pegs, 100 far balls on the same ground", { frames: 100 }),
  row("pegs, 100 far balls, wind, blocks", { target: 8 }),
  row("pegs, 1,000 far balls", { frames: 100, first: true }),
];
