// The ways in which `aim` fails. Each is timed in a small level, still and then with 100 far movers.
import { ballPit } from "../test/support/busy-scenes.js";
import { timeFrames } from "./frames.js";
import { median } from "./measure.js";
import { note, shown } from "./report.js";

const FRAMES = 30;

/** An aim that fails has to fit in a frame, in microseconds. */
const FRAME = 16_000;

/** A floor, a wall, a tank behind it, a ledge, crates, a shut box and a tall wall with a roof. */
function level(sim, movers) {
  sim.wall(0, -1, 120, 2);
  sim.wall(6, 2.5, 1, 5);
  const tank = sim.wall(9, 0.4, 1.6, 0.8);
  sim.wall(-5, 2, 3, 0.5);
  for (const x of [18, 22]) sim.wall(x, 2, 0.5, 4);
  sim.wall(20, 4, 4.5, 0.5);
  sim.wall(-20, 15, 1, 30);
  sim.wall(-20, 30, 30, 1);
  for (let i = 0; i < 3; i++) sim.crate(-2.5, 0.4 + 0.8 * i);
  sim.run(120);
  if (movers) ballPit(sim, 200, movers);
  return { tank };
}

/** Each gives a target and options, for an `x` that is new in each frame. */
const failures = {
  "out of range": ({ sim }, x) => [sim.point(40 + x, 1), { maxSpeed: 15 * sim.speedUnit }],
  "both arcs blocked": ({ sim }, x) => [sim.point(8 + x / 2, 1.5), { speed: 10 * sim.speedUnit }],
  "too weak for the wall": ({ sim }, x) => [
    sim.point(8 + x / 2, 1.5),
    { maxSpeed: 11 * sim.speedUnit },
  ],
  "a body behind the wall": ({ sim, tank }, x) => [
    tank,
    { from: sim.point(x / 2, 1), maxSpeed: 10.5 * sim.speedUnit },
  ],
  "behind crates": ({ sim }, x) => [sim.point(-3.6, 0.8 + x / 4), { maxElevation: 0.8 }],
  "in a box": ({ sim }, x) => [sim.point(20 + x, 2), {}],
  "in a box, with bounces": ({ sim }, x) => [sim.point(20 + x, 2), { bounces: 2 }],
  "under a roof": ({ sim }, x) => [sim.point(-25 + x, 2), {}],
  "no bank shot": ({ sim }, x) => [
    sim.point(12 + x, 7),
    { minBounces: 1, maxSpeed: 11 * sim.speedUnit },
  ],
  "no bank shot with an apex": ({ sim }, x) => [
    sim.point(12 + x, 1),
    { minBounces: 1, apex: 3 * sim.unit },
  ],
};

export default Object.entries(failures).map(([label, ask]) => {
  const name = `failing aim, ${label}`;
  function call(game, frame) {
    const [target, options] = ask(game, Math.sin(frame));
    const from = game.sim.point(0, 1);
    if (game.predictor.aim(game.ball, target, { from, ...options }).ok)
      throw new Error("It got there.");
  }
  function run(engine) {
    const [still, busy] = [0, 100].map((movers) =>
      median(timeFrames(engine, (sim) => level(sim, movers), FRAMES, call)),
    );
    const text = `${shown(still).padStart(10)} still,${shown(busy).padStart(10)} busy`;
    note(name, `${text} (under ${shown(FRAME)})`, Math.max(still, busy) < FRAME);
  }
  return { name, run };
});
