import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createPredictor } from "@truearc/matter";
import { afterEach, describe, expect, it } from "vitest";
import { intactTest } from "../../packages/matter/src/engine/overrides.js";
import { family, versions } from "../support/engines.js";
import { MatterSim } from "../support/matter-sim.js";
import { agreement, expectDoubt, expectExact, gap, record, snapshot } from "../support/oracle.js";

const require = createRequire(import.meta.url);

it("knows the step functions of every supported version, minified too, for Matter's own", () => {
  const modules = versions.filter((each) => each.family === "matter").map(({ module }) => module);
  for (const name of ["matter-js", "matter-0.19"])
    modules.push(require(`${name}/build/matter.min.js`));
  expect(modules.map((module) => intactTest(module)())).toEqual(modules.map(() => true));
});

it.each(versions.filter((each) => each.family === "matter"))(
  "finds that $name passes the probe, and so flies open air without the engine",
  (engine) => {
    const sim = engine.create();
    const body = sim.ball(0, 0, { compound: true });
    const { Axes } = engine.module;
    const { rotate } = Axes;
    const counters = sim.counters();
    sim.predictor.predict(body);
    expect(sim.counters()).toEqual(counters);
    Axes.rotate = () => expect.unreachable();
    try {
      expect(sim.predictor.predict(body, { angularVelocity: 1, collide: false }).steps).toBe(180);
    } finally {
      Axes.rotate = rotate;
    }
  },
);

const edits = {
  gravity: ["force.y += body.mass", "force.y += 0.5 * body.mass"],
  drag: ["1 - body.frictionAir *", "1 - 2 * body.frictionAir *"],
  torque: ["(body.torque / body.inertia)", "(2 * body.torque / body.inertia)"],
  sleep: ["body.sleepCounter += 1", "body.sleepCounter += 2"],
};

it.each(Object.keys(edits))("follows a Matter whose formula for %s has been edited", (name) => {
  const source = readFileSync(require.resolve("matter-js"), "utf8");
  expect(source).toContain(edits[name][0]);
  const loaded = {};
  new Function("exports", source.replace(...edits[name]))(loaded);
  const { Matter: matter } = loaded;
  const world = matter.Engine.create();
  const host = {
    engine: world,
    createPredictor: (options) => createPredictor(world, { matter, ...options }),
  };
  const sim = new MatterSim(matter, host, { sleep: true, gravity: [0, -0.01] });
  const body = Object.assign(sim.ball(0, 0, { damping: 3 }), { torque: 1e-3 });
  expectExact(sim, body, { velocity: [1, 1] });
});

