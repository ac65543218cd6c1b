// Random small levels. Tune on other seeds than these.
import { randomLevel, withFlier } from "../test/support/random-levels.js";
import { baselineOf, predictFlier, preview, timeFrames } from "./frames.js";
import { ANY_CALL, USUAL } from "./levels.js";
import { mean, median } from "./measure.js";
import { note, reportAtMost } from "./report.js";

const FRAMES = 60;

const LEVELS = Array.from({ length: 12 }, (_, i) => randomLevel(9000 + i));

/** Each frame's least time in two games, as shares of the level's baseline. */
function sharesOf(engine, build, call, baseline) {
  const [first, second] = [0, 1].map(() => timeFrames(engine, build, FRAMES, call));
  return first.map((time, frame) => Math.min(time, second[frame]) / baseline);
}

function reportLevels(name, values, limit) {
  const worst = `, and ${Math.max(...values).toFixed(2)} in the worst level`;
  if (limit) reportAtMost(name, median(values), limit, worst);
  else note(name, `${median(values).toFixed(2).padStart(10)}${worst}`);
}

export default [
  {
    name: "random levels",
    baseline: (engine) => LEVELS.map((level) => baselineOf(engine, level, FRAMES)),
    run(engine, baselines) {
      const dragged = LEVELS.map((level, i) => sharesOf(engine, level, preview, baselines[i]));
      const slowest = (shares) => Math.max(...shares);
      reportLevels("the median level, a dragged pointer", dragged.map(mean), USUAL);
      reportLevels("  the slowest call", dragged.map(slowest), ANY_CALL);
      const flown = LEVELS.map((level, i) =>
        sharesOf(engine, withFlier(level), predictFlier, baselines[i]),
      );
      const secondHalf = (shares) => mean(shares.slice(FRAMES / 2));
      reportLevels("the median level, a body in flight for a second", flown.map(mean));
      reportLevels("  in the second half of that", flown.map(secondHalf), 0.1);
      reportLevels("  the slowest call", flown.map(slowest), ANY_CALL);
    },
  },
];
