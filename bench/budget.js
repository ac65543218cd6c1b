// The time that a call takes, over its `budget`.
import { busyScenes } from "../test/support/busy-scenes.js";
import { preview, timeGames } from "./frames.js";
import { mean, percentile, timeOnce, timeWithoutCollections } from "./measure.js";
import { reportAtMost } from "./report.js";

const LIMIT = 1.5;
const FRAMES = 200;

/** `call` says whether its answer is whole. */
function row(label, scene, budget, call) {
  const name = `budget ${budget}, ${label}`;
  function run(engine) {
    let whole = Infinity;
    const play = (game, frame) => {
      if (!frame) whole = Infinity;
      if (call(game, frame, budget)) whole = Math.min(whole, frame + 1);
    };
    const sharesBy = (clock) =>
      timeGames(engine, busyScenes[scene], FRAMES, play, clock).map(
        (micros) => micros / 1000 / budget,
      );
    const shares = sharesBy(timeOnce);
    const more = `, mean ${mean(shares).toFixed(2)}${whole < Infinity ? `, whole by frame ${whole}` : ""}`;
    reportAtMost(`${name}: p99`, percentile(shares, 0.99), LIMIT, more);
    const own = sharesBy(timeWithoutCollections);
    reportAtMost("  without collections: p99", percentile(own, 0.99), LIMIT);
    reportAtMost("  without collections: the first call", own[0], LIMIT);
  }
  return { name, run };
}

const previewWithin = (game, frame, budget) =>
  preview(game, frame, { budget }).endedBy !== "budget";

/** The target is inside the far box, whose walls are shut. */
function aimInVain({ sim, predictor, ball }, frame, budget) {
  const target = sim.point(210 + Math.sin(frame), 4);
  predictor.aim(ball, target, { from: sim.point(185, 1), bounces: 1, budget });
}

function searchInVain({ predictor, ball, shot }, frame, budget) {
  const vary = (t) => ({ from: shot(0).from, velocity: shot(frame + 100 * t).velocity });
  predictor.search(ball, { vary, accept: () => false, budget });
}

export default [
  row("pegs and 100 far balls", "pegs, 100 far balls", 2, previewWithin),
  row("pegs and 1,000 far balls", "pegs, 1,000 far balls", 8, previewWithin),
  row("pegs and 1,000 far balls", "pegs, 1,000 far balls", 40, previewWithin),
  row("through 100 jostling balls", "a shot through 100 jostling balls", 4, previewWithin),
  row("an aim that fails", "pegs, 100 far balls", 4, aimInVain),
  row("a search that fails", "pegs, 100 far balls", 4, searchInVain),
];
