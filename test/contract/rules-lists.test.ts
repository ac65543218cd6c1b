// Which bodies a rule covers: `others`, and the collections that games keep their bodies in.
import { describe, expect, it } from "vitest";
import { engines, family } from "../support/engines.js";
import { agreement, expectError, expectExact } from "../support/oracle.js";

describe.each(engines)("the bodies of a rule on $name", (engine) => {
  /** A ball that flies through a row of three gates, at the wall behind them. */
  function gates(options) {
    const sim = engine.create({ gravity: [0, 0], ...options });
    const [ball, wall] = [sim.ball(0, 0), sim.wall(12, 0, 1, 4)];
    const row = [3, 6, 9].map((x) => sim.wall(x, 0, 0.5, 4));
    sim.step();
    return {
      sim,
      ball,
      wall,
      row,
      launch: { from: [0, 0], velocity: sim.speed(8, 0), steps: 120 },
    };
  }
  const firstSolid = (path) => path.hits.find(({ solid }) => solid).body;

  it("calls a rule only for the others that it names, in any form", () => {
    for (const form of [
      (bodies) => bodies,
      (bodies) => new Set(bodies),
      (bodies) => (body) => bodies.includes(body),
    ]) {
      const { sim, ball, row, launch } = gates();
      const told = new Set();
      sim.predictor.addRule({
        bodies: ball,
        others: form(row.slice(0, 2)),
        onContact: (contact) => contact.pass(),
        onHit: ({ other }) => told.add(other.body),
      });
      expect(firstSolid(expectExact(sim, ball, launch))).toBe(row[2]);
      expect([...told].map((body) => row.indexOf(body))).toEqual([0, 1]);
    }
  });

  it("takes a Set's members at the time, also for a far body whose future is recorded", () => {
    const { sim, ball, row, launch } = gates({ sleep: false });
    // This one is to cross the ball's way, unless its own gate stops it.
    const [crosser, gate] = [sim.ball(2, 12), sim.wall(2, 8, 4, 0.5)];
    sim.setVelocity(crosser, sim.speed(0, -8));
    const open = new Set();
    sim.predictor.addRule({ others: open, onContact: (contact) => contact.pass() });
    const waiting = { from: sim.point(2, 0), velocity: [0, 0], steps: 120 };
    for (let frame = 0; frame < 4; frame++) {
      expect(sim.predictor.predict(ball, waiting).hits).toEqual([]);
      sim.step();
    }
    open.add(gate);
    expect(sim.predictor.predict(ball, waiting).hits[0].body).toBe(crosser);
    open.clear();
    open.add(row[0]);
    expect(firstSolid(expectExact(sim, ball, launch))).toBe(row[1]);
  });

  // Arcade's listeners belong to colliders, and the breakout below has those.
  it.skipIf(engine.family === "arcade")(
    "answers for a listener only on the contacts that it covers",
    () => {
      const { sim, ball, row, launch } = gates();
      sim.onBegin(() => {});
      const predictor = sim.createPredictor({ timestep: sim.timestep });
      sim.step();
      const rules = [{ bodies: ball, others: row[0], onContact: (contact) => contact.pass() }];
      const path = predictor.predict(ball, { ...launch, rules });
      expect(path.doubts[0]).toMatchObject({ cause: "listener", step: path.hits[1].step });
    },
  );

  it("refuses what is no list of bodies, and others that no callback would use", () => {
    const { sim, ball } = gates();
    const adding = (rule) => () => sim.predictor.addRule({ onHit() {}, ...rule });
    expectError("bad-input", /others must be a body, or a list/, adding({ others: "bricks" }));
    expectError("not-a-body", /others\[1\]/, adding({ others: new Set([ball, 3]) }));
    expectError(
      "conflict",
      /others needs/,
      adding({ others: ball, onHit: undefined, beforeStep() {} }),
    );
  });
});

