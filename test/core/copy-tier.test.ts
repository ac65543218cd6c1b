import { bindPredictor } from "truearc/adapter";
import { describe, expect, it } from "vitest";
import { p2Adapter } from "../../packages/p2/src/adapter.js";
import { newest } from "../support/engines.js";
import { expectError, expectExact, gap, record } from "../support/oracle.js";
import { tower } from "../support/scenes.js";

const engine = newest.find(({ family }) => family === "p2");

/** p2's adapter with only its flight and copy tiers. Without `exact`, it describes a flight by its scheme alone. */
function game(exact: boolean) {
  const sim = engine.create();
  const full = p2Adapter(
    sim.world,
    () => sim.timestep,
    () => undefined,
  );
  const { islands, live, ...adapter } = full;
  const { copy } = full;
  const copies = { count: 0 };
  adapter.copy = {
    ...copy,
    createShadow() {
      const shadow = copy.createShadow();
      const open = shadow.open.bind(shadow);
      // The core hands over every body. p2's shadow reads them through a world view of its own.
      shadow.open = (view, movers, host) => {
        copies.count++;
        const own = islands.view(view.timestep);
        open(own, movers, host);
      };
      return shadow;
    },
  };
  if (!exact) {
    adapter.describe = (body, launch, timestep) => {
      const { start, scheme, spinScheme, gravity, precision } = full.describe(
        body,
        launch,
        timestep,
      );
      return { start, scheme, spinScheme, gravity, precision, mass: body.mass };
    };
  }
  sim.ownPredictor = bindPredictor(adapter);
  sim.floor();
  sim.wall(5, 2, 1, 4);
  const crates = tower(sim, 10, 2, 2);
  const ball = sim.ball(0, 1);
  sim.run(20);
  return { sim, ball, crates, copies, predictor: sim.ownPredictor };
}

describe.each([true, false])("an adapter that only copies (exact flight: %s)", (exact) => {
  it("predicts bounces and hits to the last bit", () => {
    const { sim, ball, crates } = game(exact);
    const path = expectExact(sim, ball, { velocity: [5.5, 10], also: crates });
    expect(path.hits.some((hit) => crates.includes(hit.body))).toBe(true);
  });

  it("aims over a wall, and needs one copy for a shot that is clear", () => {
    const { sim, ball, copies, predictor } = game(exact);
    expect([predictor.aim(ball, [-6, 3]).ok, copies.count]).toEqual([true, 1]);
    const shot = predictor.aim(ball, [7, 1.5]);
    predictor.launch(ball, shot);
    const real = record(sim, ball, shot.steps);
    expect(gap(real.at(shot.steps), { x: 7, y: 1.5 })).toBeLessThan(2e-3);
    expect(Math.max(...real.map(({ y }) => y))).toBeGreaterThan(4);
  });

  it("searches", () => {
    const { sim, ball, crates, predictor } = game(exact);
    const shot = predictor.search(ball, {
      vary: (t) => ({ velocity: [2 + 4 * t, 11] }),
      accept: (path) => path.hits.some((hit) => hit.body === crates[1]),
    });
    const hits = sim.recordHits(ball);
    predictor.launch(ball, shot);
    sim.run(shot.steps);
    expect(hits.some((hit) => hit.body === crates[1])).toBe(true);
  });

  it("throws unsupported for what needs the live tier", () => {
    const { ball, predictor } = game(exact);
    const path = predictor.predict(ball);
    expectError("unsupported", /^watch/, () => predictor.watch(ball, path, () => {}));
    expectError("unsupported", /^addRule/, () => predictor.addRule({ beforeStep() {} }));
    expectError("unsupported", /^follow/, () => predictor.follow(ball, [[1, 1]], { speed: 1 }));
  });
});
