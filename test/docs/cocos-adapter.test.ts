import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import b2 from "@cocos/box2d";
import { afterAll, expect, it } from "vitest";
import { expectError, gap } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

const page = readFileSync(join(import.meta.dirname, "../../docs/adapters.md"), "utf8");
const scratch = join(import.meta.dirname, "extracted-adapter");
mkdirSync(scratch, { recursive: true });
writeFileSync(join(scratch, "adapter.js"), page.match(/```js\n(.*?)```/s)[1]);
afterAll(() => rmSync(scratch, { recursive: true }));
const { createPredictor } = await import(join(scratch, "adapter.js"));

/** In metres: what Float32 vectors lose over a flight of some seconds and tens of metres. */
const ROUNDING = 2e-3;

function game({ hz = 60, gravity = -10, offset = 0, ...settings } = {}) {
  const world = new b2.World({ x: 0, y: gravity });
  const body = world.CreateBody({ type: b2.BodyType.b2_dynamicBody, ...settings });
  body.CreateFixture({ shape: new b2.CircleShape(0.3).Set({ x: offset, y: 0 }), density: 1 });
  /** Steps the real world, and gives the centre at a step that may be fractional. */
  function centreAfter(steps, beforeStep) {
    const centres = [body.GetWorldCenter().Clone()];
    for (let step = 0; step < steps; step++) {
      beforeStep?.();
      world.Step(1 / hz, 10, 10);
      centres.push(body.GetWorldCenter().Clone());
    }
    const [a, b] = [centres[Math.floor(steps)], centres.at(-1)];
    return { x: a.x + (b.x - a.x) * (steps % 1), y: a.y + (b.y - a.y) * (steps % 1) };
  }
  return { world, body, centreAfter, predictor: createPredictor(world, 1 / hz) };
}

it("hits a target on the high and the low arc at a fixed speed", () => {
  for (let seed = 0; seed < 40 * SCALE; seed++) {
    const steps = ["low", "high"].map((arc) => {
      const random = seeded(seed);
      const { body, centreAfter, predictor } = game({
        hz: random.pick([30, 60, 120]),
        gravity: random.pick([-10, 10]),
        gravityScale: random.between(0.7, 1.2),
        linearDamping: random.between(0, 0.2),
        offset: random.between(0, 0.5),
        angle: random.between(0, 6),
      });
      const from = [random.between(-3, 3), random.between(-2, 2)];
      const target = { x: random.pick([-1, 1]) * random.between(6, 14), y: random.between(-2, 2) };
      const shot = predictor.aim(body, target, { from, speed: 20, arc, collide: false });
      expect([shot.ok, shot.exact]).toEqual([true, false]);
      expect(Math.hypot(shot.velocity.x, shot.velocity.y)).toBeCloseTo(20, 6);
      predictor.launch(body, shot);
      expect(gap(centreAfter(shot.steps), target), `${seed} ${arc}`).toBeLessThan(ROUNDING);
      return shot.steps;
    });
    expect(steps[1]).toBeGreaterThan(steps[0]);
  }
});

it("predicts wind, a pending force and spin to within rounding, and calls no step exact", () => {
  const { body, centreAfter, predictor } = game({ linearDamping: 0.3, angularDamping: 0.5 });
  const wind = { x: -0.5, y: 0 };
  body.SetAngularVelocity(4);
  body.ApplyForceToCenter({ x: 40, y: 9 });
  const options = { velocity: [5, 9], forceEachStep: wind, collide: false };
  const [path, flight] = [predictor.predict(body, options), predictor.flight(body, options)];
  predictor.launch(body, options);
  const real = centreAfter(180, () => body.ApplyForceToCenter(wind));
  for (const each of [path, flight]) {
    expect(gap(each.at(180).position, real)).toBeLessThan(ROUNDING);
    expect(each.at(180).angle).toBeCloseTo(body.GetAngle(), 6);
  }
  expect(path.exactSteps).toBe(0);
});

it("jumps, putts and searches", () => {
  const collide = false;
  const side = game();
  const jump = side.predictor.jump(side.body, 3, { collide });
  side.predictor.launch(side.body, jump);
  expect(side.centreAfter(jump.steps).y).toBeCloseTo(3, 3);

  const table = game({ gravity: 0, linearDamping: 1, allowSleep: false });
  table.predictor.launch(table.body, table.predictor.putt(table.body, [4, 3], { collide }));
  expect(gap(table.centreAfter(1200), { x: 4, y: 3 })).toBeLessThan(ROUNDING);

  const { body, predictor, centreAfter } = game();
  const shot = predictor.search(body, {
    vary: (t) => ({ velocity: [10 * t, 8] }),
    score: (path) => Math.abs(path.at(path.steps).position.x - 7),
    solidAt: ({ y }) => y < -1,
    tries: 30,
    collide,
  });
  predictor.launch(body, shot);
  expect(centreAfter(shot.steps)).toEqual({ x: expect.closeTo(7, 2), y: expect.closeTo(-1, 0) });
});

it("throws unsupported for what it has no tier for", () => {
  const { body, predictor } = game();
  const path = predictor.predict(body, { collide: false });
  const copies = /cannot copy its world.*collide: false/;
  expectError("unsupported", copies, () => predictor.predict(body));
  expectError("unsupported", copies, () => predictor.aim(body, [5, 0]));
  expectError("unsupported", copies, () => predictor.jump(body, 2));
  expectError("unsupported", copies, () =>
    predictor.search(body, { vary: () => ({ velocity: [1, 1] }), accept: () => true }),
  );
  expectError("unsupported", /^watch needs/, () => predictor.watch(body, path, () => {}));
  expectError("unsupported", /^addRule needs/, () => predictor.addRule({ beforeStep() {} }));
  expectError("unsupported", /^follow needs/, () => predictor.follow(body, [[1, 1]], { speed: 1 }));
  expectError("unsupported", /by from and velocity/, () =>
    predictor.launch(body, { impulse: [1, 0] }),
  );
});
