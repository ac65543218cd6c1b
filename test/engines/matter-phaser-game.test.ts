// Whole Phaser games, with their own loop, sprites and tweens.
import { createPredictor } from "@truearc/matter/phaser";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { bootPhaser } from "../support/headless-phaser.js";
import { expectError } from "../support/oracle.js";

const FOLDERS = {
  "Phaser 4": "phaser",
  "Phaser 3.90": "phaser-3",
  "Phaser 3.80": "phaser-3.80",
  "Phaser 3.60": "phaser-3.60",
};

const tested = Object.keys(FOLDERS).filter(
  (name) => name === "Phaser 4" || engines.some((engine) => engine.name === name),
);

describe.each(tested)("a Matter game in %s", (name) => {
  async function level() {
    const matter = { runner: { isFixed: true } };
    const { scene, frame } = await bootPhaser(FOLDERS[name], { default: "matter", matter });
    const image = (x, y, options) => scene.matter.add.image(x, y, "__DEFAULT", null, options);
    const floor = image(400, 500, { isStatic: true }).setScale(40, 1);
    const ball = image(100, 300).setCircle(12).setBounce(0.7);
    const predictor = createPredictor(scene, { onDrift: false });
    for (let i = 0; i < 3; i++) frame();

    /** Plays a path's steps. Gives the number that were true to the bit, and the largest error. */
    function play(path) {
      const errors = [];
      const note = () => {
        const step = errors.length + 1;
        const { x, y } = path.body.position;
        errors.push(Math.hypot(x - path.xy[2 * step], y - path.xy[2 * step + 1]));
      };
      scene.matter.world.on("afterupdate", note);
      while (errors.length < path.steps) frame();
      scene.matter.world.off("afterupdate", note);
      errors.length = path.steps;
      const first = errors.findIndex((error) => error > 0);
      return { agreed: first < 0 ? path.steps : first, worst: Math.max(...errors) };
    }

    return { scene, frame, image, floor, ball, predictor, play };
  }

  it("has no doubt where Phaser passes collisions on to nobody", async () => {
    const { ball, predictor, play } = await level();
    const path = predictor.predict(ball);
    expect([path.hits.length > 0, path.doubts, play(path).agreed]).toEqual([true, [], 180]);
  });

  const listeners = {
    "the world's collisionstart": ({ scene }, hear) =>
      scene.matter.world.on("collisionstart", hear),
    "the world's collisionend": ({ scene }, hear) => scene.matter.world.on("collisionend", hear),
    setOnCollide: ({ floor }, hear) => floor.setOnCollide(hear),
    setOnCollideActive: ({ ball }, hear) => ball.setOnCollideActive(hear),
    setOnCollideEnd: ({ ball }, hear) => ball.setOnCollideEnd(hear),
    setOnCollideWith: ({ ball, floor }, hear) => ball.setOnCollideWith(floor, hear),
    "a sprite's collide event": ({ floor }, hear) => floor.on("collide", hear),
  };

  it.each(Object.keys(listeners))("is doubted from where %s would run", async (kind) => {
    const game = await level();
    const { scene, ball, predictor, play } = game;
    // This leaves a recording that knows of no listener.
    predictor.predict(ball);
    let step = 0;
    const heard = [];
    scene.matter.world.on("beforeupdate", () => step++);
    listeners[kind](game, () => heard.push(step));
    const path = predictor.predict(ball);
    expect(heard).toEqual([]);
    play(path);
    expect(path.doubts[0]).toMatchObject({ step: heard[0], cause: "listener" });
  });

  it("is not doubted for a callback on a body that the path never touches", async () => {
    const { image, ball, predictor } = await level();
    const far = image(700, 100, { isStatic: true }).setOnCollide(() => {});
    ball.setOnCollideWith(far, () => {});
    expect(predictor.predict(ball).doubts).toEqual([]);
  });

  it("predicts the bodies of an imageStack, which are in the world twice", async () => {
    const { scene, frame, predictor, play } = await level();
    const stack = scene.matter.add.imageStack("__DEFAULT", null, 300, 300, 2, 2);
    frame();
    const path = predictor.predict(stack.bodies[0], { steps: 90 });
    expect([path.exactSteps, play(path).agreed]).toEqual([90, 90]);
  });

  it.each([1, 0.5])(
    "reads a tween that slides a wall in, at a time scale of %s",
    async (timeScale) => {
      const { scene, frame, image, ball, predictor, play } = await level();
      const wall = image(700, 400, { isStatic: true }).setScale(1, 8);
      scene.matter.world.engine.timing.timeScale = timeScale;
      scene.tweens.add({ targets: wall, x: 260, duration: 500, ease: "Sine.easeInOut" });
      ball.setVelocity(6, -3);
      for (let i = 0; i < 3; i++) frame();
      const path = predictor.predict(ball, { steps: 100 });
      const { agreed, worst } = play(path);
      expect(path.hits[0].body).toBe(wall.body);
      expect(path.doubts[0]).toMatchObject({ cause: "steered" });
      expect(path.exactSteps).toBeGreaterThan(10);
      expect(agreed).toBeGreaterThanOrEqual(path.exactSteps);
      expect(worst).toBeLessThan(1);
    },
  );

  it("doubts a path from where it meets a sprite whose scale is tweened", async () => {
    const { scene, frame, floor, ball, predictor, play } = await level();
    scene.tweens.add({ targets: floor, scaleY: 1.5, duration: 2000 });
    for (let i = 0; i < 3; i++) frame();
    const path = predictor.predict(ball, { steps: 100 });
    expect(path.doubts[0]).toMatchObject({ cause: "steered" });
    expect(play(path).agreed).toBeGreaterThanOrEqual(path.exactSteps);
  });

  it("refuses the old predictor after a restart", async () => {
    const { scene, frame, predictor } = await level();
    scene.scene.restart();
    frame();
    expectError("disposed", /restarted/, () => predictor.addRule({ beforeStep() {} }));
    predictor.dispose();
  });

  it("takes a Group and a Composite for their bodies, and gives a rule the sprite", async () => {
    const { scene, floor, ball, predictor } = await level();
    const { composite } = scene.matter;
    const nested = composite.add(composite.create(), composite.create({ bodies: [floor.body] }));
    for (const ignore of [scene.add.group([floor]), nested])
      expect(predictor.predict(ball, { ignore }).hits).toEqual([]);
    const met = new Set();
    predictor.predict(ball, {
      rules: [{ bodies: [ball], onHit: ({ other }) => void met.add(other.gameObject) }],
    });
    expect([met.size, met.has(floor)]).toEqual([1, true]);
  });

  it("flies a sprite that was scaled since its last step at its new size", async () => {
    const { ball, predictor, play } = await level();
    ball.setScale(3);
    expect(play(predictor.predict(ball)).agreed).toBe(180);
  });
});
