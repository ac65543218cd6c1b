import { type ArcadeBody, createPredictor } from "@truearc/arcade";
import Phaser from "phaser";

function create(this: Phaser.Scene) {
  const sling = { x: 180, y: 400 };
  const bricks = this.physics.add.staticGroup();
  for (let y = 255; y < 600; y += 62) {
    for (const x of [600, 690, 780]) bricks.add(this.add.rectangle(x, y, 30, 58, 0xc98a55));
  }
  const pen = this.add.graphics();
  const ball = this.add.circle(sling.x, sling.y, 15, 0xffc247);
  const body = this.physics.add.existing(ball).body as Phaser.Physics.Arcade.Body;
  body.setBounce(0.8).setCollideWorldBounds(true).setEnable(false);
  this.physics.add.collider(ball, bricks);

  // syncEachStep keeps paths exact when a slow frame takes several steps.
  const predictor = createPredictor(this, { syncEachStep: true });
  const brickOf = (each: ArcadeBody) => bricks.getChildren().find((brick) => brick.body === each);

  // Bricks break in the game and in every preview.
  predictor.addRule({
    bodies: [body],
    onHit({ other }, world) {
      const brick = brickOf(other.body);
      if (!brick) return;
      other.remove();
      if (world.live) bricks.killAndHide(brick);
    },
  });

  let pull = { x: -100, y: 75 }; // from the sling to the pointer
  let state: "ready" | "pulling" | "flying" = "ready";

  // The same launch goes to predict and to launch.
  const shot = () => ({ from: sling, velocity: [-6 * pull.x, -6 * pull.y] });

  function preview() {
    const path = predictor.predict(ball, shot());
    pen.clear().fillStyle(0xe6f0ff).lineStyle(3, 0xff4d5e);
    for (const { x, y } of path.points({ every: 3 })) pen.fillCircle(x, y, 2.5);
    for (const { body, point } of path.hits)
      if (brickOf(body)) pen.strokeCircle(point.x, point.y, 9);
    pen.lineStyle(4, 0xf08f7a).lineBetween(sling.x, sling.y, sling.x + pull.x, sling.y + pull.y);
  }

  function letGo(pointer: Phaser.Input.Pointer) {
    if (state !== "pulling") return;
    state = pointer.wasCanceled ? "ready" : "flying";
    preview(); // the pull may have changed since the last frame
    if (state === "flying") predictor.launch(ball, shot());
  }

  this.input.on("pointerdown", () => {
    body.setEnable(false).reset(sling.x, sling.y); // the launch enables it again
    state = "pulling";
    if (!bricks.getFirstAlive()) this.scene.restart();
  });
  this.input.on("pointermove", ({ x, y }: Phaser.Input.Pointer) => {
    if (state === "pulling") pull = { x: x - sling.x, y: y - sling.y };
  });
  this.input.on("pointerup", letGo).on("pointerupoutside", letGo);
  const update = () => state !== "flying" && preview();
  this.events.on("postupdate", update).once("shutdown", () => {
    this.events.off("postupdate", update);
    predictor.dispose();
  });
}

export const game = new Phaser.Game({
  parent: "game",
  width: 900,
  height: 600,
  backgroundColor: "#19274f",
  audio: { noAudio: true },
  physics: { default: "arcade", arcade: { gravity: { x: 0, y: 600 } } },
  scene: { create },
});
