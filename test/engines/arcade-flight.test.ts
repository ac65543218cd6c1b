import { describe, expect, it } from "vitest";
import { arcadeGame, centres, expectFlown } from "../support/arcade-games.js";
import { family } from "../support/engines.js";
import { gap } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

const SETTINGS = {
  "linear drag": (body) => body.setDrag(100, 20),
  damping: (body) => body.setDamping(true).setDrag(0.5),
  "damping on one axis": (body) => body.setDamping(true).setDragX(0.3),
  acceleration: (body) => body.setAcceleration(-60, 0).setDrag(50),
  maxVelocity: (body) => body.setMaxVelocity(280, 400),
  maxSpeed: (body) => body.setMaxSpeed(420),
};

const at = (xy, step) => {
  const [i, t] = [2 * Math.floor(step) - 2, step % 1];
  const blend = (j) => (t ? xy[j] + (xy[j + 2] - xy[j]) * t : xy[j]);
  return { x: blend(i), y: blend(i + 1) };
};

describe.each(family("arcade"))("free flight on $name", (engine) => {
  it("flies any mix of drags, acceleration, caps, spin, scale and offset to the bit", () => {
    for (let seed = 0; seed < 80 * SCALE; seed++) {
      const random = seeded(seed);
      const game = arcadeGame(engine, {
        fps: random.pick([30, 60, 144]),
        gravity: { y: random.pick([0, 300]) },
      });
      const sprite = game.scene.box(random.between(0, 900), 100.1, 31, 17);
      const { body } = sprite;
      for (const set of Object.values(SETTINGS)) if (random.chance(0.3)) set(body);
      if (random.chance(0.5))
        sprite.setScale(random.between(-2, 2), 1.3).setAngle(random.between(-180, 180));
      if (random.chance(0.5)) body.setOffset(3.3, -1).setAngularDrag(random.pick([0, 200]));
      const launch = {
        velocity: [random.between(-600, 600), random.pick([0, -350])],
        angularVelocity: random.pick([undefined, 400, -2000]),
        from: random.pick([undefined, [12.3, 45.6]]),
        steps: 500,
      };
      const path = expectFlown(game, sprite, launch);
      expect(path.at(500), `seed ${seed}`).toMatchObject({
        velocity: {
          x: expect.closeTo(body.velocity.x, 300),
          y: expect.closeTo(body.velocity.y, 300),
        },
        angle: body.rotation * (Math.PI / 180),
        angularVelocity: body.angularVelocity,
      });
    }
  });

  describe.each(Object.entries(SETTINGS))("with %s", (_name, set) => {
    const setUp = () => {
      const game = arcadeGame(engine);
      const sprite = game.scene.box(0, 0, 16, 16);
      set(sprite.body);
      return { ...game, sprite };
    };

    it("has a flight with the engine's positions, apex and crossings", () => {
      const { scene, predictor, sprite } = setUp();
      const launch = { velocity: [330, -450] };
      const flight = predictor.flight(sprite, launch);
      predictor.launch(sprite, launch);
      const real = centres(scene, sprite, 900);
      for (const step of [1, 33.5, 180, 900])
        expect(gap(flight.at(step).position, at(real, step))).toBeLessThan(1e-8);
      expect(flight.apex.position.y).toBeCloseTo(Math.min(...real.filter((_, i) => i % 2)), 8);
      expect(flight.crossings({ y: -50 }).map((step) => at(real, step).y)).toEqual([
        expect.closeTo(-50, 8),
        expect.closeTo(-50, 8),
      ]);
    });

    it.each([
      {},
      { steps: 80 },
      { apex: 120 },
      { elevation: 1 },
      { speed: 380 },
      { speed: 380, arc: "high" },
    ])("aims with %o", (options) => {
      const { scene, predictor, sprite } = setUp();
      const target = { x: 140, y: -30 };
      const shot = predictor.aim(sprite, target, options);
      expect([shot.ok, shot.exact], shot.message).toEqual([true, true]);
      predictor.launch(sprite, shot);
      expect(
        gap(at(centres(scene, sprite, Math.ceil(shot.steps)), shot.steps), target),
      ).toBeLessThan(1e-4);
    });

    it("jumps to a height", () => {
      const { scene, predictor, sprite } = setUp();
      predictor.launch(sprite, predictor.jump(sprite, 100));
      expect(Math.min(...centres(scene, sprite, 120).filter((_, i) => i % 2))).toBeCloseTo(-100, 4);
    });
  });

  it("aims at a long fall, for which a free arc would start above the cap", () => {
    const { scene, predictor } = arcadeGame(engine);
    const [first, second] = [0, 1].map(() => scene.box(0, 0, 16, 16));
    for (const { body } of [first, second]) body.setMaxVelocity(1000, 250);
    first.body.setVelocity(80, -100);

    const target = at(centres(scene, first, 240), 240);
    const shot = predictor.aim(second, target, { from: [0, 0], steps: 240 });
    predictor.launch(second, shot);
    expect(gap(at(centres(scene, second, 240), 240), target)).toBeLessThan(1e-4);
  });

  it("gives no shot where a cap or drag puts the target out of reach", () => {
    const { scene, predictor } = arcadeGame(engine);
    const sprite = scene.box(0, 0, 16, 16);
    sprite.body.setMaxVelocity(200, 200);
    expect(predictor.aim(sprite, [50, -100]).ok).toBe(false);
    expect(predictor.aim(sprite, [50, -50]).ok).toBe(true);
  });

  it("does not rule out a launch within maxVelocity that the body's maxSpeed bends", () => {
    const { scene, predictor } = arcadeGame(engine, { gravity: { y: 600 } });
    const [first, second] = [0, 1].map(() => scene.box(0, 0, 12, 12));
    for (const { body } of [first, second]) body.setMaxSpeed(437);
    first.body.setVelocity(440, -200);

    const target = at(centres(scene, first, 89), 89);
    const shot = predictor.aim(second, target, { from: [0, 0], maxVelocity: [445, 205] });
    expect(shot.reason).not.toBe("out-of-range");
  });

  it("gives a damped ball's place at any time and where it stops, and putts one with linear drag", () => {
    const { scene, predictor } = arcadeGame(engine, { gravity: { y: 0 } });
    const ball = scene.disc(100, 100, 8);
    ball.body.setDamping(true).setDrag(0.2).setVelocity(400, -150);
    const flight = predictor.flight(ball);
    const real = centres(scene, ball, 900);
    expect(gap(flight.at(1.5 * 60).position, at(real, 90))).toBeLessThan(1e-9);
    expect(gap(flight.rest, ball.body.center)).toBeLessThan(1e-9);

    ball.body.setDamping(false).setDrag(90);
    predictor.launch(ball, predictor.putt(ball, [500, 220]));
    expect(gap(at(centres(scene, ball, 400), 400), { x: 500, y: 220 })).toBeLessThan(1e-3);
  });
});
