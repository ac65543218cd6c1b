// What it costs to watch what the game does between steps.
import { ballPit } from "../test/support/busy-scenes.js";
import { median, timeOnce } from "./measure.js";
import { note, reportAtMost, reportTime, shown } from "./report.js";

/** Watching may add this share to a step, or this many microseconds for each 1,000 bodies if that is more. */
const MOST_SHARE = 0.05;
const MOST_MICROS = 20;

/** In kB. A history is cut back a fifth at a time, so its size comes and goes by this much. */
const MOST_GROWTH = 500;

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

/** Fifty platforms, far from the shot, that go round cycles of their own. */
function patrols(engine) {
  const sim = engine.create();
  sim.floor();
  const platforms = Array.from({ length: 50 }, (_, i) => sim.wall(300, 3 * i, 1, 1));
  const predictor = sim.createPredictor({ onDrift: false });
  const ball = sim.ball(0, 0.3);
  function play(steps) {
    for (let i = 0; i < steps; i++) {
      for (const [j, each] of platforms.entries())
        sim.move(each, sim.point(300 + Math.sin(sim.steps / (20 + j)), 3 * j));
      sim.step();
    }
  }
  return { sim, predictor, ball, play };
}

const previewing = {
  name: "a preview beside 50 far patrols",
  run(engine) {
    const { sim, predictor, ball, play } = patrols(engine);
    play(1500);
    const times = Array.from({ length: ROUNDS }, (_, i) => {
      play(1);
      return timeOnce(() => predictor.predict(ball, { velocity: sim.speed(i / 10, 5) }));
    });
    reportTime(this.name, median(times));
  },
};

const remembering = {
  name: "kB more for 50 patrols after 5 minutes than after 1",
  run(engine) {
    const { play } = patrols(engine);
    const [early, late] = [1, 4].map((minutes) => {
      play(3600 * minutes);
      globalThis.gc();
      return process.memoryUsage().heapUsed / 1000;
    });
    reportAtMost(this.name, late - early, MOST_GROWTH);
  },
};

export default [
  ...Object.entries(WORLDS).map(([name, build]) => watching(name, build)),
  previewing,
  remembering,
];
