// The speed of a game's own steps. It runs in Node and in a page, so it imports nothing of either.
import { ballPit, leaningTower, pegField, rope } from "../test/support/busy-scenes.js";

const STRETCHES = 12;
const STRETCH = 15;
const ROUNDS = 12;

/** A little of everything that a step does. */
function level(sim) {
  sim.wall(0, -1, 80, 2);
  if (sim.join) rope(sim, -6, 18);
  leaningTower(sim, 31);
  ballPit(sim, 200, 60);
  return { shot: pegField(sim) };
}

/**
 * Milliseconds for the same 180 steps of a new world, after `prepare(sim, scene)`. Each stretch
 * counts at its quickest of several rounds, which leaves out warming up and other processes.
 */
export function stepTime(create, prepare, build = level) {
  const best = new Array(STRETCHES).fill(Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    const sim = create();
    const scene = build(sim);
    const ball = sim.ball(0, 50, { added: false });
    prepare?.(sim, { ...scene, ball });
    for (let i = 0; i < STRETCHES; i++) {
      const start = performance.now();
      for (let step = 0; step < STRETCH; step++) sim.stepEngine();
      best[i] = Math.min(best[i], performance.now() - start);
    }
  }
  return best.reduce((sum, each) => sum + each);
}

/** Steps with no handle, once the code is as warm as it will get. */
export function plainStepTime(create) {
  stepTime(create);
  return stepTime(create);
}

/** Steps after previews that have met fixed, moving and jointed bodies. */
export function stepTimeAfterPredicting(create) {
  return stepTime(create, (sim, { ball, shot }) => {
    sim.predictor.predict(ball, { ...shot(0), steps: 60 });
    sim.predictor.predict(ball, { from: sim.point(-3, 19), velocity: sim.speed(0, -9), steps: 20 });
  });
}
