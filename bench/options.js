// Each option of `aim` and of a path, once in each frame of a small level, still and with 100 far movers.
import { ballPit } from "../test/support/busy-scenes.js";
import { timeFrames } from "./frames.js";
import { mean, percentile } from "./measure.js";
import { note, shown } from "./report.js";

const FRAMES = 30;

/** In microseconds. An `aim` that fails should not cost a game a frame. */
const ONE_FRAME = 16_000;

/** A wall, a ledge, a shut room and some crates. */
function still(sim) {
  sim.wall(0, -1, 80, 2);
  sim.wall(6, 2, 1, 4);
  const ledge = sim.wall(-5, 2.5, 2, 0.8);
  for (const x of [20, 24]) sim.wall(x, 2, 1, 4);
  sim.wall(22, 4.5, 5, 1);
  for (const x of [14, 16, -12]) sim.crate(x, 0.4);
  sim.run(60);
  return { ledge, hero: sim.crate(0, 50, { added: false, friction: 0.8 }) };
}

function busy(sim) {
  ballPit(sim, 200, 100);
  return still(sim);
}

const sway = (frame) => Math.sin(frame / 7) / 2;

/** `expected` is "ok", or the pattern of the reasons that are right. */
const aiming = (expected, target, optionsFor) => (game, frame) => {
  const { sim, predictor, ball } = game;
  const options = { from: sim.point(sway(frame), 0.5), ...optionsFor?.(sim) };
  const shot = predictor.aim(
    options.land ? game.hero : ball,
    game[target] ?? sim.point(...target),
    options,
  );
  if (!(shot.reason ?? "ok").match(expected)) throw new Error(shot.message ?? "It got there.");
};

const predicting = (optionsFor, ask) => (game, frame) => {
  const { sim, predictor, ball } = game;
  const launch = { from: sim.point(0, 0.5), velocity: sim.speed(5 + sway(frame), 8) };
  game.path = predictor.predict(ball, { ...launch, ...optionsFor?.(sim), into: game.path });
  return ask?.(game.path, sim);
};

const OVER_THE_WALL = [10, 1];
const IN_THE_ROOM = [22, 1.5];

const CALLS = {
  "aim over a wall": aiming("ok", OVER_THE_WALL),
  "aim, barrel": aiming("ok", OVER_THE_WALL, (sim) => ({ barrel: 1.5 * sim.unit })),
  "aim, minSpeed": aiming("ok", OVER_THE_WALL, (sim) => ({ minSpeed: 16 * sim.speedUnit })),
  "aim, maxVelocity": aiming("ok", OVER_THE_WALL, (sim) => ({ maxVelocity: sim.speed(4, 16) })),
  "aim, land": aiming("ok", "ledge", () => ({ land: true })),
  "failing aim, out of range": aiming("out-of-range", [30, 9], (sim) => ({
    maxSpeed: 10 * sim.speedUnit,
  })),
  "failing aim, into a shut room": aiming("blocked|not-found", IN_THE_ROOM),
  "failing aim, with a bounce": aiming("blocked|not-found", IN_THE_ROOM, () => ({ bounces: 1 })),
  predict: predicting(),
  "predict, until": predicting((sim) => ({ until: ({ position }) => position.x < -9 * sim.unit })),
  "predict, solidAt": predicting((sim) => ({ solidAt: ({ x }) => x < -9 * sim.unit })),
  "predict, crossings and closestTo": predicting(undefined, (path, sim) => [
    path.crossings({ y: sim.unit }),
    path.closestTo(sim.point(2, 2)),
  ]),
  "predict, toJSON": predicting(undefined, (path) => path.toJSON()),
};

/** A predictor's first call records the far movers whatever the option, so the other parts report it. */
export default Object.entries(CALLS).map(([name, call]) => ({
  name,
  run(engine) {
    if (name.endsWith("land") && engine.friction === false)
      return note(name, "   nothing stops a body that slides on this engine");
    const worlds = Object.entries({ still, busy }).map(([world, build]) => {
      const times = timeFrames(engine, build, FRAMES, call).slice(1);
      return { world, usual: mean(times), slow: percentile(times, 0.99) };
    });
    const text = ({ world, usual, slow }) =>
      `${shown(usual).padStart(10)}  p99${shown(slow).padStart(10)} ${world}`;
    const met = !name.startsWith("failing") || worlds.every(({ usual }) => usual < ONE_FRAME);
    note(name, worlds.map(text).join(""), met);
  },
}));
