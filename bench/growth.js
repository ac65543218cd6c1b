// How a cost grows with the size of what is asked for.
import { baselineOf, preview, timeFrames, timeGames } from "./frames.js";
import { mean, median, time, timeOnce } from "./measure.js";
import { reportAtMost, reportFrames } from "./report.js";

/** How far past proportion a cost may grow. Caches add a little. */
const SLACK = 1.5;

/** A ball that rolls past a sensor in every metre. */
function sensorRun(sim) {
  sim.wall(150, -1, 320, 2, { friction: 0 });
  for (let x = 1; x < 300; x++) sim.peg(x, 0.5, { sensor: true });
  const shot = (frame) => ({
    from: sim.point(0, 0.35),
    velocity: sim.speed(15 + Math.sin(frame / 17), 0),
  });
  return { shot };
}

function pathLength(engine) {
  const [short, long] = [200, 800].map((steps) =>
    median(timeFrames(engine, sensorRun, 40, (game, frame) => preview(game, frame, { steps }))),
  );
  reportAtMost("path length, 4 times the steps past sensors", long / short, 4 * SLACK);
}

/** 50 bullets in the air, over a floor with a few walls on it. */
function bulletHell(sim) {
  sim.floor();
  for (const x of [-20, 0, 20]) sim.wall(x, 2, 1, 4);
  const bullets = Array.from({ length: 50 }, (_, i) => {
    const bullet = sim.ball(1.5 * i - 37, 8 + (i % 5), { restitution: 0.9 });
    sim.setVelocity(bullet, sim.speed(5 * Math.sin(2.4 * i), 4 * Math.cos(1.7 * i)));
    return bullet;
  });
  return { bullets, shot: () => ({ from: sim.point(90, 1), velocity: sim.speed(0, 0) }) };
}

function manyBodies(engine, baseline) {
  const frames = 40;
  const each = timeGames(engine, bulletHell, frames, ({ predictor, bullets }) =>
    bullets.map((bullet) => predictor.predict(bullet)),
  );
  const together = timeGames(engine, bulletHell, frames, ({ predictor, bullets }) =>
    predictor.predict(bullets[0], { also: bullets.slice(1) }),
  );
  reportFrames("50 bullets, one predict with also", together, baseline);
  reportFrames("50 bullets, one predict each", each, baseline);
  reportAtMost("  each over also", mean(each) / mean(together), 3);
}

/** `follow`, from a route of 10,000 points to one of 100,000. */
async function routes(engine) {
  const sim = engine.create();
  const body = sim.add({ size: [1, 1], x: 0, y: 0, type: "kinematic" });
  const costs = [];
  for (const length of [10_000, 100_000]) {
    const route = Array.from({ length }, (_, i) =>
      sim.point((9 * i) / length, Math.sin((9 * i) / length)),
    );
    const follow = () => sim.predictor.follow(body, route, { duration: 20, loop: true });
    const setUp = median(Array.from({ length: 15 }, () => timeOnce(follow)));
    costs.push([setUp, await time(() => sim.stepEngine())]);
  }
  const [setUp, step] = [0, 1].map((i) => costs[1][i] / costs[0][i]);
  reportAtMost("follow, 10 times the points: set-up", setUp, 20);
  reportAtMost("follow, 10 times the points: a step", step, SLACK);
}

export default [
  { name: "path length", run: pathLength },
  { name: "50 bullets", baseline: (engine) => baselineOf(engine, bulletHell, 40), run: manyBodies },
  { name: "follow", run: routes },
];
