import { createPredictor } from "@truearc/arcade";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { bootPhaser } from "../support/headless-phaser.js";

/** Breakout: the paddle kicks the ball by where it is hit, and a brick that is hit goes. */
async function breakout(folder) {
  const { scene, frame } = await bootPhaser(folder, { default: "arcade" });
  const { physics } = scene;
  physics.world.setBoundsCollision(true, true, true, false);
  const bricks = physics.add.staticGroup();
  for (let i = 0; i < 40; i++)
    bricks.create(112 + 64 * (i % 10), 100 + 32 * Math.floor(i / 10), "__DEFAULT");
  const ball = physics.add.image(400, 480, "__DEFAULT").setCollideWorldBounds(true).setBounce(1);
  const paddle = physics.add.image(400, 550, "__DEFAULT").setScale(3, 0.5).setImmovable();
  physics.add.collider(ball, bricks, (_, brick) => brick.disableBody(true, true));
  physics.add.collider(ball, paddle, () => ball.setVelocityX(10 * (ball.x - paddle.x)));
  ball.setVelocity(-75, -400);
  const predictor = createPredictor(scene);
  frame();

  /** Plays along a path, and gives the number of its steps that came true. */
  function play(path) {
    let same = 0;
    for (let step = 1; step <= path.steps; step++) {
      frame();
      const { x, y } = ball.body.center;
      if (same === step - 1 && x === path.xy[2 * step] && y === path.xy[2 * step + 1]) same = step;
    }
    return same;
  }
  return { predictor, ball, bricks, paddle, play };
}

describe.each(family("arcade"))("breakout on $name", ({ folder }) => {
  it("returns 10 balls of 10 with a paddle that goes where the path ends", async () => {
    const { predictor, ball, paddle, play } = await breakout(folder);
    let returns = 0;
    while (returns < 10 && ball.y < 600) {
      const falling = ball.body.velocity.y > 0;
      const ahead = predictor.predict(ball, { until: ({ position }) => position.y > 520 });
      if (falling && !ahead.doubts.length) paddle.x = ahead.at(ahead.steps).position.x + 20;
      const path = predictor.predict(ball, { steps: 20 });
      expect(play(path)).toBeGreaterThanOrEqual(path.exactSteps);
      if (falling && ball.body.velocity.y < 0 && ball.y > 380) returns++;
    }
    expect(returns).toBe(10);
  });

  it("doubts the first brick, and is exact with a rule for each callback", async () => {
    const { predictor, ball, bricks, paddle, play } = await breakout(folder);
    const { doubts, hits } = predictor.predict(ball);
    expect([doubts[0].cause, doubts[0].step]).toEqual(["listener", hits[0].step]);

    for (const collider of ball.body.world.colliders.getActive()) collider.collideCallback = null;
    predictor.addRule({ bodies: bricks, onHit: ({ self }) => self.remove() });
    predictor.addRule({
      bodies: [ball],
      others: [paddle],
      onHit: ({ self, other }) =>
        self.setVelocity([10 * (self.position.x - other.position.x), self.velocity.y]),
    });
    paddle.setScale(30, 0.5);
    const path = predictor.predict(ball, { steps: 240 });
    expect([path.exactSteps, play(path)]).toEqual([240, 240]);
    expect(path.removed.length).toBeGreaterThan(1);
  });
});
