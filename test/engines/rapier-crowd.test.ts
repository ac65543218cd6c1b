import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { expectExact } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

describe.each(family("rapier"))("a copy of the whole world on $name", (engine) => {
  it("gives the speed at which any ball of a crowd closes on the shot", () => {
    let checked = 0;
    for (let seed = 0; seed < 12 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ gravity: [0, 0] });
      const top = random.pick([2, 20, 90]);
      const velocity = () => ({ x: random.between(-top, top), y: random.between(-top, top) });
      for (const side of [-1, 1]) {
        sim.wall(12 * side, 0, 10, 30);
        sim.wall(0, 12 * side, 30, 10);
      }
      const [shot, ...crowd] = Array.from({ length: 25 }, (_, i) =>
        sim.ball(2.5 * (i % 5) - 5, 2.5 * Math.floor(i / 5) - 5, { radius: 0.6, restitution: 1 }),
      );
      for (const ball of crowd) {
        if (random.chance(0.8)) sim.setVelocity(ball, velocity());
        if (random.chance(0.2)) ball.setSoftCcdPrediction(2);
        if (random.chance(0.2)) ball.enableCcd(true);
      }
      const launch = { velocity: velocity(), steps: 60 };
      const { hits, exactSteps } = sim.predictor.predict(shot, { ...launch, prune: false });
      sim.predictor.launch(shot, launch);
      let taken = 0;
      for (const { step, body, normal, approachSpeed } of hits) {
        if (step > exactSteps || !crowd.includes(body)) continue;
        for (; taken < step - 1; taken++) sim.step();
        const [own, other] = [sim.state(shot), sim.state(body)];
        const closing = (other.vx - own.vx) * normal.x + (other.vy - own.vy) * normal.y;
        // The point of a contact is not quite between the centres, so spin has a small share.
        const spin = Math.abs(shot.angvel()) + Math.abs(body.angvel());
        expect(Math.abs(approachSpeed - Math.max(0, closing)), `seed ${seed}`).toBeLessThan(
          1e-3 * (top + spin),
        );
        checked++;
      }
    }
    expect(checked).toBeGreaterThan(engine.exact ? 30 : 3);
  });

  it("is not begun under a budget that it cannot fit", () => {
    const sim = engine.create();
    const level = sim.floor();
    for (let i = 0; i < 2000; i++)
      sim.attach(level, engine.module.ColliderDesc.ball(0.2).setTranslation(i, -9));
    const shot = sim.ball(0, 3);
    const predict = (budget) => sim.predictor.predict(shot, { velocity: [1, 0], budget });
    const paths = Array.from({ length: 8 }, () => predict(1));
    expect(paths.map(({ hits }) => hits.length)).toEqual(Array(8).fill(0));
    expect(paths.at(-1).stalled).toBe(true);
    expect(predict(1000).hits[0].body).toBe(level);
  });

  // From 0.20 the engine wakes whatever its broadphase pairs with a body that has been put somewhere.
  it.runIf(engine.exact)("runs the rules of a sleeper that is woken without a touch", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const [sleeper, shot] = [sim.ball(0, 0), sim.ball(-9, 0, { added: false })];
    sim.predictor.predict(sleeper, { steps: 1 });
    sim.run(130);
    sim.predictor.addRule({ bodies: [sleeper], beforeStep: (self) => self.applyForce([-1, 1]) });
    sim.predictor.addRule({
      bodies: [shot],
      beforeStep: (self, { step }) => step === 4 && self.launch({ from: [-0.55, 0.56] }),
    });
    const path = expectExact(sim, shot, { from: [-0.55, 0.55], velocity: [-0.2, 0], steps: 40 });
    expect(path.hits[0].body).toBe(sleeper);
  });
});
