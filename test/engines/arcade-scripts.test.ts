// Tweens, chains and path followers, read ahead and then played by a real Phaser.Game.
import { describe, expect, it } from "vitest";
import { readScripts } from "../../packages/core/src/phaser/scripts.js";
import { family } from "../support/engines.js";
import { bootPhaser, FRAME } from "../support/headless-phaser.js";

const host = {
  stepSeconds: 1 / 60,
  stepMilliseconds: FRAME,
  turns: true,
  movedBy: (target) => (target.list ? target.list : target.type ? [target] : []),
};

/** No duration ends just on a frame, where the rounding of the clock would decide. */
const SWING = { duration: 413, yoyo: true, repeat: -1 };

/** Each starts something that moves the sprite, or gives another sprite that it moves. */
const scripts = {
  "an eased yoyo with a delay, a hold and pauses between repeats": ({ tweens }, targets) =>
    void tweens.add({
      ...SWING,
      targets,
      x: 400,
      ease: "Sine.easeInOut",
      delay: 205,
      hold: 105,
      repeatDelay: 55,
    }),
  "two tweens, with relative values and time scales"({ tweens }, targets) {
    tweens.add({ ...SWING, targets, x: "+=90" }).setTimeScale(1.7);
    tweens.add({ targets, y: { from: 20, to: 300 }, angle: 80, duration: 905, loop: 2 });
    tweens.timeScale = 0.8;
  },
  "a looping chain": ({ tweens }, targets) =>
    void tweens.chain({
      targets,
      loop: -1,
      tweens: [
        { x: 300, duration: 310, ease: "Quad.easeOut" },
        { y: "-=50", duration: 210, delay: 90 },
        { x: [0, 80, 30], duration: 410 },
      ],
    }),
  "a container's tween"({ tweens, add }, sprite) {
    tweens.add({ ...SWING, targets: add.container(5, 5, [sprite]), y: 200 });
  },
  "a path follower"({ add }, _sprite, Phaser) {
    const path = new Phaser.Curves.Path(50, 50).lineTo(300, 90).circleTo(60);
    return add.follower(path, 50, 50, "__DEFAULT").startFollow({ ...SWING, duration: 1210 });
  },
};

describe.each(family("arcade"))("scripts on $name", (engine) => {
  it.each(Object.keys(scripts))("says where %s takes a sprite, in each frame", async (name) => {
    for (const lead of [1, 37]) {
      const { scene, frame, Phaser } = await bootPhaser(engine.folder);
      const image = scene.add.image(100, 100, "__DEFAULT");
      const sprite = scripts[name](scene, image, Phaser) ?? image;
      for (let i = 0; i < lead; i++) frame();
      const script = readScripts(scene.sys, host).get(sprite);
      const place = () => sprite.getWorldTransformMatrix();
      const { tx, ty } = place();
      const { rotation } = sprite;
      let farthest = 0;
      for (let step = 1; step <= 150; step++) {
        frame();
        const { x, y, angle } = script(step / 60);
        const real = [place().tx - tx, place().ty - ty, sprite.rotation - rotation];
        expect([x, y, angle]).toEqual(real.map((value) => expect.closeTo(value, 3)));
        farthest = Math.max(farthest, Math.hypot(x, y));
      }
      expect(farthest).toBeGreaterThan(30);
    }
  });

  it("runs no code of the game's, and has no script for a size or a paused tween", async () => {
    const { scene } = await bootPhaser(engine.folder);
    const [moved, pulsing, paused, faded] = [0, 1, 2, 3].map(() =>
      scene.add.image(0, 0, "__DEFAULT"),
    );
    const never = () => expect.unreachable();
    const callbacks = { onUpdate: never, onYoyo: never, onRepeat: never, onStart: never };
    scene.tweens
      .add({ ...SWING, ...callbacks, targets: moved, x: never, y: 99 })
      .on("update", never);
    scene.tweens.add({ ...SWING, targets: pulsing, scale: 2 });
    scene.tweens.add({ ...SWING, targets: paused, x: 9, paused: true });
    scene.tweens.add({ ...SWING, targets: faded, alpha: 0 });
    const found = readScripts(scene.sys, host);
    expect([...found.keys()]).toEqual([moved, pulsing]);
    expect(found.get(pulsing)).toBeUndefined();
    expect(found.get(moved)(2)).toMatchObject({ x: 0, y: expect.toSatisfy((y) => y > 0) });
    expect([moved.x, moved.y]).toEqual([0, 0]);
  });
});
