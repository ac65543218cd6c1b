// What it costs to watch what the game does between steps.
import { ballPit } from "../test/support/busy-scenes.js";
import { median, timeOnce } from "./measure.js";
import { note, shown } from "./report.js";

/** Watching may add this share to a step, or this many microseconds for each 1,000 bodies if that is more. */
const MOST_SHARE = 0.05;
const MOST_MICROS = 20;

const ROUNDS = 60;
const STRETCH = 5;

function grid(make) {
  return Array.from({ length: 1000 }, (_, i) => make(3 * (i % 40), 3 * Math.floor(i / 40)));
}

/** A world of 1,000 walls, of which the game slides the first few to and fro. */
const walls = (sliding) => (sim) => {
  const some = grid((x, y) => sim.wall(x, y, 1, 1)).slice(0, sliding);
  sim.ball(-9, 0);
  return (step) => {
    for (const [i, wall] of some.entries())
      sim.move(wall, sim.point(3 * i + Math.sin(step / 30), 0));
  };
};

/** Each builds a world, and may give the game's own code for a step. */
const WORLDS = {
  "1,000 walls": walls(0),
  "1,000 walls, 10 moved by hand": walls(10),
  "1,000 falling balls": (sim) => void grid((x, y) => sim.ball(x, y, { damping: 1 })),
  "100 balls, trusted listener"(sim) {
    ballPit(sim, 0, 100);
    sim.onBegin(() => {});
  },
};

/** Two like worlds take turns, and one of them has a predictor. */
function watching(name, build) {
  function run(engine) {
    const players = [false, true].map((watched) => {
      const sim = engine.create();
      const update = build(sim);
      if (watched) sim.createPredictor({ trustListeners: /trusted/.test(name) });
      let step = 0;
      return () => {
        for (let i = 0; i < STRETCH; i++) {
          update?.(step++);
          sim.stepEngine();
        }
      };
    });
    const rounds = Array.from({ length: 2 * ROUNDS }, () =>
      players.map((play) => timeOnce(play) / STRETCH),
    ).slice(ROUNDS);
    const bare = median(rounds.map(([time]) => time));
    const added = median(rounds.map(([time, watched]) => watched - time));
    const limit = Math.max(MOST_SHARE * bare, /1,000/.test(name) ? MOST_MICROS : 0);
    const text = `${shown(added).padStart(10)} on ${shown(bare)} (at most ${shown(limit)})`;
    note(`watching ${name}`, text, added <= limit);
  }
  return { name: `watching ${name}`, run };
}

export default Object.entries(WORLDS).map(([name, build]) => watching(name, build));
