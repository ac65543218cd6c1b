import { createPredictor } from "@truearc/arcade";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { bootPhaser } from "../support/headless-phaser.js";
import { seeded } from "../support/random.js";

/** A player who runs while a key is down, and an enemy on a ledge who lobs bombs at them. */
async function platformer(folder, oneWay, lengthOf) {
  const { scene, frame } = await bootPhaser(folder);
  const { physics } = scene;
  const platforms = physics.add.staticGroup();
  platforms.create(1000, 584, "__DEFAULT").setScale(200, 1).refreshBody();
  platforms.create(100, 400, "__DEFAULT").setScale(4, 0.5).refreshBody();
  const player = physics.add.sprite(500, 550, "__DEFAULT").setDragX(600);
  const bomb = physics.add.image(100, 360, "__DEFAULT").setScale(0.5).disableBody(true, true);
  const game = { key: 0, hits: 0, drifts: [], scene, player };
  physics.add.collider(player, platforms, null, oneWay);
  physics.add.collider(bomb, platforms, () => bomb.disableBody(true, true));
  physics.add.overlap(bomb, player, () => {
    game.hits++;
    bomb.disableBody(true, true);
  });
  scene.onUpdate = () => game.key && player.setVelocityX(90 * game.key);
  const predictor = createPredictor(scene, { onDrift: (drift) => game.drifts.push(drift) });

  game.run = (frames) => {
    for (let left = (frames * 1000) / 60; left > 1; ) {
      const length = lengthOf?.() ?? 1000 / 60;
      frame(length);
      left -= length;
    }
  };
  game.lob = () => {
    const shot = predictor.aim(bomb, player, { from: [100, 340], apex: 100 });
    predictor.predict(bomb, shot);
    predictor.launch(bomb, shot);
    game.run(170);
    return shot;
  };
  game.run(20);
  return game;
}

describe.each(family("arcade"))("a platformer on $name", ({ folder }) => {
  it("hits a running player with 8 lobs of 8, and calls none exact", async () => {
    const game = await platformer(folder);
    const shots = [1, 1, -1, 1, -1, -1, 1, 1].map((key, i) => {
      game.key = key;
      game.run(10 + 7 * i);
      const { ok, exact, doubts } = game.lob();
      return [ok, exact, doubts[0].cause];
    });
    expect(shots).toEqual(Array(8).fill([true, false, "steered"]));
    expect([game.hits, game.drifts]).toEqual([8, []]);
  });

  it("hits a player who stands still, exactly", async () => {
    const game = await platformer(folder);
    expect([game.lob().exact, game.hits]).toEqual([true, 1]);
  });

  const guards = {
    walks: (player, _, delta) => player.setX(player.x + 0.04 * delta),
    sways: (player, time) => player.setX(500 + 150 * Math.sin(time / 450)),
    "turns at two posts"(player) {
      if (player.x > 650) player.setVelocityX(-120);
      else if (player.x < 510) player.setDragX(0).setVelocityX(120);
    },
  };
  describe.each([30, 60, 144])("at an uneven %i Hz", (rate) => {
    it.each(Object.keys(guards))("hits a guard who %s with 3 lobs of 3", async (kind) => {
      const random = seeded(1);
      const game = await platformer(folder, null, () => random.between(970, 1030) / rate);
      game.scene.onUpdate = (time, delta) => guards[kind](game.player, time, delta);
      game.run(600);
      for (let lob = 0; lob < 3; lob++) game.lob();
      expect([game.hits, game.drifts.length]).toEqual([3, 0]);
    });
  });

  const tween = (more) => (game) =>
    game.scene.tweens.add({ targets: game.player, duration: 900, yoyo: true, repeat: -1, ...more });
  it.each([
    ["stands on a one-way platform", () => true, undefined],
    ["is tweened", undefined, tween({ x: 700, ease: "Sine.easeInOut" })],
    ["pulses in scale", undefined, tween({ scaleX: 1.3 })],
  ])("hits a player who %s, and does not call that exact", async (_, oneWay, start) => {
    const game = await platformer(folder, oneWay);
    start?.(game);
    game.run(10);
    const { ok, exact } = game.lob();
    expect([ok, exact, game.hits]).toEqual([true, false, 1]);
  });
});
