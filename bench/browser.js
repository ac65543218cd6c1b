// Some rows of "levels" and "kept" in Chromium, and the playground's Level against its second world.
import { inChromium } from "./chromium.js";
import { ANY_CALL, USUAL } from "./levels.js";
import { mean, median } from "./measure.js";
import { note, report, reportAtMost, shown } from "./report.js";

const REPEAT = 20;

/** A row that `measure` fills from what one export of page.js gives. */
function row(name, call, measure) {
  const label = `Chromium: ${name}`;
  const run = ({ family }) =>
    inChromium(async (open) => {
      const result = await (await open())(call[0], family, ...call.slice(1));
      if (result) measure(label, result);
      else note(label, "   no page for this engine");
    });
  return { name: label, run };
}

function againstBaseline(limit) {
  return (label, { times, baseline }) => {
    const more = `, ${shown(mean(times))} against ${shown(baseline)}`;
    reportAtMost(label, mean(times) / baseline, limit, more);
    reportAtMost("  the slowest call", Math.max(...times) / baseline, ANY_CALL);
  };
}

export default [
  row("48 crates, knocked down", ["drag", "castle"], againstBaseline(USUAL)),
  row("a pool break", ["drag", "pool"], againstBaseline(USUAL)),
  row("the same call, a pool break", ["repeat", "pool"], (label, [first, ...later]) =>
    report(label, median(later), first, REPEAT),
  ),
  row("the Level, aimed at a rope", ["aimAtRope"], (label, { preview, second }) =>
    reportAtMost(label, preview / second, 1, `, ${shown(preview)} against ${shown(second)}`),
  ),
];
