import { createPredictor, type LitePredictor, type Path } from "@truearc/matter/phaser/lite";
import Phaser from "phaser";

const ANCHOR = { x: 170, y: 410 };
const MAX_PULL = 125;
const RADIUS = 16;

/** Launch velocity, in px per 1/60 s, for each pixel of pull. */
const POWER = 0.19;

/** How far each arrow key moves the ball, in pixels. */
const ARROWS = {
  LEFT: { x: -5, y: 0 },
  RIGHT: { x: 5, y: 0 },
  UP: { x: 0, y: -5 },
  DOWN: { x: 0, y: 5 },
};

/** A slingshot whose ball is a Matter sprite, static while it is held. It runs on Phaser 3 and 4. */
export class SlingshotScene extends Phaser.Scene {
  ball!: Phaser.Physics.Matter.Sprite;
  graphics!: Phaser.GameObjects.Graphics;
  private predictor!: LitePredictor<MatterJS.BodyType, Phaser.Physics.Matter.Sprite>;
  private path?: Path<MatterJS.BodyType>;
  private pouch = { x: ANCHOR.x - 80, y: ANCHOR.y + 80 };
  private reload?: Phaser.Time.TimerEvent;

  create(): void {
    this.buildLevel();
    this.graphics = this.add.graphics();
    const paint = this.make.graphics().fillStyle(0xffc247).fillCircle(RADIUS, RADIUS, RADIUS);
    paint.generateTexture("ball", 2 * RADIUS, 2 * RADIUS).destroy();

    // Made dynamic and then held: Matter cannot release a body that was created static.
    this.ball = this.matter.add.sprite(0, 0, "ball");
    this.ball.setCircle(RADIUS).setBounce(0.7).setFriction(0.01);
    this.hold(this.pouch);

    this.predictor = createPredictor(this);

    let dragging = false;
    const letGo = (pointer: Phaser.Input.Pointer) => {
      if (pointer.button !== 0) return;
      // Phaser reports a touch that the system took away as a pointerup too.
      if (dragging && !pointer.wasCanceled) this.release();
      dragging = false;
    };
    this.input.on("pointerdown", (pointer: Phaser.Input.Pointer) => {
      if (pointer.button !== 0) return;
      dragging = true;
      this.hold(pointer);
    });
    this.input.on("pointermove", (pointer: Phaser.Input.Pointer) => dragging && this.hold(pointer));
    this.input.on("pointerup", letGo).on("pointerupoutside", letGo);

    const keyboard = this.input.keyboard;
    keyboard?.addCapture(["SPACE", ...Object.keys(ARROWS)]);
    keyboard?.on("keyup-SPACE", () => this.release());
    for (const [key, { x, y }] of Object.entries(ARROWS)) {
      keyboard?.on(`keydown-${key}`, () => this.hold({ x: this.pouch.x + x, y: this.pouch.y + y }));
    }
  }

  override update(): void {
    // In flight, the last preview stays on the screen for the ball to run along.
    if (this.ball.isStatic()) this.preview(this.ball);
  }

  private preview(band: { x: number; y: number }): void {
    this.path = this.predictor.predict(this.ball, { ...this.shot(), duration: 3, into: this.path });

    const { graphics, path } = this;
    graphics.clear().lineStyle(4, 0xf08f7a);
    for (const side of [-22, 22]) graphics.lineBetween(ANCHOR.x + side, ANCHOR.y, band.x, band.y);
    graphics.lineStyle(2, 0xe6f0ff, 0.25).strokePoints(path.points());
    graphics.fillStyle(0xe6f0ff);
    for (const { x, y } of path.points({ spacing: 18 })) graphics.fillCircle(x, y, 2.5);
    const apex = path.apex?.position;
    if (apex) graphics.fillStyle(0xff4d5e).fillCircle(apex.x, apex.y, 6);
  }

  private shot() {
    return {
      velocity: { x: POWER * (ANCHOR.x - this.ball.x), y: POWER * (ANCHOR.y - this.ball.y) },
    };
  }

  private hold({ x, y }: { x: number; y: number }): void {
    const pull = new Phaser.Math.Vector2(x - ANCHOR.x, y - ANCHOR.y).limit(MAX_PULL);
    this.reload?.remove();
    if (!this.ball.isStatic()) this.ball.setStatic(true);
    this.pouch = { x: ANCHOR.x + pull.x, y: ANCHOR.y + pull.y };
    this.ball.setPosition(this.pouch.x, this.pouch.y);
  }

  private release(): void {
    this.hold(this.pouch);
    // The pull may have changed since the last frame's preview.
    this.preview(ANCHOR);
    this.predictor.launch(this.ball, this.shot());
    this.reload = this.time.delayedCall(4000, () => this.hold(this.pouch));
  }

  private buildLevel(): void {
    const solid = (x: number, y: number, width: number, height: number, degrees = 0) => {
      const block = this.add.rectangle(x, y, width, height, 0x5a6f9e);
      this.matter.add.gameObject(block, { isStatic: true });
      return block.setAngle(degrees);
    };
    solid(450, 610, 2000, 100).setFillStyle(0x1f5a55);
    solid(920, 200, 80, 720);
    solid(720, 400, 170, 26, -18);
    solid(500, 500, 40, 120);
    const fork = this.add.graphics().lineStyle(10, 0xc98a55);
    fork.lineBetween(ANCHOR.x, 560, ANCHOR.x, ANCHOR.y + 52);
    for (const side of [-22, 22])
      fork.lineBetween(ANCHOR.x, ANCHOR.y + 56, ANCHOR.x + side, ANCHOR.y);
    this.add.text(16, 14, `Phaser ${Phaser.VERSION}`, {
      font: "16px sans-serif",
      color: "#9dadd4",
    });
  }
}

export const game = new Phaser.Game({
  parent: "slingshot",
  width: 900,
  height: 600,
  backgroundColor: "#19274f",
  audio: { noAudio: true },
  physics: { default: "matter", matter: { gravity: { x: 0, y: 1 } } },
  scene: SlingshotScene,
});
