import { describe, expect, it } from "vitest";
import { loadRapiers } from "../support/engines.js";
import { agreement, expectExact, gap, record } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

const builds = await loadRapiers(Infinity);

describe.each(builds)("free flight on $name", (engine) => {
  it("equals the engine under any sub-steps, length unit, locks, forces and caps", () => {
    for (let seed = 0; seed < 40 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ hz: random.pick([30, 60, 62.5, 144]) });
      const body = sim.ball(1, 2, { compound: random.chance(0.5), damping: random.pick([0, 2]) });
      sim.world.numSolverIterations = random.whole(1, 9);
      sim.world.lengthUnit = random.pick([0.1, 1, 50]);
      if (engine.exact) body.setAdditionalSolverIterations(random.whole(0, 3));
      body.setEnabledTranslations(random.chance(0.8), random.chance(0.8), true);
      body.lockRotations(random.chance(0.2), true);
      body.addForceAtPoint({ x: random.between(-9, 9), y: 1 }, { x: 1, y: 2.1 }, true);
      const predictor = sim.createPredictor();
      sim.run(random.whole(0, 9));
      const launch = {
        velocity: [random.between(-600, 600), 5],
        angularVelocity: random.between(-90, 90),
      };
      const path = predictor.predict(body, { ...launch, collide: false });
      predictor.launch(body, launch);
      expect([agreement(sim, path), path.exactSteps], `seed ${seed}`).toEqual([
        path.steps,
        path.steps,
      ]);
    }
  });

  it("draws a dotted path among planets whose pull the game computes", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const planets = [sim.peg(0, 0, { radius: 2 }), sim.peg(12, 3, { radius: 1.5 })];
    const ship = sim.ball(-6, 0);
    const pull = (at) => {
      const force = { x: 0, y: 0 };
      for (const centre of planets.map((planet) => planet.translation())) {
        const share = 40 / gap(at, centre) ** 3;
        force.x += (centre.x - at.x) * share;
        force.y += (centre.y - at.y) * share;
      }
      return force;
    };
    const forceEachStep = ({ position }) => pull(position);
    const gameStep = () => sim.applyForce(ship, pull(ship.translation()));
    // The last step's pull is still on the ship whenever the game predicts.
    record(sim, ship, 5, gameStep);
    const orbit = expectExact(
      sim,
      ship,
      { velocity: [0, 4.6], forceEachStep, steps: 300 },
      "",
      gameStep,
    );
    const dots = orbit.points({ spacing: 0.5 });
    expect([orbit.hits.length, dots.length > 30]).toEqual([0, true]);
    expect(Math.max(...dots.map(({ x }) => x))).toBeGreaterThan(3);
    const crash = expectExact(
      sim,
      ship,
      { from: [-6, 0], velocity: [1, 1], forceEachStep },
      "",
      gameStep,
    );
    expect([crash.hits[0].body === planets[0], crash.exactSteps]).toEqual([true, 180]);
  });
});
