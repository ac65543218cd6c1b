import { crowd, tower } from "../test/support/scenes.js";
import { note, report, reportBaseline, time, timeSteps } from "./measure.js";

function build(engine, bodies, extras) {
  const sim = engine.create();
  extras?.(sim);
  crowd(sim, bodies);
  const ball = sim.ball(0.2, 24, { added: false });
  // Long enough for planck, whose default it is, to put the crates to sleep.
  sim.run(40);
  const shot = {
    from: sim.point(0.2, 24),
    velocity: sim.speed(3, -4),
    angle: 0,
    angularVelocity: 0,
    steps: 180,
  };
  return { sim, ball, shot };
}

function timePredict({ sim, ball }, launch, leastHits) {
  const options = { ...launch, into: sim.predictor.predict(ball, launch) };
  if (options.into.hits.length < leastHits)
    throw new Error("The shot does not hit what it should.");
  return time(() => sim.predictor.predict(ball, options), 2);
}

/** Bounces and aiming among 700 pegs and 300 resting crates, against stepping that whole world. */
export async function crowded(engine) {
  const scene = build(engine, 1000, (sim) => sim.wall(60, 4, 1, 8));
  const { sim, ball, shot } = scene;
  const start = performance.now();
  sim.predictor.predict(ball, shot);
  const cold = 1000 * (performance.now() - start);
  const bouncing = await timePredict(scene, shot, 3);
  const clear = await timePredict(scene, { ...shot, velocity: sim.speed(3, 16) }, 0);
  const aim = () => sim.predictor.aim(ball, sim.point(66, 1), { from: sim.point(52, 1) });
  if (!aim().ok) throw new Error("No shot over the wall.");
  const overWall = await time(aim, 2);

  const baseline = await timeSteps(sim, ball, shot, 2);
  reportBaseline("180 steps of 1,000 bodies", baseline);
  report("predict, a bouncing shot", bouncing, baseline, 30);
  report("  a handle's first call", cold, baseline);
  report("predict, a shot that hits nothing", clear, baseline);
  report("aim over a wall", overWall, baseline, 10);

  const towered = build(engine, 1000, (each) => tower(each, 60, 10, 3));
  const strike = { ...shot, from: sim.point(50, 2), velocity: sim.speed(16, 3) };
  const intoTower = await timePredict(towered, strike, 1);
  report("predict, a shot into a 30-crate tower", intoTower, baseline);
  report(
    "  the bouncing shot, with that tower far off",
    await timePredict(towered, shot, 3),
    baseline,
  );

  const large = await timePredict(build(engine, 10_000), shot, 3);
  reportBaseline("predict, the bouncing shot, 10,000 bodies", large);
  note(
    "  times the cost with 1,000",
    (large / bouncing).toFixed(1).padStart(10),
    large <= 10 * bouncing,
  );
}
