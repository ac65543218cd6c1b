// What `hint`, `spread` and `delay` cost, each beside the plain call in the same level.
import { timeFrames } from "./frames.js";
import { mean } from "./measure.js";
import { note, shown } from "./report.js";

const FRAMES = 30;

function level(sim) {
  sim.floor();
  sim.wall(6, 2.5, 1, 5);
  sim.wall(16, 6, 1, 12);
  return { tank: sim.wall(12, 0.5, 1.6, 1) };
}

const muzzle = (sim, frame) => sim.point(Math.sin(frame / 20) / 4, 1);

const aiming = (target, usual) => (game, frame, more) =>
  game.predictor.aim(game.ball, target ? game.sim.point(...target) : game.tank, {
    from: muzzle(game.sim, frame),
    maxSpeed: 20 * game.sim.speedUnit,
    ...usual,
    ...more,
  });

const searching = ({ sim, predictor, ball, tank }, frame, more) =>
  predictor.search(ball, {
    dimensions: 2,
    vary: (t, u) => ({ from: muzzle(sim, frame), velocity: sim.speed(14 * t, 18 * u) }),
    maxHits: 1,
    accept: (path) => path.hits[0]?.body === tank,
    ...more,
  });

const CALLS = {
  "aim over a wall": aiming(),
  "aim off a wall": aiming([13, 3], { minBounces: 1 }),
  search: searching,
};

/** Each option, and the most that it may cost as a multiple of the plain call. */
const OPTIONS = {
  hint: [(game) => ({ hint: game.answer }), 1],
  spread: [() => ({ spread: { angle: 0.04, speed: 0.04 } }), 12],
  delay: [() => ({ delay: 30 }), Infinity],
};

function timeOf(engine, call, optionsFor) {
  const times = timeFrames(engine, level, FRAMES, (game, frame) => {
    game.answer = call(game, frame, optionsFor?.(game));
    if (!game.answer.ok) throw new Error(game.answer.message);
  });
  return mean(times.slice(1));
}

export default Object.entries(CALLS).map(([name, call]) => ({
  name,
  run(engine) {
    const plain = timeOf(engine, call);
    note(name, shown(plain).padStart(10));
    for (const [option, [optionsFor, most]] of Object.entries(OPTIONS)) {
      const time = timeOf(engine, call, optionsFor);
      const ratio = time / plain;
      note(
        `  with ${option}`,
        `${shown(time).padStart(10)}  ${ratio.toFixed(2)} times the plain call`,
        ratio <= most,
      );
    }
  },
}));
