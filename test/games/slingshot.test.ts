import { createPredictor as onArcade } from "@truearc/arcade";
import { createPredictor as onMatter } from "@truearc/matter/phaser";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { bootPhaser } from "../support/headless-phaser.js";
import { gap } from "../support/oracle.js";

describe.runIf(family("matter").length)("a slingshot on Phaser's Matter", () => {
  /** A bird that is dragged while static, and pigs that die when it hits them. */
  async function slingshot(options) {
    const { scene, frame } = await bootPhaser("phaser", { default: "matter" });
    const { matter } = scene;
    matter.add.rectangle(400, 590, 2000, 60, { isStatic: true });
    const pigs = [520, 600, 680].map((x) => {
      matter.add.image(x, 544, "__DEFAULT");
      return matter.add.image(x, 512, "__DEFAULT").setCircle(16);
    });
    const bird = matter.add.image(150, 450, "__DEFAULT").setCircle(14).setStatic(true);
    matter.world.on("collisionstart", ({ pairs }) => {
      for (const { bodyA, bodyB } of pairs) {
        const both = [bodyA.gameObject, bodyB.gameObject];
        if (both.includes(bird)) pigs.find((pig) => both.includes(pig))?.destroy();
      }
    });
    const drifts = [];
    const predictor = onMatter(scene, { onDrift: (drift) => drifts.push(drift), ...options });
    for (let i = 0; i < 60; i++) frame();

    function shoot(pig, surprises = false) {
      bird.setStatic(true);
      for (let i = 0; i < 10; i++) {
        bird.setPosition(150 - 4 * i, 450 + 2 * i);
        frame();
      }
      const shot = predictor.aim(bird, pig, { apex: 150 });
      const path = predictor.predict(bird, { velocity: shot.velocity, steps: 150 });
      bird.setStatic(false).setVelocity(shot.velocity.x, shot.velocity.y);
      const errors = Array.from({ length: 150 }, (_, i) => {
        frame();
        return gap(bird.body.position, path.at(i + 1).position);
      });
      if (!surprises) expect(Math.max(0, ...errors.slice(0, path.exactSteps))).toBeLessThan(1e-6);
      return path;
    }
    return { pigs, drifts, shoot };
  }

  it("kills 3 pigs of 3, and doubts each path from its first hit", async () => {
    const { pigs, drifts, shoot } = await slingshot();
    for (const pig of pigs.toReversed()) {
      const { doubts, hits } = shoot(pig);
      expect([doubts[0].cause, doubts[0].step, pig.active]).toEqual([
        "listener",
        hits[0].step,
        false,
      ]);
    }
    expect(drifts.map(({ message }) => /listener.*addRule/.test(message))).toEqual([
      true,
      true,
      true,
    ]);
  });

  it("stops trusting the listener once it has killed a pig", async () => {
    const { pigs, shoot } = await slingshot({ trustListeners: true });
    const causes = [2, 1].map((i) => shoot(pigs[i], i === 2).doubts[0]?.cause);
    expect(causes).toEqual([undefined, "listener"]);
  });
});

describe.each(family("arcade"))("a slingshot on $name", ({ folder }) => {
  /** Previews a held bird, lets `release` go with the game's own calls, and gives the drifts. */
  async function drifts({ hold, release, update, preview, watched }) {
    const { scene, frame } = await bootPhaser(folder);
    const bird = scene.physics.add.image(100, 400, "__DEFAULT").setBounce(0.5);
    const wall = scene.physics.add.staticImage(500, 400, "__DEFAULT").setScale(1, 9).refreshBody();
    const game = { scene, bird, wall };
    const all = [];
    const onDrift = (drift) => all.push(drift);
    const predictor = onArcade(scene, { onDrift: !watched && onDrift });
    Object.assign(bird.body, { moves: false, allowGravity: false });
    hold?.(game);
    frame();
    const path = predictor.predict(bird, { velocity: [300, -250], gravityScale: 1, ...preview });
    if (watched) predictor.watch(bird, path, onDrift);
    Object.assign(bird.body, { moves: true, allowGravity: true }).setVelocity(300, -250);
    release?.(game);
    scene.onUpdate = () => update?.(game);
    for (let i = 0; i < 180; i++) frame();
    return all.map(({ cause, step, message }) => ({ cause, step, message }));
  }
  const collide = ({ scene, bird, wall }, callback) =>
    scene.physics.add.collider(bird, wall, callback);

  it("is silent when the preview has the gravity that the release turns on", async () => {
    expect(await drifts({ hold: collide })).toEqual([]);
  });

  it("names gravityScale when it has not", async () => {
    expect(await drifts({ preview: { gravityScale: undefined } })).toMatchObject([
      { cause: "gravity", step: 1, message: expect.stringMatching(/gravityScale: 1/) },
    ]);
  });

  it("names colliders that are added only on release", async () => {
    expect(await drifts({ release: collide })).toMatchObject([
      { cause: "contact", message: expect.stringMatching(/colliders before you predict/) },
    ]);
  });

  describe.each([false, true])("with watch: %s", (watched) => {
    it("is silent on a bird that is turned to face its velocity", async () => {
      const update = ({ bird }) => bird.setRotation(bird.body.velocity.angle());
      expect(await drifts({ hold: collide, update, watched })).toEqual([]);
    });

    it("names a callback that disables the bird", async () => {
      const hold = (game) => collide(game, () => game.bird.disableBody());
      expect(await drifts({ hold, watched })).toMatchObject([
        { cause: "contact", message: expect.stringMatching(/removed or disabled/) },
      ]);
    });

    it("says nothing of world.wrap until the bird crosses the edge", async () => {
      const update = ({ scene, bird }) => scene.physics.world.wrap(bird, 16.3);
      const crossing = { cause: "moved", step: expect.toSatisfy((step) => step > 100) };
      expect(await drifts({ update, watched })).toMatchObject(watched ? [crossing] : []);
    });
  });
});
