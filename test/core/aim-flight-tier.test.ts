import { bindPredictor } from "truearc/adapter";
import { describe, expect, it } from "vitest";
import { planckAdapter } from "../../packages/planck/src/adapter.js";
import { newest } from "../support/engines.js";
import { expectError, gap, record } from "../support/oracle.js";

const engine = newest.find(({ family }) => family === "planck");

/** planck's adapter with only its flight tier, and a flight that is described by its scheme alone. */
function game(gravity) {
  const sim = engine.create({ gravity, sleep: false });
  const full = planckAdapter(sim.world, { timestep: sim.timestep });
  const { world, toBody, timestep, launch } = full;
  const describe = (body, launched, step) => {
    const { start, scheme, gravity } = full.describe(body, launched, step);
    return { start, scheme, gravity, mass: body.getMass() };
  };
  const predictor = bindPredictor({ world, toBody, timestep, launch, describe });
  const ball = sim.ball(0, 0, { damping: 0.5 });
  const fire = (shot, more = 0) => {
    predictor.launch(ball, shot);
    return record(sim, ball, shot.steps + more);
  };
  return { sim, predictor, ball, fire };
}

describe("aiming with an adapter that knows only flight", () => {
  const collide = false;
  const target = { x: 9, y: 1 };

  it.each([{}, { speed: 18, barrel: 1.5 }, { apex: 4, by: "impulse" }])(
    "aims with %o",
    (options) => {
      const { predictor, ball, fire } = game();
      const shot = predictor.aim(ball, target, { ...options, collide });
      expect(gap(fire(shot).at(shot.steps), target)).toBeLessThan(1e-7);
      expect(shot.exact).toBe(false);
    },
  );

  it("goes over terrain, and says why it cannot", () => {
    const { sim, predictor, ball, fire } = game();
    const solidAt = ({ x, y }) => Math.abs(x - 5) < 0.2 && y < 6;
    expect(predictor.aim(ball, target, { collide, solidAt, steps: 50 }).reason).toBe("blocked");
    expect(predictor.aim(ball, target, { collide, speed: 3 }).reason).toBe("out-of-range");
    expectError("unsupported", /Aim at a point/, () =>
      predictor.aim(ball, sim.peg(0, 50), { collide }),
    );
    expectError("unsupported", /collide: false/, () => predictor.aim(ball, target));
    const flight = fire(predictor.aim(ball, target, { collide, solidAt }));
    expect(flight.find(({ x }) => x > 5).y).toBeGreaterThan(5.9);
  });

  it("jumps and putts", () => {
    const { predictor, ball, fire } = game();
    const flight = fire(predictor.jump(ball, 3, { collide }), 5);
    expect(Math.max(...flight.map(({ y }) => y))).toBeCloseTo(3, 7);
    const table = game([0, 0]);
    const putt = table.predictor.putt(table.ball, target, { collide });
    expect(gap(table.fire(putt).at(putt.steps), target)).toBeLessThan(1e-7);
  });
});
