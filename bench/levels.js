// A dragged pointer in small levels, where a shot meets much of what moves or the game steers most of it.
import { castle, forts, poolTable, rollingBalls, walkers } from "../test/support/levels.js";
import { baselineOf, inWorld, preview, timeEachFrame } from "./frames.js";
import { mean } from "./measure.js";
import { reportAtMost, shown } from "./report.js";

const FRAMES = 60;

/** In baselines: the most that the mean call may cost, and that any may. */
export const USUAL = 1.25;
const LENIENT = 1.5;
export const ANY_CALL = 1.6;

export default Object.entries({
  "48 crates, to the first hit": (sim) => castle(sim, { maxHits: 1 }),
  "48 crates, knocked down": castle,
  "48 crates, awake, knocked down": inWorld({ sleep: false }, castle),
  '48 crates, with also: "moved"': (sim) => castle(sim, { also: "moved" }),
  "four forts": forts,
  "a shot among 40 rolling balls": rollingBalls,
  "a pool break": inWorld({ gravity: [0, 0] }, poolTable),
  "a lob among 30 steered bodies": walkers,
}).map(([name, build]) => ({
  name,
  baseline: (engine) => baselineOf(engine, build, FRAMES),
  run(engine, baseline) {
    const times = timeEachFrame(engine, build, FRAMES, preview);
    const lenient =
      engine.family === "arcade" || (engine.family === "p2" && build === rollingBalls);
    const more = `, ${shown(mean(times))} against ${shown(baseline)}`;
    reportAtMost(name, mean(times) / baseline, lenient ? LENIENT : USUAL, more);
    const worst = Math.max(...times);
    reportAtMost(
      "  the slowest call",
      worst / baseline,
      ANY_CALL,
      `, in frame ${times.indexOf(worst)}`,
    );
  },
}));
