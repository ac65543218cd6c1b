// Free flight and aiming, against a world that holds one body. The calls are too short to time singly.
import { time } from "./measure.js";
import { note, report, reportTime } from "./report.js";

function setUp(engine) {
  const sim = engine.create();
  return { sim, body: sim.ball(0, 0, { damping: 0.1 }), velocity: sim.speed(8, 14) };
}

function baseline(engine) {
  const { sim, body, velocity } = setUp(engine);
  return time(() => {
    sim.move(body, { x: 0, y: 0 });
    sim.setVelocity(body, velocity);
    for (let step = 0; step < 180; step++) sim.stepEngine();
  });
}

async function predict(engine, steps) {
  const { sim, body, velocity } = setUp(engine);
  const { predictor } = sim;
  const into = predictor.predict(body, { collide: false });
  const options = { velocity, steps: 180, collide: false, into };
  const call = () => predictor.predict(body, options);
  report("open air, predict with into", await time(call), steps, 30);

  globalThis.gc();
  const before = process.memoryUsage().arrayBuffers;
  const buffers = new Set();
  for (let i = 0; i < 10_000; i++) buffers.add(call().xy.buffer);
  const grown = Math.max(0, process.memoryUsage().arrayBuffers - before);
  note(
    "  buffer bytes allocated in 10,000 calls",
    String(grown).padStart(10),
    grown === 0 && buffers.size === 1,
  );
}

async function flight(engine) {
  const { sim, body, velocity } = setUp(engine);
  const endless = sim.predictor.flight(body, { velocity });
  const first = await time(() => endless.at(1));
  reportTime("open air, flight.at(1)", first);
  report("open air, flight.at(1e6)", await time(() => endless.at(1e6)), first, 0.5);
}

async function aim(engine, steps) {
  const { sim, body } = setUp(engine);
  const { predictor } = sim;
  const target = sim.point(15, 2);
  const constraints = {
    "least speed": {},
    steps: { steps: 180 },
    "speed, low arc": { speed: 18 * sim.speedUnit, arc: "low" },
    "speed, high arc": { speed: 18 * sim.speedUnit, arc: "high" },
    elevation: { elevation: 1 },
    arrival: { arrival: 1 },
    apex: { apex: 8 * sim.unit },
    'apex: "target"': { apex: "target" },
  };
  for (const [name, constraint] of Object.entries(constraints)) {
    const given = { ...constraint, collide: false };
    const call = () => predictor.aim(body, target, given);
    if (!call().ok) throw new Error(`No shot for ${name}.`);
    report(`open air, aim, ${name}`, await time(call), steps, 10);
  }
}

export default [
  { name: "open air, predict", baseline, run: predict },
  { name: "open air, flight", run: flight },
  { name: "open air, aim", baseline, run: aim },
];
