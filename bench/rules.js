// What rules cost a preview, and what naming a large Set costs the game's own steps.
import { baselineOf, preview, timeFrames } from "./frames.js";
import { median, timeOnce } from "./measure.js";
import { note, reportFrames, shown } from "./report.js";

const FRAMES = 60;

/** A ball that breaks its way through 60 bricks. In the baseline they do not break. */
function breakout(sim) {
  sim.floor();
  const bricks = new Set(
    Array.from({ length: 60 }, (_, i) => sim.wall(3 + (i % 10), 1 + Math.floor(i / 10), 0.9, 0.9)),
  );
  return {
    rules: [{ others: bricks, onHit: ({ other }) => other.remove() }],
    shot: (frame) => ({ from: sim.point(0, 1), velocity: sim.speed(7 + Math.sin(frame / 7), 8) }),
  };
}

/** The time of a step among 1,000 bricks, with a rule that names them all or only one. */
function stepTimes(engine) {
  const games = [1000, 1].map((named) => {
    const sim = engine.create({ gravity: [0, 0], sleep: false });
    const bricks = Array.from({ length: 1000 }, (_, i) => sim.wall(i, 9, 0.9, 0.9));
    sim.predictor.addRule({
      bodies: sim.ball(0, 0),
      others: new Set(bricks.slice(0, named)),
      onHit() {},
    });
    return { sim, times: [] };
  });
  for (let round = 0; round < 30; round++)
    for (const { sim, times } of games) times.push(timeOnce(() => sim.run(20)) / 20);
  return games.map(({ times }) => median(times));
}

export default [
  {
    name: "breakout, with a rule on 60 bricks",
    baseline: (engine) => baselineOf(engine, breakout),
    run(engine, baseline) {
      reportFrames(this.name, timeFrames(engine, breakout, FRAMES, preview), baseline);
    },
  },
  {
    name: "game's step, with a rule on a Set of 1,000",
    run(engine) {
      const [many, one] = stepTimes(engine);
      note(this.name, `${shown(many).padStart(10)} against ${shown(one)} on a Set of one`);
    },
  },
];
