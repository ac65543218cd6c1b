import { type ArcadeBody, type ArcadePredictor, createPredictor, type Path } from "@truearc/arcade";
import * as Phaser from "phaser";

export class Level extends Phaser.Scene {
  create(): void {
    const ball = this.physics.add.sprite(100, 300, "ball");
    const bricks = this.physics.add.staticGroup();
    const predictor: ArcadePredictor = createPredictor(this, { collide: [[ball, bricks]] });

    const shot = predictor.aim(ball, this.input.activePointer, {
      ignore: [this.physics.world.bounds],
    });
    if (shot.ok) {
      const path: Path<ArcadeBody> = predictor.predict(ball.body, shot);
      for (const { body } of path.hits) {
        if (body instanceof Phaser.Tilemaps.Tile) body.setAlpha(0.5);
        else body.gameObject?.setActive(false);
      }
      this.add.graphics().strokePoints(path.points({ spacing: 12 }));
      predictor.launch(ball, shot);
    }

    // @ts-expect-error A scene is not a body.
    predictor.predict(this);
  }
}
