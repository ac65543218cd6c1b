import { bindPredictor } from "truearc/adapter";
import { describe, expect, it } from "vitest";
import { p2Adapter } from "../../packages/p2/src/adapter.js";
import { newest } from "../support/engines.js";
import { expectError, gap } from "../support/oracle.js";

const engine = newest.find(({ family }) => family === "p2");
const CAUSE = "The game decides what the shelf does.";

/** A real world, whose adapter doubts each step in which the shot touches the shelf. */
function game(cause) {
  const sim = engine.create();
  const adapter = p2Adapter(
    sim.world,
    () => sim.timestep,
    () => undefined,
  );
  const shelf = sim.wall(0, 4, 400, 0.5);
  const reason = cause
    ? { cause: "game-code", message: cause, barsShots: true }
    : { cause: "engine", message: "The last bits may differ." };
  const { createShadow } = adapter.copy;
  adapter.copy.createShadow = () => {
    const shadow = createShadow();
    const { open } = shadow;
    shadow.open = (scene, movers, host) => {
      const began = (a, b, ...rest) => {
        if (a === shelf || b === shelf) host.doubt(reason, a === shelf ? b : a);
        return host.began(a, b, ...rest);
      };
      open(scene, movers, { ...host, began });
    };
    return shadow;
  };
  sim.ownPredictor = bindPredictor(adapter);
  return { sim, shelf, ball: sim.ball(0, 0), predictor: sim.ownPredictor };
}

describe("a step that an adapter doubts", () => {
  it("turns blocked into not-found, but only with a cause", () => {
    const reasons = [undefined, CAUSE].map((cause) => {
      const { ball, predictor } = game(cause);
      const { reason, message } = predictor.aim(ball, [3, 8], { steps: 40 });
      return [reason, message.includes(CAUSE)];
    });
    expect(reasons).toEqual([
      ["blocked", false],
      ["not-found", true],
    ]);
  });

  it("spoils a shot that passes it, and not one that ends in it or stays clear", () => {
    const { ball, shelf, predictor } = game(CAUSE);
    const banked = predictor.aim(ball, [6, 0], { minBounces: 1 });
    expect(banked).toMatchObject({ reason: "not-found", closest: { exact: false } });
    expect(banked.message).toContain(CAUSE);
    expect(predictor.aim(ball, shelf).hit.body).toBe(shelf);
    expect(predictor.aim(ball, [3, 1])).toMatchObject({ ok: true, exact: true });
  });

  it("makes a shot inexact, and no more, if only its target meets it", () => {
    const { sim, ball, predictor } = game(CAUSE);
    const target = sim.ball(6, 3);
    sim.setVelocity(target, sim.speed(0, 9));
    expect(predictor.aim(ball, target, { steps: 3 }).ok).toBe(true);
    expect(predictor.aim(ball, target, { steps: 40 })).toMatchObject({
      ok: true,
      exact: false,
      doubts: [{ message: CAUSE }],
    });
  });

  it("makes a search pass over the launches that meet it", () => {
    const { sim, ball, predictor } = game(CAUSE);
    const vary = (t) => ({ velocity: [2, 30 * t] });
    const hitting = predictor.search(ball, { vary, accept: (path) => path.hits.length > 0 });
    expect([hitting.reason, hitting.message.includes(CAUSE)]).toEqual(["not-found", true]);
    const shot = predictor.search(ball, { vary, steps: 60, accept: () => true });
    expect([shot.t, shot.exact]).toEqual([0, true]);
    predictor.launch(ball, shot);
    sim.run(60);
    expect(gap(sim.state(ball), shot.path.at(60).position)).toBe(0);
  });

  it("with no cause, keeps a search from an outcome that turns on the last bits", () => {
    const { ball, predictor } = game();
    const vary = () => ({ velocity: [2, 15] });
    const end = (path) => path.at(60).position.x;
    const wanted = end(predictor.predict(ball, { ...vary(), steps: 60 }));
    const within = (slack) =>
      predictor.search(ball, {
        vary,
        steps: 60,
        accept: (path) => Math.abs(end(path) - wanted) <= slack,
      });
    expect(within(0).message).toMatch(/last bits/);
    expect(within(0.01)).toMatchObject({ ok: true, exact: false });
  });
});

it("refuses options that a search or a landing would have to drop", () => {
  const { ball, predictor } = game();
  const accept = () => true;
  expectError("conflict", /Give forceEachStep to search/, () =>
    predictor.search(ball, { vary: () => ({ velocity: [1, 1], forceEachStep: [1, 0] }), accept }),
  );
  expectError("conflict", /2 arguments, but dimensions is 1/, () =>
    predictor.search(ball, { vary: (t, u) => ({ velocity: [t, u] }), accept }),
  );
  expectError("conflict", /solidAt/, () =>
    predictor.aim(ball, [5, -2], { land: true, solidAt: ({ y }) => y < -2 }),
  );
});
