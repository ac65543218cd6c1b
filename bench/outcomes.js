// How many tries `search` needs with a score, against even sampling, and how long it takes.
import { ballPit } from "../test/support/busy-scenes.js";
import {
  grenade,
  grenadeAmongBlocks,
  grenadeAmongRocks,
  grenadeOnSlabs,
  hillPutt,
  pot,
} from "../test/support/outcome-problems.js";
import { SCALE } from "../test/support/random.js";
import { mean, median, timeOnce } from "./measure.js";
import { note, shown } from "./report.js";

/** Even sampling is stopped here, so its median may be a lower bound. */
const MOST_TRIES = 1000;

/** The tries that each problem took, Infinity if it was not solved, and the times. */
function solve(count, problemFor, changes) {
  const tries = [];
  const times = Array.from({ length: count }, (_, seed) => {
    const { sim, ball, options } = problemFor(seed);
    return timeOnce(() => {
      const shot = sim.predictor.search(ball, { ...options, ...changes });
      tries.push(shot.ok ? shot.tries : Infinity);
    });
  });
  return { tries, times };
}

function row(name, problem, count, limit) {
  function run(engine) {
    const problemFor = (seed) => problem(engine, seed);
    const { tries, times } = solve(count * SCALE, problemFor, { tries: limit });
    const even = solve(count * SCALE, problemFor, { score: undefined, tries: MOST_TRIES }).tries;
    const solved = (list) => list.filter((each) => each <= limit).length;
    const summary = (list) =>
      `${solved(list)} of ${list.length} within ${limit} tries, median ${Math.min(median(list), MOST_TRIES)}`;
    const met = solved(tries) >= 0.95 * tries.length;
    note(name, `${shown(mean(times)).padStart(10)}  ${summary(tries)}`, met);
    note("  even sampling", `${" ".repeat(12)}${summary(even)}`);
  }
  return { name, run };
}

export default [
  row("search, a grenade", grenade, 20, 200),
  row("search, a grenade on hills of boxes", grenadeOnSlabs, 20, 200),
  row("search, a grenade among slanted blocks", grenadeAmongBlocks, 20, 200),
  row("search, a grenade among rocks", grenadeAmongRocks, 20, 200),
  row("search, a pot", pot, 20, 1000),
  row("search, a putt on a hill", hillPutt, 8, 200),
  {
    name: "search, a grenade with 100 far movers",
    run(engine) {
      const problemFor = (seed) =>
        grenade(engine, seed, { surround: (sim) => ballPit(sim, 200, 100) });
      const { times } = solve(5, problemFor, { tries: 200 });
      note(this.name, `${shown(mean(times)).padStart(10)}  on a new predictor`);
    },
  },
];
