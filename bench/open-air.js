import { note, report, reportBaseline, time } from "./measure.js";

/** Free flight and aiming, against a world that holds one body. */
export async function openAir(engine) {
  const [sim, plain] = [engine.create(), engine.create()];
  const [body, twin] = [sim, plain].map((each) => each.ball(0, 0, { damping: 0.1 }));
  const velocity = sim.speed(8, 14);
  // The baseline world has no handle, so it pays for no hooks.
  const baseline = await time(() => {
    plain.move(twin, { x: 0, y: 0 });
    plain.setVelocity(twin, velocity);
    for (let step = 0; step < 180; step++) plain.stepEngine();
  });
  reportBaseline("180 steps of a one-body world", baseline);

  const { predictor } = sim;
  const options = { velocity, steps: 180, collide: false, into: predictor.predict(body) };
  report(
    "predict, collide: false, into",
    await time(() => predictor.predict(body, options)),
    baseline,
    30,
  );

  globalThis.gc();
  const before = process.memoryUsage().arrayBuffers;
  const buffers = new Set();
  for (let i = 0; i < 10_000; i++) buffers.add(predictor.predict(body, options).xy.buffer);
  const grown = Math.max(0, process.memoryUsage().arrayBuffers - before);
  note(
    "  buffer bytes allocated in 10,000 calls",
    String(grown).padStart(10),
    grown === 0 && buffers.size === 1,
  );

  const flight = predictor.flight(body, { velocity });
  const first = await time(() => flight.at(1));
  reportBaseline("flight.at(1)", first);
  report("flight.at(1e6)", await time(() => flight.at(1e6)), first, 0.5);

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
    if (!predictor.aim(body, target, given).ok) throw new Error(`No shot for ${name}.`);
    report(`aim, ${name}`, await time(() => predictor.aim(body, target, given)), baseline, 10);
  }
}
