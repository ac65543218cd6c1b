// Bounces and aiming among 700 pegs and 300 resting crates, against stepping that whole world.
import { crowd, tower } from "../test/support/scenes.js";
import { baselineOf, play, preview, setUp, timeFrames, timeGames } from "./frames.js";
import { median } from "./measure.js";
import { report, reportAtMost, reportFrames } from "./report.js";

const FRAMES = 60;

function scene(bodies, extras) {
  return (sim) => {
    sim.wall(60, 4, 1, 8);
    crowd(sim, bodies);
    extras?.(sim);
    // Long enough for an engine whose default it is to put the crates to sleep.
    sim.run(40);
    const shot = (frame) => ({
      from: sim.point(0.2, 24),
      velocity: sim.speed(3 + Math.sin(frame / 17), -4),
      steps: 180,
    });
    return { shot };
  };
}

const [plain, towered] = [scene(1000), scene(1000, (sim) => tower(sim, 70, 10, 3))];

const baselines = new Map();
function baseline(engine) {
  if (!baselines.has(engine)) baselines.set(engine, baselineOf(engine, plain, 0));
  return baselines.get(engine);
}

function row(name, build, call, { frames = FRAMES, target, first } = {}) {
  return {
    name,
    baseline,
    run(engine, steps) {
      const times = timeGames(engine, build, frames, call);
      if (first) report("1,000 bodies, a predictor's first call", times[0], steps);
      reportFrames(name, times.slice(1), steps, { target });
    },
  };
}

function aimOverWall({ sim, predictor, ball }, frame) {
  const target = sim.point(66 + Math.sin(frame / 17), 1);
  if (!predictor.aim(ball, target, { from: sim.point(52, 1) }).ok)
    throw new Error("No shot over the wall.");
}

const flying = (from, vx, vy) => (game, frame) =>
  preview(game, frame, {
    from: game.sim.point(...from),
    velocity: game.sim.speed(vx + Math.sin(frame / 17), vy),
  });

export default [
  row("1,000 bodies, a bouncing shot", plain, preview, { target: 30, first: true }),
  row("1,000 bodies, a shot that hits nothing", plain, flying([0.2, 24], 3, 16)),
  row("1,000 bodies, aim over a wall", plain, aimOverWall, { target: 10 }),
  row("1,000 bodies, a shot into a 30-crate tower", towered, flying([62, 2], 16, 3), {
    frames: 10,
  }),
  {
    name: "4 times the bodies",
    run(engine) {
      const small = median(timeFrames(engine, scene(500), 15, preview));
      const large = median(play(setUp(engine, scene(2000)), 15, preview));
      reportAtMost("2,000 bodies, times the cost with 500", large / small, 4);
    },
  },
];
