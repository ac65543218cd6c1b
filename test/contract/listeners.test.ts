import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { habitGame, named } from "../support/habit-games.js";

describe.each(engines)("a game's contact listener on $name", (engine) => {
  /** A ball that is dropped onto a shelf again and again. `onHit` runs in the listener, and `later` after its step. */
  function dropping(options, { onHit, later }) {
    const game = habitGame(engine, { options });
    const { sim, ball } = game;
    const [shelf, crate] = [sim.wall(0, 3, 4, 0.5), sim.crate(20, 0.4)];
    const scene = { ...game, shelf, crate };
    let struck = false;
    sim.onBegin(() => {
      if (sim.state(ball).y < 3 * sim.unit || sim.state(ball).y > 3.7 * sim.unit) return;
      struck = true;
      onHit?.(scene);
    });
    game.update = () => {
      if (struck) later?.(scene);
      struck = false;
    };
    sim.move(ball, sim.point(0, 9));
    game.run(20);
    const drop = (x = 0) =>
      game.shoot({ from: sim.point(x, 4.5), velocity: sim.speed(0, 0), steps: 50 });
    return { ...scene, game, drop };
  }

  const kick = ({ sim, ball }) => sim.setVelocity(ball, sim.speed(4, 9));

  it("ends exactSteps at its contact, and no sooner", () => {
    const { game, shelf, drop } = dropping({}, { later: kick });
    const path = drop();
    expect(named(path.doubts, { shelf })[0]).toMatchObject({
      cause: "listener",
      step: path.hits[0].step,
      body: "shelf",
    });
    expect(game.error(path, path.exactSteps)).toBe(0);
    game.run(9);
    expect(named(game.drifts, { shelf })).toMatchObject([
      { cause: "contact", body: "shelf", message: expect.stringMatching(/listener.*addRule/) },
    ]);
  });

  it("stays trusted for as long as it changes nothing", () => {
    const { game, drop } = dropping({ trustListeners: true }, {});
    for (let shot = 0; shot < 3; shot++) {
      const path = drop();
      expect([path.doubts, path.hits.length, game.error(path)]).toEqual([[], 1, 0]);
    }
  });

  const meddling = {
    "changes a body": { onHit: kick },
    "changes a third body": { onHit: ({ sim, crate }) => sim.setVelocity(crate, sim.speed(0, 5)) },
    "puts a change off until after the step": { later: kick },
    "puts a removal off": { later: ({ sim, shelf }) => sim.remove(shelf) },
  };
  // A Sim with late events tells its listeners only when it has drained them all.
  const kinds = Object.keys(meddling).filter((kind) => !engine.lateEvents || !/third/.test(kind));
  it.each(kinds)("is doubted again once it %s", (kind) => {
    const { game, drop, sim } = dropping({ trustListeners: true }, meddling[kind]);
    sim.wall(-9, 3, 4, 0.5);
    expect(drop().doubts).toEqual([]);
    game.run(50);
    expect(drop(-9).doubts[0]?.cause).toBe("listener");
  });

  it("is not blamed for the steering of a body that lands", () => {
    const { game, drop, sim } = dropping({ trustListeners: true }, {});
    const crate = sim.crate(30, 1, { damping: 1 });
    game.update = () => game.setSpeedX(crate, 2);
    game.run(60);
    expect(drop().doubts).toEqual([]);
  });
});
