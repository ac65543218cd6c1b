import { describe, expect, it } from "vitest";
import { loadRapiers } from "../support/engines.js";
import { agreement, expectExact, gap } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";
import { fixedScenes } from "../support/scenes.js";

const builds = await loadRapiers(Infinity);

describe("Rapier 0.19", () => {
  const engine = builds.find(({ exact }) => !exact);

  it.each([3, 130])(
    "follows the contact that a disabled body has left behind, among %i far movers",
    (count) => {
      const sim = engine.create({ sleep: false });
      sim.wall(0, -1, 2000, 2);
      for (let i = 0; i < count; i++) sim.ball(300 + i, 2, { restitution: 1 });
      const [spent, next] = [-20, -21].map((x) => sim.ball(x, 3, { added: false }));
      sim.predictor.launch(spent, { from: [0, 1], velocity: [4, 0] });
      sim.run(100);
      spent.setEnabled(false);
      // With nothing in its place, the engine itself may trap.
      sim.ball(-40, 90);
      sim.run(4);
      const launch = { from: [-15, 3], velocity: [-3, 9], steps: 60 };
      const path = sim.predictor.predict(next, launch);
      sim.predictor.launch(next, launch);
      sim.run(60);
      expect([path.exactSteps, gap(sim.state(next), path.at(60).position)]).toEqual([0, 0]);
    },
  );

  it("is exact through single contacts, and says where simultaneous ones begin", () => {
    let [lowered, wrong] = [0, 0];
    for (let seed = 0; seed < 12 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create();
      fixedScenes["tiled floor and walls"](sim, random);
      const box = sim.crate(0, 12, { restitution: 0.5 });
      sim.run(20);
      const launch = { velocity: [random.between(-8, 8), -3] };
      const path = sim.predictor.predict(box, launch);
      sim.predictor.launch(box, launch);
      const agreed = agreement(sim, path);
      expect(agreed).toBeGreaterThanOrEqual(path.exactSteps);
      expect(path.exactSteps).toBeGreaterThanOrEqual(path.hits[0].step - 1);
      lowered += Number(path.exactSteps < path.steps);
      wrong += Number(agreed < path.steps);
    }
    expect([lowered > 0, wrong > 0]).toEqual([true, true]);

    const sim = engine.create();
    sim.floor();
    const path = expectExact(sim, sim.ball(0, 3), { velocity: [2, 0] });
    expect([path.hits.length > 2, path.exactSteps]).toEqual([true, 180]);
  });
});

describe("Rapier 0.20, whose sweeps keep a stale list of fixed colliders", () => {
  /** A fast ball has made the list, and a step with no fast body follows the change. */
  function changed(change) {
    const sim = builds[1].create();
    const [first, ball] = [sim.wall(0, -20, 9, 0.1), sim.ball(0, 0)];
    sim.wall(0, -30, 9, 1);
    sim.predictor.launch(ball, { velocity: [0, -40] });
    sim.step();
    sim.setVelocity(ball, { x: 0, y: 0 });
    change(sim, first);
    sim.step();
    return { sim, ball };
  }

  it("is exact after a launch, and claims no more than it knows without one", () => {
    const add = (sim) => sim.wall(0, -15, 9, 0.1);
    const launched = changed(add);
    expectExact(launched.sim, launched.ball, { velocity: [0, -1] });
    const { sim, ball } = changed(add);
    const path = sim.predictor.predict(ball);
    const agreed = agreement(sim, path);
    expect([agreed < 180, path.exactSteps > 80, path.exactSteps <= agreed]).toEqual([
      true,
      true,
      true,
    ]);
  });

  it("does not trap on a wall that a rule has removed", () => {
    const { sim, ball } = changed((each, wall) =>
      each.predictor.addRule({ bodies: [wall], beforeStep: (self) => self.remove() }),
    );
    expect(expectExact(sim, ball, {}).hits[0].point.y).toBeLessThan(-29);
  });
});
