import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { SCALE, seeded } from "../support/random.js";

describe.each(engines)("a putt through sand on $name", (engine) => {
  it("is never denied where a launch stops on the spot, and is found for 80% of those", () => {
    const count = 10 * SCALE;
    let found = 0;
    for (let seed = 0; seed < count; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ gravity: [0, 0], sleep: false });
      const ball = sim.ball(0, 0, { damping: 0 });
      const grip = random.between(1, 3);
      // The ball is braked four times as hard beyond a metre from the tee.
      sim.predictor.addRule({
        beforeStep(self) {
          const { position, velocity } = self;
          const kept = 1 - (grip / 60) * (Math.hypot(position.x, position.y) > sim.unit ? 4 : 1);
          self.setVelocity([kept * velocity.x, kept * velocity.y]);
        },
      });
      const [speed, angle] = [random.between(4, 9), random.between(0, 2 * Math.PI)];
      const velocity = sim.speed(speed * Math.cos(angle), speed * Math.sin(angle));
      const { position: spot } = sim.predictor.predict(ball, { velocity, steps: 600 }).at(600);
      // Only a launch that is too hard gets as far as this wall.
      const beyond = Math.hypot(spot.x, spot.y) / sim.unit + 1;
      sim.peg(beyond * Math.cos(angle), beyond * Math.sin(angle));
      const shot = sim.predictor.putt(ball, spot, { maxSpeed: 1.1 * speed * sim.speedUnit });
      expect(shot.reason ?? "not-found", `seed ${seed}`).toBe("not-found");
      if (!shot.ok) continue;
      found++;
      sim.predictor.launch(ball, shot);
      sim.run(600);
      const { x, y } = sim.state(ball);
      expect(Math.hypot(x - spot.x, y - spot.y) / sim.unit).toBeLessThan(0.01);
    }
    expect(found / count).toBeGreaterThanOrEqual(0.8);
  });
});
