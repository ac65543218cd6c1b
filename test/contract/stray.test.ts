// A recording that is off in its last bits says little about where a lively body goes.
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { agreement } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

/** Balls that lose nothing, in a tray high over a raft. `asked` counts the steps that the first is simulated for. */
function tray(engine, seed, lid) {
  const random = seeded(seed);
  const sim = engine.create({ sleep: false });
  const rim = random.between(2, 3);
  sim.floor();
  sim.wall(0, 10, 2.8, 0.4);
  for (const x of [-1.3, 1.3]) sim.wall(x, 10 + rim / 2, 0.2, rim);
  if (lid) sim.wall(0, 10 + rim, 2.8, 0.4);
  const balls = Array.from({ length: 8 }, (_, i) => {
    const more = { radius: 0.25, restitution: 1, friction: 0 };
    const ball = sim.ball(0.52 * ((i % 4) - 1.5), 10.6 + 0.52 * (i >> 2), more);
    sim.setVelocity(ball, sim.speed(random.between(-4, 4), random.between(-4, 2)));
    return ball;
  });
  const raft = sim.add({ size: [18, 0.6], x: -20, y: 0.3 });
  sim.step();
  return {
    sim,
    balls,
    raft,
    launch: { from: sim.point(0, 2), velocity: sim.speed(0, 4), steps: 300 },
  };
}

describe.each(engines)("lively balls in a tray on $name", (engine) => {
  it("leave no wrong step in the path of a raft below", () => {
    for (let seed = 0; seed < 3 * SCALE; seed++) {
      const { sim, raft, launch } = tray(engine, seed, false);
      // A search always uses recordings.
      const { path } = sim.predictor.search(raft, {
        vary: () => launch,
        accept: () => true,
        steps: 300,
      });
      sim.predictor.launch(raft, launch);
      expect(agreement(sim, path)).toBeGreaterThanOrEqual(path.exactSteps);
    }
  });

  it.skipIf(engine.family !== "planck")("are simulated with it unless the tray has a lid", () => {
    const calls = [false, true].map((lid) => {
      const { sim, balls, raft, launch } = tray(engine, 1, lid);
      let asked = 0;
      sim.predictor.addRule({ bodies: [balls[0]], beforeStep: () => asked++ });
      sim.predictor.search(raft, { vary: () => launch, accept: () => false, tries: 6, steps: 300 });
      return asked;
    });
    expect([calls[0] > 1800, calls[1] < 900]).toEqual([true, true]);
  });
});
