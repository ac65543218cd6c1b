import { createPredictor } from "@truearc/arcade";
import Phaser from "phaser";

function create(this: Phaser.Scene) {
  const sling = { x: 180, y: 400 };
  const bricks = this.physics.add.staticGroup();
  for (let y = 255; y < 600; y += 62) {
    for (const x of [600, 690, 780]) bricks.add(this.add.rectangle(x, y, 30, 58, 0xc98a55));
  }
  const pen = this.add.graphics();
  const fork = this.add.graphics({ x: sling.x, y: sling.y }).lineStyle(9, 0xc98a55);
  fork.lineBetween(-22, 0, 0, 55).lineBetween(22, 0, 0, 55).lineBetween(0, 52, 0, 200);
  const ball = this.add.circle(sling.x, sling.y, 15, 0xffc247);
  const body = this.physics.add.existing(ball).body as Phaser.Physics.Arcade.Body;
  body.setBounce(0.8).setCollideWorldBounds(true).setEnable(false);
  this.physics.add.collider(ball, bricks);

  const predictor = createPredictor(this);

  // Bricks break in the game and in every preview.
  predictor.addRule({
    bodies: bricks,
    onHit({ self }, world) {
      self.remove();
      if (world.live && self.gameObject) bricks.killAndHide(self.gameObject);
    },
  });

  let pull = { x: -90, y: 60 }; // from the sling to its pouch
  let pulling: Phaser.Input.Pointer | undefined;
  let stepsLeft = 0; // until the ball comes back

  // The same launch goes to predict and to launch.
  const pouch = () => ({ x: sling.x + pull.x, y: sling.y + pull.y });
  const shot = () => ({ from: pouch(), velocity: [-7.5 * pull.x, -7.5 * pull.y] });

  function preview(band: { x: number; y: number }) {
    const path = predictor.predict(ball, shot());
    pen.clear().fillStyle(0xe6f0ff).lineStyle(3, 0xff4d5e);
    for (const { x, y } of path.points({ every: 3 })) pen.fillCircle(x, y, 2.5);
    for (const { body } of path.removed)
      if ("center" in body) pen.strokeCircle(body.center.x, body.center.y, 26);
    pen.lineStyle(4, 0xf08f7a);
    for (const side of [-22, 22]) pen.lineBetween(sling.x + side, sling.y, band.x, band.y);
    return path;
  }

  function endShot() {
    stepsLeft = 0;
    body.setEnable(false); // the launch enables it again
  }

  function letGo(pointer: Phaser.Input.Pointer) {
    if (pointer !== pulling || pointer.button !== 0) return;
    pulling = undefined;
    if (pointer.wasCanceled) return;
    stepsLeft = preview(sling).steps; // the pull may have changed since the last frame
    predictor.launch(ball, shot());
  }

  this.input.on("pointerdown", (pointer: Phaser.Input.Pointer) => {
    if (pulling || pointer.button !== 0) return;
    pulling = pointer;
    endShot();
  });
  this.input.on("pointermove", (pointer: Phaser.Input.Pointer) => {
    if (pointer === pulling) pull = pointer.position.clone().subtract(sling).limit(125);
  });
  this.input.on("pointerup", letGo).on("pointerupoutside", letGo);

  // The shot ends with its dots, so that it breaks no brick that has no ring.
  this.physics.world.on("worldstep", () => stepsLeft && --stepsLeft === 0 && endShot());

  const update = () => {
    if (stepsLeft) return;
    if (!bricks.getFirstAlive()) this.scene.restart();
    body.reset(pouch().x, pouch().y);
    preview(pouch());
  };
  this.events
    .on("postupdate", update)
    .once("shutdown", () => this.events.off("postupdate", update));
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
