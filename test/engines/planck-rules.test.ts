import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { expectExact, record } from "../support/oracle.js";

describe.each(family("planck"))("$name", (engine) => {
  it("gives a hit the impulse that changed the body's momentum, live and predicted", () => {
    const sim = engine.create({ gravity: [0, 0] });
    sim.floor();
    const ball = sim.ball(0, 2);
    const live: number[] = [];
    sim.predictor.addRule({
      onHit: ({ impulse }, world) => void (world.live && live.push(impulse)),
    });
    const { hits } = expectExact(sim, ball, { velocity: [0, -8] });
    expect(live).toEqual([hits[0].impulse]);
    expect(live[0]).toBeCloseTo(ball.getMass() * (ball.getLinearVelocity().y + 8), 12);
  });

  it("changes a contact for one step, as a pre-solve listener that undoes itself does", () => {
    const [ruled, twin] = [true, false].map((byRule) => {
      const sim = engine.create();
      sim.floor();
      const crate = sim.crate(0, 0.4);
      let step = 0;
      sim.onAfterStep(() => step++);
      if (byRule) {
        sim.predictor.addRule({
          onContact(contact, world) {
            if (world.step >= 40) return;
            contact.setFriction(0.9);
            contact.setSurfaceSpeed(2);
          },
        });
      } else {
        sim.world.on("pre-solve", (contact) => {
          contact.resetFriction();
          if (step < 40) contact.setFriction(0.9);
          contact.setTangentSpeed(step < 40 ? 2 : 0);
        });
      }
      if (byRule) expectExact(sim, crate, { steps: 120 });
      else record(sim, crate, 120);
      return sim.state(crate);
    });
    expect(ruled).toEqual(twin);
    expect(ruled.x).toBeGreaterThan(1);
  });

  it("drops what rests on a fixed body that a rule removes, and launches an inactive one", () => {
    const sim = engine.create();
    sim.floor();
    const shelf = sim.wall(4, 4, 6, 0.4);
    const crate = sim.crate(4, 4.6);
    const [ball, spare] = [sim.ball(0, 0.3), sim.ball(0, 9, { added: false })];
    sim.run(120);
    sim.predictor.addRule({
      bodies: [shelf],
      onHit({ self }, world) {
        self.remove();
        world.actor(spare).launch({ from: [7, 2], velocity: [-4, 0] });
      },
    });
    expectExact(sim, ball, { velocity: [4, 11], also: [crate] });
    expect(crate.getPosition().y).toBeLessThan(2);
    expect(spare.isActive()).toBe(true);
  });
});
