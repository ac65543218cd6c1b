// The speed of a game's own steps. It runs in Node and in a page, so it imports nothing of either.
import { ballPit, busyScenes, leaningTower, pegField, rope } from "../test/support/busy-scenes.js";

const STRETCHES = 30;
const STRETCH = 6;

/** A little of everything that a step does. */
function level(sim) {
  sim.wall(0, -1, 80, 2);
  if (sim.join) rope(sim, -6, 18);
  leaningTower(sim, 31);
  ballPit(sim, 200, 60);
  return { shot: pegField(sim) };
}

const ruled = busyScenes["pegs, 100 far balls, wind, blocks"];

/** The games that are compared: a scene, and what is done in it before it runs. */
const GAMES = {
  plain: [level],
  idle: [level, (sim) => sim.predictor],
  // Previews that meet fixed, moving and jointed bodies.
  predicted: [
    level,
    (sim, { shot }, ball) => {
      const ontoRope = { from: sim.point(-3, 19), velocity: sim.speed(0, -9), steps: 20 };
      for (const launch of [{ ...shot(0), steps: 60 }, ontoRope])
        sim.predictor.predict(ball, launch);
    },
  ],
  listeners: [ruled, (_, { listen }) => listen()],
  rules: [ruled, (sim, { rules }) => rules.map((rule) => sim.predictor.addRule(rule))],
};

/** Plays one of those games in a new world, and gives the milliseconds of each stretch of its steps. */
export function playRound(create, game) {
  const [build, prepare] = GAMES[game];
  const sim = create();
  const scene = build(sim);
  const ball = sim.ball(0, 50, { added: false });
  prepare?.(sim, scene, ball);
  return Array.from({ length: STRETCHES }, () => {
    const start = performance.now();
    for (let step = 0; step < STRETCH; step++) sim.stepEngine();
    return performance.now() - start;
  });
}
