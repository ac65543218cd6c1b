import { note, time } from "./measure.js";

/** Ten times the points may cost this many times as much to set up, and to step. Caches add a little. */
const SET_UP_GROWTH = 20;
const STEP_GROWTH = 1.5;

/** How the cost of `follow` grows from a route of 10,000 points to one of 100,000. */
export async function routes(engine) {
  const sim = engine.create();
  const body = sim.add({ size: [1, 1], x: 0, y: 0, type: "kinematic" });
  const costs = [];
  for (const length of [10_000, 100_000]) {
    const route = Array.from({ length }, (_, i) =>
      sim.point((9 * i) / length, Math.sin((9 * i) / length)),
    );
    const setUp = await time(() => sim.predictor.follow(body, route, { duration: 20, loop: true }));
    costs.push([setUp, await time(() => sim.stepEngine())]);
  }
  const [setUp, step] = [0, 1].map((i) => costs[1][i] / costs[0][i]);
  note("follow, 10 times the points: set-up", setUp.toFixed(1).padStart(10), setUp < SET_UP_GROWTH);
  note("follow, 10 times the points: a step", step.toFixed(1).padStart(10), step < STEP_GROWTH);
}
