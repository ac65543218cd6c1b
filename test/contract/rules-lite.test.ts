import { createPredictor } from "@truearc/planck";
import { createPredictor as createLite } from "@truearc/planck/lite";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { agreement } from "../support/oracle.js";

describe.each(family("planck"))("rules and a lite predictor on $name", (engine) => {
  function court() {
    const sim = engine.create();
    sim.floor();
    const options = { timestep: sim.timestep };
    return { sim, options, ball: sim.ball(0, 2), lite: createLite(sim.world, options) };
  }
  const wind = { beforeStep: (self) => self.applyForce([self.mass, 0]) };

  it("refuses a what-if, and names the import that has them", () => {
    const { ball, lite } = court();
    expect(() => lite.predict(ball, { rules: [wind] })).toThrow(/no rules.*without "\/lite"/);
  });

  it("allows for the rules that a full predictor has added to its world", () => {
    const { sim, options, ball, lite } = court();
    createPredictor(sim.world, options).addRule(wind);
    const path = lite.predict(ball, { steps: 90 });
    expect([path.at(90).position.x > 0.5, agreement(sim, path)]).toEqual([true, 90]);
  });
});
