import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";

const codeOf = (call) => {
  try {
    call();
  } catch (error) {
    return error.code ?? error;
  }
  return undefined;
};

describe.each(engines)("a launch with huge numbers on $name", (engine) => {
  it("is refused just when predict refuses it, and then changes nothing", () => {
    let refused = 0;
    for (const huge of [1e20, 3e38, 1e39, 1e200, Number.MAX_VALUE]) {
      const launches = [
        { velocity: [huge, 0] },
        { impulse: [0, huge] },
        { force: [huge, huge], point: [huge, 0] },
        { from: [-huge, 0], velocity: [-huge, 0] },
        { angularVelocity: huge },
      ];
      for (const launch of launches) {
        const sim = engine.create();
        const ball = sim.ball(0, 5);
        const before = sim.state(ball);
        const label = JSON.stringify(launch);
        const code = codeOf(() => sim.predictor.predict(ball, launch));
        expect(
          codeOf(() => sim.predictor.launch(ball, launch)),
          label,
        ).toBe(code);
        if (code) {
          expect([code, sim.state(ball)], label).toEqual([expect.any(String), before]);
          refused++;
        } else {
          sim.run(3);
          expect(Object.values(sim.state(ball)).every(Number.isFinite), label).toBe(true);
        }
      }
    }
    if (!engine.caps) expect(refused).toBeGreaterThan(0);
  });
});
