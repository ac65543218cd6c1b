// Rapier against what its users do without truearc: restore a snapshot and step it.
import { createPredictor } from "@truearc/rapier";
import { ballPit, drag, launchOf, pegField } from "../test/support/busy-scenes.js";
import { loadWithMemory } from "../test/support/rapier-memory.js";
import { RapierSim } from "../test/support/rapier-sim.js";
import { tower } from "../test/support/scenes.js";
import { baselineOf, play, preview, STEPS, setUp, timeFrames, timeGames } from "./frames.js";
import { median, time, timeOnce } from "./measure.js";
import { note, report, reportFrames } from "./report.js";

const FRAMES = 200;
const PREDICTIONS = 10_000;

/** 700 fixed bodies and, far from the shot, 300 that stay awake. */
function crowded(addMovers) {
  return (sim) => {
    sim.wall(0, -1, 80, 2);
    const shot = pegField(sim);
    addMovers(sim);
    for (let i = sim.bodies().length; i < 1000; i++)
      sim.peg(-40 - 1.5 * (i >> 3), 2 + 1.5 * (i % 8));
    sim.run(60);
    return { shot };
  };
}

const stacks = crowded((sim) => {
  sim.wall(300, -1, 220, 2);
  sim.canSleep = false;
  for (let i = 0; i < 60; i++) tower(sim, 200 + 3 * i, 1, 5);
  sim.canSleep = true;
});

const balls = crowded((sim) => ballPit(sim, 200, 300));

function snapshotAndStep(engine, build) {
  const sim = engine.create();
  const { shot } = build(sim);
  const { handle } = sim.ball(0, 50, { added: false });
  const times = Array.from({ length: 7 }, (_, frame) =>
    timeOnce(() => {
      const copy = engine.module.World.restoreSnapshot(sim.world.takeSnapshot());
      const ball = copy.getRigidBody(handle);
      ball.setEnabled(true);
      ball.setTranslation(shot(frame).from, true);
      ball.setLinvel(shot(frame).velocity, true);
      const points = Array.from({ length: STEPS }, () => copy.step() ?? ball.translation());
      copy.free();
      return points;
    }),
  );
  return median(times.slice(2));
}

function busyRow(name, build) {
  return {
    name,
    baseline: (engine) => snapshotAndStep(engine, build),
    run(engine, baseline) {
      const times = timeFrames(engine, build, FRAMES, preview);
      report(`${name}, first call`, times[0], baseline);
      reportFrames(name, times.slice(1), baseline, { target: 20 });
    },
  };
}

function flightRow(name, spin) {
  const lone = (engine) => {
    const sim = engine.create();
    const body = sim.ball(0, 0, { damping: 0.1, angle: spin });
    return { sim, body, velocity: sim.speed(8, 14) };
  };
  return {
    name,
    baseline(engine) {
      const { sim, body, velocity } = lone(engine);
      return time(() => {
        sim.move(body, { x: 0, y: 0 });
        body.setLinvel(velocity, true);
        body.setAngvel(spin, true);
        for (let step = 0; step < STEPS; step++) sim.world.step();
      });
    },
    async run(engine, baseline) {
      const { sim, body, velocity } = lone(engine);
      const into = sim.predictor.predict(body);
      sim.step();
      const options = { velocity, angularVelocity: spin, steps: STEPS, collide: false, into };
      report(name, await time(() => sim.predictor.predict(body, options)), baseline, 30);
    },
  };
}

/** A lone ball, whose flight between bounces needs none of the engine's steps. */
function room(sim) {
  sim.floor();
  for (const x of [-12, 12]) sim.wall(x, 15, 2, 30);
  return { shot: (frame) => launchOf(sim, [0, 2], [14 + drag(frame), 12]) };
}

const ROOM = "a ball that bounces round a room";

const roomRow = {
  name: ROOM,
  baseline: (engine) => baselineOf(engine, room, FRAMES),
  run: (engine, baseline) => reportFrames(ROOM, timeGames(engine, room, FRAMES, preview), baseline),
};

/** No collection runs between the frames, so only what truearc frees itself is given back. */
async function memory() {
  const { rapier, bytes } = await loadWithMemory();
  const engine = { create: () => new RapierSim(rapier, createPredictor, {}) };
  const game = setUp(engine, (sim) => {
    sim.wall(0, -1, 80, 2);
    ballPit(sim, 200, 10);
    return { shot: pegField(sim) };
  });
  const call = (_, frame) => preview(game, frame, { steps: 30 });
  // The allocator takes memory in pieces of about a megabyte, and needs some thousand frames to find its level.
  play(game, PREDICTIONS / 2, call);
  const before = bytes();
  play(game, PREDICTIONS, call);
  const grown = bytes() - before;
  note(
    "WASM bytes gained in 10,000 predictions",
    `${String(grown).padStart(10)} of ${before}`,
    !grown,
  );
}

export default [
  flightRow("free flight", 0),
  flightRow("free flight, turned and spinning", 3),
  roomRow,
  busyRow("1,000 bodies, 300 stacked and awake", stacks),
  busyRow("1,000 bodies, 300 bouncing", balls),
  { name: "WASM memory", run: memory },
];
