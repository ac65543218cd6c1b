import { createPredictor } from "@truearc/arcade";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { bootPhaser } from "../support/headless-phaser.js";

describe.each(family("arcade"))(
  "missiles that are frozen while the player aims, on $name",
  ({ folder }) => {
    it("are hit by 6 shots of 6, with a function as the target", async () => {
      const { scene, frame } = await bootPhaser(folder);
      const { physics } = scene;
      const shell = physics.add.image(0, 0, "__DEFAULT").setScale(0.3).disableBody();
      const missile = physics.add.image(0, 0, "__DEFAULT");
      missile.body.setAllowGravity(false);
      const predictor = createPredictor(scene);
      let hits = 0;
      for (let round = 0; round < 6; round++) {
        missile.body.reset(700 - 20 * round, 60 + 30 * round);
        missile.setVelocity(-80 - 15 * round, 40).body.moves = false;
        frame();

        const { center, velocity } = missile.body;
        const [x, y, seconds] = [center.x, center.y, 1 / physics.world.fps];
        const flyingOn = (step) => [
          x + velocity.x * step * seconds,
          y + velocity.y * step * seconds,
        ];
        const shot = predictor.aim(shell, flyingOn, { from: [100, 550], speed: 700 });
        missile.body.moves = true;
        predictor.launch(shell, shot);

        for (let step = 0; step < shot.steps; step++) frame();
        if (physics.world.intersects(shell.body, missile.body)) hits++;
      }
      expect(hits).toBe(6);
    });
  },
);
