// Small levels, in which a shot meets much of what moves or the game steers most of it.
import { drag, launchOf } from "../test/support/busy-scenes.js";
import { baselineOf, preview, timeGames } from "./frames.js";
import { reportFrames } from "./report.js";

const FRAMES = 100;

const castle = (more) => (sim) => {
  for (let i = 0; i < 48; i++) sim.crate(20 + (i % 8) * 1.3, 0.4 + Math.floor(i / 8) * 0.8);
  sim.run(120);
  return { shot: (frame) => launchOf(sim, [0, 1], [12 + drag(frame), 9], more) };
};

function scatteredBalls(sim) {
  for (let i = 0; i < 40; i++) {
    const ball = sim.ball(2 * i - 40, 1 + ((7 * i) % 5), { restitution: 0.9 });
    sim.setVelocity(ball, sim.speed(2 * Math.sin(2.4 * i), 0));
  }
  return { shot: (frame) => launchOf(sim, [-10, 8], [6 + drag(frame), 2]) };
}

function walkers(sim) {
  const crates = Array.from({ length: 30 }, (_, i) => sim.crate(6 * i - 90, 0.4));
  return {
    play(frame) {
      for (const [i, crate] of crates.entries())
        sim.setVelocity(crate, sim.speed(2 * Math.sin(frame / 30 + i), 0));
    },
    shot: (frame) => launchOf(sim, [2, 2], [6 + drag(frame), 8], { maxHits: 1 }),
  };
}

export default Object.entries({
  "48 crates, to the first hit": castle({ maxHits: 1 }),
  "48 crates, knocked down": castle(),
  "a shot among 40 rolling balls": scatteredBalls,
  "a lob among 30 steered bodies": walkers,
}).map(([name, populate]) => {
  function build(sim) {
    sim.floor();
    return populate(sim);
  }
  return {
    name,
    baseline: (engine) => baselineOf(engine, build, FRAMES),
    run: (engine, baseline) =>
      reportFrames(name, timeGames(engine, build, FRAMES, preview), baseline),
  };
});