describe.each(family("matter"))("pigs that die in collisionStart on $name", (engine) => {
  function slingshot() {
    const sim = engine.create();
    const { Composite, Events } = engine.module;
    sim.floor();
    const bird = sim.ball(0, 1);
    const pigs = Composite.create();
    Composite.add(sim.world.world, pigs);
    const addPig = (x) => {
      const pig = sim.ball(x, 0.3);
      Composite.move(sim.world.world, pig, pigs);
      return pig;
    };
    addPig(4);
    sim.wall(5, 2, 1, 4);
    const predictor = sim.createPredictor({ timestep: sim.timestep, onDrift: false });
    const onStart = (listener) => Events.on(sim.world, "collisionStart", listener);
    const launch = { from: sim.point(0, 0.8), velocity: sim.speed(12, 0), steps: 60 };
    return { sim, Composite, bird, pigs, addPig, predictor, onStart, launch };
  }

  it("are a doubt at the hit", () => {
    const { sim, Composite, bird, pigs, predictor, onStart, launch } = slingshot();
    onStart(({ pairs }) => {
      for (const { bodyA, bodyB } of pairs)
        if (bodyA === bird || bodyB === bird) Composite.remove(pigs, [bodyA, bodyB]);
    });
    sim.run(30);
    const path = predictor.predict(bird, launch);
    expect(path.doubts[0]).toMatchObject({ cause: "listener", step: path.hits[0].step });
    predictor.launch(bird, launch);
    const agreed = agreement(sim, path);
    expect([agreed >= path.exactSteps, agreed < path.steps]).toEqual([true, true]);
  });

  it("are exact as a rule on their Composite, those that came later too", () => {
    const { sim, bird, pigs, addPig, predictor, launch } = slingshot();
    predictor.addRule({ bodies: bird, others: pigs, onHit: ({ other }) => other.remove() });
    const latecomer = addPig(3);
    sim.run(30);
    const path = predictor.predict(bird, launch);
    predictor.launch(bird, launch);
    expect([path.doubts, agreement(sim, path)]).toEqual([[], 60]);
    expect(pigs.bodies).not.toContain(latecomer);
  });
});

describe.each(family("arcade"))("breakout on $name", (engine) => {
  /** `asRules` writes the game's two callbacks as rules, or else leaves them on the colliders. */
  function breakout(asRules) {
    const sim = engine.create({ gravity: [0, 0] });
    const { scene } = sim;
    const { add } = scene.physics;
    const ball = scene.box(400, 500, 16, 16);
    ball.body.setBounce(1).setCollideWorldBounds(true);
    const paddle = scene.box(400, 560, 760, 20);
    paddle.body.setImmovable();
    const bricks = add.staticGroup();
    for (let i = 0; i < 30; i++)
      bricks.add(scene.box(112 + 64 * (i % 10), 100 + 32 * Math.floor(i / 10), 64, 32, true));
    const predictor = sim.createPredictor({ onDrift: false });
    const broken = [];

    if (asRules) {
      add.collider(ball, [bricks, paddle]);
      predictor.addRule({
        bodies: ball,
        others: bricks,
        onHit: ({ other }, { live }) => {
          other.remove();
          if (live) broken.push(other.gameObject);
        },
      });
      predictor.addRule({
        bodies: ball,
        others: paddle,
        onHit: ({ self, other }) =>
          self.setVelocity([2 * (self.position.x - other.position.x), self.velocity.y]),
      });
    } else {
      add.collider(ball, bricks, (_, brick) => scene.physics.world.disable(brick));
      add.collider(ball, paddle, () => ball.body.setVelocityX(2 * (ball.body.center.x - paddle.x)));
    }
    sim.step();
    const launch = { velocity: [60, 420], steps: 400 };
    const path = predictor.predict(ball, launch);
    predictor.launch(ball, launch);
    return { sim, predictor, ball, path, agreed: agreement(sim, path), bricks, broken };
  }

  it("has a doubt at the first hit that a callback hears", () => {
    const { path, agreed } = breakout(false);
    expect(path.doubts[0]).toMatchObject({ cause: "listener", step: path.hits[0].step });
    expect([agreed >= path.exactSteps, agreed < 30]).toEqual([true, true]);
  });

  it("goes on when a sprite or a Group that a rule names has been destroyed", () => {
    const { sim, predictor, ball, bricks } = breakout(true);
    const [brick, ...rest] = bricks.getChildren();
    const group = sim.scene.physics.add.staticGroup(rest);
    predictor.addRule({ bodies: [brick, group], others: group, onHit() {} });
    brick.destroy();
    sim.step();
    group.destroy(true);
    sim.step();
    expect(agreement(sim, predictor.predict(ball, { steps: 60 }))).toBe(60);
  });

  it("is exact with a short rule for each callback, which gets the sprites", () => {
    const { path, agreed, bricks, broken } = breakout(true);
    expect([path.doubts, agreed]).toEqual([[], 400]);
    expect(broken.length).toBeGreaterThan(2);
    for (const brick of broken)
      expect([bricks.contains(brick), brick.body.enable]).toEqual([true, false]);
  });
});
