import { describe, expect, it } from "vitest";
import { loadRapiers } from "../support/engines.js";
import { agreement, expectExact } from "../support/oracle.js";

const builds = await loadRapiers(Infinity);

describe.each(builds.filter(({ exact }) => exact))(
  "a body that the game puts to sleep on $name",
  (engine) => {
    it.each(["before", "after"])(
      "goes on falling in an island that is awake, with the predictor made %s",
      (when) => {
        const sim = engine.create();
        const [upper, lower] = [sim.crate(0, 9), sim.crate(0, 8.2)];
        const ball = sim.ball(-9, 3, { added: false });
        if (when === "before") sim.predictor.predict(upper);
        sim.run(3);
        upper.sleep();
        lower.setGravityScale(0, true);
        sim.run(2);
        const path = expectExact(sim, ball, { velocity: [0, 0], also: [upper], steps: 12 });
        expect([upper.isSleeping(), path.others[0].at(12).velocity.y < -2]).toEqual([true, true]);
      },
    );

    it("is foreseen where it has fallen to, by a shot and by itself", () => {
      const sim = engine.create();
      const [crate, anchor] = [sim.crate(0, 9), sim.crate(0, 30)];
      const ball = sim.ball(-9, 9, { added: false });
      sim.join(crate, anchor, true);
      sim.predictor.predict(crate);
      sim.run(2);
      crate.sleep();
      sim.step();
      const own = sim.predictor.predict(crate, { steps: 50 });
      const path = sim.predictor.predict(ball, { velocity: [10, 0], maxHits: 1 });
      expect([path.hits[0]?.body === crate, own.at(50).position.y < 6]).toEqual([true, true]);
      sim.predictor.launch(ball, { velocity: [10, 0] });
      expect(agreement(sim, path)).toBe(path.steps);
    });

    /** Two joined crates, of which one has been put to sleep and then woken by landing. */
    function landed() {
      const sim = engine.create();
      sim.floor();
      const [lower, upper] = [sim.crate(0, 1), sim.crate(2, 9)];
      sim.join(lower, upper, true);
      sim.predictor.predict(lower);
      sim.run(2);
      lower.sleep();
      const before = sim.predictor.predict(upper, { steps: 60 });
      let steps = 0;
      for (; lower.isSleeping(); steps++) sim.step();
      return { sim, upper, before, steps };
    }

    it("ends exactSteps where a contact wakes it with its joints off", () => {
      const { sim, upper, before, steps } = landed();
      const path = sim.predictor.predict(upper, { steps: 30 });
      expect([before.exactSteps, path.exactSteps]).toEqual([steps - 1, 0]);
      expect(agreement(sim, path)).toBeLessThan(30);
    });

    it("is exact again with a launch, and after it", () => {
      const { sim, upper } = landed();
      expectExact(sim, upper, { velocity: [1, 0], steps: 20 });
      expectExact(sim, upper, { steps: 20 });
    });

    it("casts no doubt once its whole island sleeps", () => {
      const sim = engine.create();
      sim.floor();
      const crates = [sim.crate(0, 0.4), sim.crate(0, 1.2)];
      const ball = sim.ball(-4, 1, { added: false });
      sim.join(...crates);
      sim.predictor.predict(crates[0]);
      sim.run(3);
      for (const crate of crates) crate.sleep();
      sim.step();
      expect(expectExact(sim, ball, { velocity: [12, 1] }).hits[0].body).toBeOneOf(crates);
    });
  },
);