describe.each(family("matter").filter((engine) => !engine.phaser))(
  "the game's code in $name",
  (engine) => {
    const Matter = engine.module;
    const saved = [Matter.Engine, Matter.Body, Matter.Detector, Matter.Resolver].map((module) => [
      module,
      { ...module },
    ]);
    afterEach(() => {
      for (const [module, functions] of saved) Object.assign(module, functions);
    });

    it("runs a plugin with the real delta, on copies of its state", () => {
      class Tank {
        litres = 30;
      }
      Matter.before("Engine.update", ({ world, plugin, timing }, delta) => {
        plugin.gusts.push(delta * timing.timeScale);
        for (const body of Matter.Composite.allBodies(world)) {
          if (body.plugin.tank && body.plugin.tank.litres-- > 0)
            body.force.y -= 1e-4 * delta * body.mass;
          if (body.stats) body.force.x += 1e-8 * (body.stats.age++ + plugin.gusts.length);
          if (body.plugin.chases)
            body.force.x += 1e-7 * (body.plugin.chases.position.x - body.position.x);
        }
      });
      const sim = engine.create({ hz: 90 });
      const [body, hare] = [sim.ball(3, 0), sim.ball(20, 0)];
      sim.world.plugin.gusts = [];
      sim.world.timing.timeScale = 0.8;
      Object.assign(body.plugin, { tank: new Tank(), chases: hare });
      hare.stats = { age: 0 };
      const { predictor } = sim;
      sim.step();
      const before = snapshot(sim.world);
      predictor.predict(body, { velocity: [4, 4] });
      expect(snapshot(sim.world) === before).toBe(true);
      expectExact(sim, body, { velocity: [4, 4], collide: false });
    });

    it.runIf(Matter === require("matter-js"))(
      "runs matter-wrap, on a body and on a composite",
      () => {
        const { update } = Matter.Engine;
        const wrap = require("matter-wrap");
        const plugin = wrap.MatterWrap ?? wrap;
        plugin.install(Matter);
        expect(Matter.Engine.update).not.toBe(update);
        const sim = engine.create({ gravity: [0, 0] });
        const [lone, first, second] = [-2, 0, 1].map((y) => sim.ball(0, y, { added: y < 0 }));
        const pair = Matter.Composite.add(Matter.Composite.create(), [first, second]);
        Matter.Composite.add(sim.world.world, pair);
        lone.plugin.wrap = pair.plugin.wrap = {
          min: { x: -100, y: -100 },
          max: { x: 100, y: 100 },
        };
        for (const body of [lone, second]) sim.setVelocity(body, { x: 6, y: 0 });
        const path = expectExact(sim, first, { velocity: [6, 0], also: [lone] });
        for (const each of [path, ...path.others])
          expect(each.at(180).position.x).toBeLessThan(150);
      },
    );

    it("tells what a plugin does between steps from what the game does, and leaves no wrapper", () => {
      const sim = engine.create();
      const [ball, kite] = [sim.ball(0, 0), sim.ball(0, 90)];
      const { predictor } = sim;
      sim.step();
      Matter.before("Engine.update", ({ world }) => {
        for (const body of world.bodies) body.force.x += 1e-4;
      });
      Matter.after("Engine.update", ({ world }) => {
        for (const body of world.bodies) Matter.Body.translate(body, { x: 0, y: 0.1 });
      });
      const { update } = Matter.Engine;
      sim.run(90);
      expectExact(sim, ball, { velocity: [1, 1], steps: 30 });

      const blow = () => sim.applyForce(kite, { x: 2e-4, y: 0 });
      record(sim, kite, 30, blow);
      const path = predictor.predict(kite, { steps: 60 });
      expect(path.doubts[0]).toMatchObject({ cause: "steered" });
      expect(gap(record(sim, kite, 60, blow)[60], path.at(60).position)).toBeLessThan(1e-6);
      predictor.dispose();
      expect(Matter.Engine.update).toBe(update);
    });

    it("undoes what a plugin does to a live body that it closes over, and is exact only until then", () => {
      const sim = engine.create();
      const player = sim.ball(0, 0, { compound: true });
      Matter.before("Engine.update", ({ timing }) => {
        if (timing.timestamp < 160) return;
        Matter.Body.applyForce(player, { x: 0, y: 0 }, { x: 1e-4, y: 0 });
        Matter.Body.rotate(player, 0.1);
        Matter.Body.translate(player, { x: 1, y: 0 });
      });
      const { predictor } = sim;
      const before = snapshot(sim.world);
      const path = predictor.predict(player);
      expectDoubt(sim, player, /moves a live body/);
      expect(snapshot(sim.world) === before).toBe(true);
      expect([path.exactSteps, agreement(sim, path)]).toEqual([10, 10]);
    });

    it("does not call a path exact where a rule and a plugin would act in another order", () => {
      Matter.before("Engine.update", ({ world }) => {
        for (const body of world.bodies) body.force.x += 1e-5 * Matter.Body.getVelocity(body).y;
      });
      const sim = engine.create();
      const body = sim.ball(0, 0);
      sim.predictor.addRule({
        beforeStep(self, { step }) {
          if (step === 20) self.setVelocity([0, 5]);
        },
      });
      const path = sim.predictor.predict(body);
      expect([path.exactSteps, agreement(sim, path)]).toEqual([20, 20]);
    });

    it("is exact only up to the first hit if the game has hooked the velocity solver", () => {
      Matter.after("Resolver.solveVelocity", (pairs) => {
        if (pairs.length) pairs[0].collision.parentB.anglePrev -= 1e-3;
      });
      const sim = engine.create();
      sim.floor();
      const path = sim.predictor.predict(sim.ball(0, 3));
      expect(path.exactSteps).toBe(path.hits[0].step - 1);
      expect(agreement(sim, path)).toBeGreaterThanOrEqual(path.exactSteps);
    });

    const overrides = {
      "a wrapper around Body.update"() {
        const { update } = Matter.Body;
        Matter.Body.update = (body, delta) => {
          body.force.x -= 1e-5 * body.mass;
          update(body, delta);
        };
      },
      "its own gravity"() {
        Matter.Engine._bodiesApplyGravity = (bodies, { y, scale }) => {
          for (const body of bodies)
            body.force.y += body.isStatic ? 0 : body.mass * y * scale * body.heavy;
        };
      },
      "its own filter"() {
        Matter.Detector.canCollide = (a, b) => a.team === b.team;
      },
    };

    it.each(Object.keys(overrides))(
      "is exact with %s, set before or after the predictor",
      (name) => {
        for (const early of [true, false]) {
          if (early) overrides[name]();
          const sim = engine.create();
          sim.floor().collisionFilter.team = "level";
          const body = Object.assign(sim.ball(0, 3), { heavy: 0.5 });
          sim.predictor.predict(body);
          if (!early) overrides[name]();
          expectExact(sim, body, { velocity: [2, 2] });
          expectExact(sim, body, { from: [0, 900], velocity: [2, 2], collide: false, steps: 30 });
          for (const [module, functions] of saved) Object.assign(module, functions);
        }
      },
    );
  },
);

describe.each(family("matter").filter(({ phaser }) => !phaser))("on $name", (engine) => {
  const { Bodies, Composite, Engine } = engine.module;

  it("a composite of the game's own class is copied, and its bodies stay where they are", () => {
    class Sprite {
      texture = new Date();
    }
    class Tower {
      sprite = new Sprite();
    }
    const sim = engine.create();
    sim.floor();
    const ball = sim.ball(-4, 1);
    const crate = Bodies.rectangle(0, sim.point(0, 3).y, 24, 24);
    const tower = Object.assign(new Tower(), Composite.create());
    Composite.add(sim.world.world, Composite.add(tower, crate));
    // A body that is in the world twice has the whole world copied.
    Composite.add(sim.world.world, sim.ball(20, 1));
    sim.run(2);
    sim.ball(9, 1);
    const { y } = crate.position;
    sim.predictor.predict(ball, { velocity: sim.speed(8, 2), steps: 80 });
    expect(crate.position.y).toBe(y);
  });

  it("an edited copy of a step function is noticed, though it uses the same names", () => {
    const sim = engine.create();
    const ball = sim.ball(0, 5);
    const launch = { velocity: sim.speed(3, 2), steps: 60 };
    const plain = sim.predictor.predict(ball, launch).xy.join();
    const own = Engine._bodiesApplyGravity;
    const halved = String(own).replace("gravity.y *", "gravity.y * 0.5 *");
    Engine._bodiesApplyGravity = new Function(`return ${halved}`)();
    try {
      expect(expectExact(sim, ball, launch).xy.join()).not.toBe(plain);
    } finally {
      Engine._bodiesApplyGravity = own;
    }
  });
});
