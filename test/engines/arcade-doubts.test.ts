// What the game's own code may change, and what `exactSteps`, `aim` and `search` then say.
import { describe, expect, it } from "vitest";
import { arcadeGame, centres, expectFlown, tileLayer } from "../support/arcade-games.js";
import { family } from "../support/engines.js";

const FRAME = 1000 / 60;

function expectDoubted(answer, cause: RegExp) {
  expect([answer.ok, answer.reason]).toEqual([false, "not-found"]);
  expect(answer.message).toMatch(cause);
}

describe.each(family("arcade"))("doubts on $name", (engine) => {
  /** A search with one launch to try, which likes any path. */
  const tryOnly = ({ predictor }, ball, velocity, steps = 90) =>
    predictor.search(ball, { vary: () => ({ velocity }), accept: () => true, steps, tries: 1 });

  /** Each puts a wide shelf, whose top is at 384, above a ball at (100, 500). The game lets the ball through it. */
  const shelves = {
    "process callback"({ scene, add }, ball) {
      const shelf = scene.box(0, 400, 9000, 32, true);
      add.collider(ball, shelf, null, () => ball.body.velocity.y > 0);
      return shelf;
    },
    "tile's callback"({ scene, add }, ball) {
      const layer = tileLayer(engine, scene, ["#".repeat(300)]).setPosition(-4800, 384);
      add.collider(
        ball,
        layer.setTileIndexCallback(1, () => ball.body.velocity.y < 0),
      );
    },
    customSeparate({ scene, add }, ball) {
      const shelf = scene.box(0, 400, 9000, 32, true);
      shelf.body.customSeparateY = true;
      add.collider(ball, shelf);
    },
  };

  function underShelf(kind) {
    const game = arcadeGame(engine);
    const ball = game.scene.box(100, 500, 20, 20);
    return { game, ball, shelf: shelves[kind](game, ball), ...game };
  }

  describe.each(Object.keys(shelves))("a collision that a %s decides", (kind) => {
    it("ends the exact steps, unless an onContact rule is about that very pair", () => {
      const { scene, predictor, ball } = underShelf(kind);
      const launch = { velocity: [30, -450], steps: 60 };
      const exactSteps = (bodies) =>
        predictor.predict(ball, { ...launch, rules: [{ bodies, onContact() {} }] }).exactSteps;
      expect([exactSteps([scene.box(9000, -9000, 20, 20)]), exactSteps([ball])]).toEqual([10, 60]);
    });

    it("makes a shot through it not found, where one exists, and leaves other shots alone", () => {
      const { game, scene, predictor, ball } = underShelf(kind);
      const target = { x: 200, y: 250 };
      expectDoubted(predictor.aim(ball, target), new RegExp(`${kind}.*onContact rule`));
      const miss = tryOnly(game, ball, [30, -450]);
      expectDoubted(miss, new RegExp(kind));
      expect(miss.closest.velocity).toEqual({ x: 30, y: -450 });
      expect(predictor.aim(ball, [200, 520])).toMatchObject({ ok: true, exact: true });

      const through = predictor.aim(ball, target, { collide: false, apex: "target" });
      predictor.launch(ball, through);
      expect(centres(scene, ball, through.steps).at(-1)).toBeCloseTo(target.y, 0);
    });
  });

  it("counts a hit on the target as arriving, whatever its process callback says", () => {
    const { predictor, ball, shelf } = underShelf("process callback");
    const shot = predictor.aim(ball, shelf);
    expect([shot.ok, shot.exact, shot.hit.body === shelf.body]).toEqual([true, false, true]);
  });

  it("doubts a shot on account of another body's callback only once that body reaches it", () => {
    const game = arcadeGame(engine, { gravity: { y: 0 } });
    const { scene, add } = game;
    const [ball, crate] = [scene.box(0, 0, 10, 10), scene.box(200, 0, 10, 10)];
    crate.body.setVelocity(300, 0).setBounce(1);
    add.collider(crate, scene.box(250, 0, 10, 99, true), null, () => false);
    add.collider(ball, crate);
    expect(tryOnly(game, ball, [0, 600])).toMatchObject({ ok: true, exact: true });
    const { ok, doubts } = tryOnly(game, ball, [1, 0]);
    expect([ok, doubts[0].message]).toEqual([true, expect.stringMatching(/process callback/)]);
  });

  it.each(["onCollide", "deltaAbsX"])(
    "doubts a shot at a crate that has met a wall with its own %s",
    (key) => {
      const { scene, add, world, predictor } = arcadeGame(engine, { gravity: { y: 0 } });
      const [ball, crate] = [scene.box(0, 0, 10, 10), scene.box(200, 0, 10, 10)];
      const wall = scene.box(250, 0, 10, 99, true);
      crate.body.setVelocity(300, 0).setBounce(1);
      for (const other of [wall, ball]) add.collider(crate, other);
      world.on("collide", () => {});
      const exactSteps = () => predictor.predict(ball, { velocity: [99, 0], steps: 90 }).exactSteps;
      expect(exactSteps()).toBe(90);
      wall.body[key] = key === "deltaAbsX" ? () => 0 : true;
      expect(exactSteps()).toBeLessThan(90);
    },
  );

  it("is exact only up to an overlap with a process callback, which stands in a shot's way", () => {
    const game = arcadeGame(engine, { gravity: { y: 0 } });
    const { scene, add, predictor } = game;
    const [ball, coin] = [scene.box(0, 0, 10, 10), scene.box(102, 0, 10, 10, true)];
    add.overlap(ball, coin, expect.unreachable, () => false);
    add.overlap(ball, tileLayer(engine, scene, ["....", "...."]), null, () => false);
    const { hits, exactSteps } = predictor.predict(ball, { velocity: [300, 0] });
    expect([hits[0].step, exactSteps]).toEqual([19, 18]);
    expect(predictor.aim(ball, coin)).toMatchObject({ ok: true, exact: false });
    expectDoubted(tryOnly(game, ball, [300, 0]), /overlap's process callback/);
  });

  describe("a shot that pushes a crate", () => {
    function level(delta, options = {}, byHand = false) {
      const game = arcadeGame(engine, {}, options);
      const { scene, add } = game;
      const [ball, crate] = [scene.box(100, 588, 24, 24), scene.box(200, 580, 40, 40)];
      for (const { body } of [ball, crate]) body.setCollideWorldBounds(true);
      if (byHand) scene.update = () => scene.physics.collide(ball, crate);
      else add.collider(ball, crate);
      for (let frame = 0; frame < 9; frame++) scene.frame(delta);
      return { game, ball, crate, ...game };
    }

    it("is not found where frames take two steps, but one at the crate or past it is", () => {
      const { game, predictor, ball, crate } = level(2 * FRAME, { syncEachStep: false });
      expectDoubted(tryOnly(game, ball, [300, 0]), /Leave syncEachStep on/);
      expect([predictor.aim(ball, crate).ok, tryOnly(game, ball, [-99, 0]).ok]).toEqual([
        true,
        true,
      ]);
      crate.body.setImmovable(true);
      expect(tryOnly(game, ball, [300, 0]).ok).toBe(true);
    });

    it("is found, and comes true, with short frames or with syncEachStep", () => {
      for (const [delta, syncEachStep] of [
        [FRAME, false],
        [1000 / 144, false],
        [2 * FRAME, true],
      ] as const) {
        const { game, ball } = level(delta, { syncEachStep });
        expect(tryOnly(game, ball, [300, 0])).toMatchObject({ ok: true, exact: true });
        expectFlown(game, ball, { velocity: [300, 0] }, () => delta);
      }
    });

    it("asks for a collider where syncEachStep cannot help", () => {
      const { game, ball } = level(2 * FRAME, { syncEachStep: true }, true);
      expectDoubted(tryOnly(game, ball, [300, 0]), /Use colliders/);
    });
  });
});
