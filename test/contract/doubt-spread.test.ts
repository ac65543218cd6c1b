import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { habitGame } from "../support/habit-games.js";

describe.each(engines)("a body in doubt on $name", (engine) => {
  it("puts a path in doubt that it could turn back to, though it is simulated to go away", () => {
    const game = habitGame(engine, { gravity: [0, 0] });
    const { sim } = game;
    const loose = { damping: 0, restitution: 1 };
    const [puck, pea] = [sim.ball(3, 6, loose), sim.ball(4, 6.55, loose)];
    let struck = false;
    sim.onBegin((a, b) => {
      struck ||= [a, b].includes(pea);
    });
    sim.setVelocity(puck, sim.speed(6, 0));
    sim.move(game.ball, sim.point(0, 6));
    game.run(1);
    // Once the puck has grazed the pea, the game sends it back at the ball.
    game.update = () => {
      if (struck) sim.setVelocity(puck, sim.speed(-4, 0));
      struck = false;
    };
    const path = game.shoot({ from: sim.point(0, 6), velocity: sim.speed(0.1, 0), steps: 90 });
    expect(path.hits).toEqual([]);
    expect(path.doubts.map(({ cause }) => cause)).toContain("listener");
    expect(path.exactSteps).toBeGreaterThan(10);
    let firstWrong = Infinity;
    game.run(90, (step) => {
      if (sim.state(game.ball).x !== path.at(step).position.x)
        firstWrong = Math.min(firstWrong, step);
    });
    expect(firstWrong).toBeLessThan(90);
    expect(path.exactSteps).toBeLessThan(firstWrong);
  });
});
