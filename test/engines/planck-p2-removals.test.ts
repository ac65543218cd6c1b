import { describe, it } from "vitest";
import { family } from "../support/engines.js";
import { expectExact } from "../support/oracle.js";

const REMOVALS = {
  planck: {
    "a fixture": ({ shelf }) => shelf.destroyFixture(shelf.getFixtureList()),
    "a body, by setActive": ({ shelf }) => shelf.setActive(false),
    "a mover's fixture": ({ mover }) => mover.destroyFixture(mover.getFixtureList()),
    "a joint's anchor": ({ sim, anchor }) => sim.remove(anchor),
  },
  p2: {
    "a shape": ({ shelf }) => shelf.removeShape(shelf.shapes[0]),
    "a mover's shape": ({ mover }) => mover.removeShape(mover.shapes[0]),
    "a contact material": ({ sim: { world } }) =>
      world.removeContactMaterial(world.contactMaterials[0]),
    "a spring": ({ sim: { world } }) => world.removeSpring(world.springs[0]),
  },
};

describe.each([...family("planck"), ...family("p2")])("a running game on $name", (engine) => {
  it.each(Object.entries(REMOVALS[engine.family]))(
    "is predicted exactly just after it removes %s",
    (_, remove) => {
      const sim = engine.create();
      sim.floor();
      const [shelf, anchor, mover] = [sim.wall(6, 2, 6, 0.4), sim.peg(6, 6), sim.ball(7, 4)];
      const [rider, ball] = [sim.ball(4, 3), sim.ball(0, 5, { added: false })];
      sim.join(anchor, mover, true);
      const launch = { velocity: [6, 1], steps: 120 };
      for (let frame = 0; frame < 10; frame++) {
        sim.step();
        sim.predictor.predict(ball, launch);
      }
      remove({ sim, shelf, anchor, mover });
      expectExact(sim, ball, { ...launch, also: [rider, mover] });
    },
  );
});
