import {
  createPredictor,
  type Path,
  type PhaserPredictor,
  type Predictor,
} from "@truearc/matter/phaser";
import * as Phaser from "phaser";

export class Level extends Phaser.Scene {
  create(): void {
    const ball = this.matter.add.sprite(100, 300, "ball");
    const handle: PhaserPredictor<MatterJS.BodyType> = createPredictor(this);
    const predictor: Predictor<MatterJS.BodyType> = handle;

    const shot = predictor.aim(ball, this.input.activePointer, { ignore: (body) => body.isSensor });
    if (shot.ok) {
      const path: Path<MatterJS.BodyType> = predictor.predict(ball, shot);
      for (const hit of path.hits) this.matter.world.remove(hit.body);
      this.add.graphics().strokePoints(path.points({ spacing: 12 }));
      predictor.launch(ball, shot);
    }

    // @ts-expect-error A scene is not a body.
    predictor.predict(this);
  }
}
