import { createRequire } from "node:module";
import { createPredictor } from "@truearc/planck";
import { afterEach, describe, expect, it } from "vitest";
import { family, newest } from "../support/engines.js";
import { agreement, expectError, expectExact, gap, record } from "../support/oracle.js";
import { seeded } from "../support/random.js";

const required = createRequire(import.meta.url)("planck");

describe.each(family("planck"))("$name", (engine) => {
  const planck = engine.module;
  const defaults = { ...planck.Settings };
  afterEach(() => Object.assign(planck.Settings, defaults));

  it.each([100, 0.08])("is exact after the origin has been shifted by %d", (shift) => {
    const sim = engine.create();
    sim.floor();
    const crate = sim.crate(6, 0.4);
    const ball = sim.ball(0, 0.3);
    sim.run(200);
    sim.world.shiftOrigin({ x: -shift, y: -shift });
    const { hits } = expectExact(sim, ball, { velocity: [5, 4] });
    expect(hits.some((hit) => hit.body === crate)).toBe(true);
  });

  it("asks a game's own shouldCollide about bodies as they will be, with their user data", () => {
    const sim = engine.create();
    const [platform, ball] = [sim.wall(0, 3, 20, 0.2), sim.ball(0, 0)];
    ball.setUserData("ball");
    function shouldCollide(other) {
      const flyer = [this, other].find((each) => each.getBody().getUserData() === "ball");
      return flyer.getBody().getLinearVelocity().y < 0;
    }
    for (const body of [platform, ball]) body.getFixtureList().shouldCollide = shouldCollide;
    const path = expectExact(sim, ball, { velocity: [1, 12] });
    expect(path.at(180).position.y).toBeGreaterThan(3);
  });

  it("follows the speed cap, the spin cap and sleep under the game's own Settings", () => {
    for (let seed = 0; seed < 80; seed++) {
      const random = seeded(seed);
      const sim = engine.create({
        gravity: [0, random.pick([0, 0.02, -300])],
        hz: random.whole(30, 144),
      });
      const body = sim.ball(0, 0, { compound: true, damping: random.pick([0, 2]) });
      sim.predictor.predict(body);
      Object.assign(planck.Settings, {
        maxTranslation: random.between(0.3, 5),
        maxRotation: random.between(0.1, 2),
        lengthUnitsPerMeter: random.pick([1, 0.3, 30]),
        timeToSleep: random.between(0.1, 1),
      });
      const launch = {
        velocity: [random.pick([0, 3, 900]), 0.01],
        angularVelocity: random.pick([0, 400]),
        steps: 600,
      };
      const end = sim.predictor.flight(body, launch).at(600);
      const path = expectExact(sim, body, launch, `seed ${seed}`);
      expect(gap(end.position, path.at(600).position), `seed ${seed}`).toBeLessThan(1e-7);
    }
  });

  it("gives the origin of a body with an offset centre, and launches that centre from `from`", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0, { compound: true });
    const path = expectExact(sim, body, { from: [1, 2], angle: 1, angularVelocity: 3 });
    expect(gap(path.at(0).position, { x: 1, y: 2 })).toBeLessThan(1e-15);
    expect(path.at(180).origin).toEqual({ ...body.getPosition() });
    expect(gap(path.at(180).origin, path.at(180).position)).toBeGreaterThan(0.05);
  });

  it("equals applyLinearImpulse, and flies with a gravity scale", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0, { compound: true });
    body.setGravityScale(0);
    const [impulse, point] = [
      { x: 1, y: 2 },
      { x: 0.2, y: -0.1 },
    ];
    const path = sim.predictor.predict(body, { impulse, point, gravityScale: 0.7 });
    body.setGravityScale(0.7);
    body.applyLinearImpulse(impulse, point, true);
    expect(agreement(sim, path)).toBe(180);
  });

  it("predicts kinematic and static bodies as they are, and releases a static one", () => {
    const sim = engine.create();
    const lift = sim.add({ size: [1, 1], x: 0, y: 0, type: "kinematic" });
    lift.setLinearVelocity({ x: 500, y: 1 });
    const held = sim.peg(0, 9, { compound: true });
    expectExact(sim, lift, {});
    expectExact(sim, held, {});
    expect(expectExact(sim, held, { impulse: [1, 1] }).at(180).position.y).toBeLessThan(0);
  });

  it("keeps forces that the world does not clear, and the iteration counts of the last step", () => {
    const sim = engine.create();
    sim.world.setAutoClearForces(false);
    sim.stepEngine = () => sim.world.step(1 / 60, 2, 1);
    sim.floor();
    sim.crate(3, 0.4);
    const body = sim.crate(0, 1);
    sim.step();
    expectExact(sim, body, { force: [4, 0] });
  });

  it("remembers the timestep after step(0), and is exact in a sub-stepping world", () => {
    const sim = engine.create({ hz: 50 });
    sim.world.setSubStepping(true);
    sim.floor();
    sim.ball(4, 2);
    const body = sim.ball(0, 5);
    sim.step();
    sim.world.step(0);
    sim.ownPredictor = sim.createPredictor();
    expectExact(sim, body, { velocity: [0, -20] });
  });

  it("is exact through every kind of joint", () => {
    const sim = engine.create();
    const ground = sim.floor();
    const bodies = Array.from({ length: 11 }, (_, i) => sim.crate(i * 1.2, 3));
    const at = (i) => bodies[i].getPosition();
    const up = { x: 0, y: 1 };
    const joints = [
      new planck.RevoluteJoint(
        { enableMotor: true, motorSpeed: 2, maxMotorTorque: 9 },
        ground,
        bodies[0],
        at(0),
      ),
      new planck.PrismaticJoint(
        { enableLimit: true, lowerTranslation: -1, upperTranslation: 1 },
        ground,
        bodies[1],
        at(1),
        up,
      ),
      new planck.WeldJoint({}, bodies[2], bodies[3], at(2)),
      new planck.WheelJoint({ frequencyHz: 3 }, bodies[3], bodies[4], at(4), up),
      new planck.RopeJoint({ maxLength: 2 }, bodies[4], bodies[5], at(4)),
      new planck.PulleyJoint(
        {},
        bodies[6],
        bodies[7],
        { x: 7, y: 6 },
        { x: 8, y: 6 },
        at(6),
        at(7),
        1.5,
      ),
      new planck.FrictionJoint({ maxForce: 2 }, ground, bodies[8], at(8)),
      new planck.MotorJoint({ maxForce: 20 }, ground, bodies[9]),
      new planck.MouseJoint({ maxForce: 20 }, ground, bodies[10], at(10)),
    ];
    for (const joint of joints) sim.world.createJoint(joint);
    sim.world.createJoint(new planck.GearJoint({}, bodies[0], bodies[1], joints[0], joints[1], 2));
    sim.run(10);
    expectExact(sim, sim.ball(5, 6), { velocity: [1, -9], also: bodies });
  });

  it("leaves the engine's scratch state alone when asked from a listener that disables an impact", () => {
    const [asked, alone] = [true, false].map((asks) => {
      const sim = engine.create();
      const platform = sim.wall(0, 3, 20, 0.2);
      const [ball, other] = [sim.ball(0, 0), sim.ball(5, 6, { added: false })];
      const oldPoints = [];
      sim.world.on("pre-solve", (contact, old) => {
        if (asks) sim.predictor.predict(other, { velocity: [0, -30] });
        oldPoints.push(old.pointCount);
        if (ball.getPosition().y < platform.getPosition().y + 0.35) contact.setEnabled(false);
      });
      ball.setLinearVelocity({ x: 1, y: 12 });
      return [[...record(sim, ball, 200)], oldPoints];
    });
    expect(asked).toEqual(alone);
  });

  it("works on a game's subclass of World without running its constructor", () => {
    let made = 0;
    class Level extends planck.World {
      constructor() {
        super({ gravity: { x: 0, y: -10 } });
        made++;
      }
    }
    const sim = engine.create();
    sim.world = new Level();
    sim.floor();
    expectExact(sim, sim.ball(0, 2), {});
    expect(made).toBe(1);
  });

  it("aims at the shapes of a static body, and at the open air behind an edge", () => {
    const sim = engine.create();
    const scenery = [
      new planck.Box(0.5, 0.5, { x: 10, y: 5 }),
      new planck.Edge({ x: -5, y: -9 }, { x: -5, y: 3 }),
    ].map((shape) => sim.world.createBody().createFixture(shape).getBody());
    const ball = sim.ball(0, 3);
    const hits = sim.recordHits(ball);
    sim.predictor.launch(ball, sim.predictor.aim(ball, scenery[0]));
    sim.run(120);
    expect(hits[0].body).toBe(scenery[0]);

    const target = { x: -5.8, y: 1 };
    const shot = sim.predictor.aim(ball, target, { from: [0, 0] });
    sim.predictor.launch(ball, shot);
    expect(gap(record(sim, ball, shot.steps).at(shot.steps), target)).toBeLessThan(1e-7);
  });

  it("refuses a destroyed body, and a static one to follow a route", () => {
    const sim = engine.create();
    const [gone, peg] = [sim.ball(0, 0), sim.peg(3, 3)];
    sim.remove(gone);
    expectError("not-in-world", /destroyed/, () =>
      sim.predictor.predict(gone, { velocity: [1, 1] }),
    );
    expectError("unsupported", /kinematic/, () =>
      sim.predictor.follow(peg, [[0, 0]], { duration: 1 }),
    );
    expectError("bad-input", /planck World/, () => createPredictor({}));
  });
});

it("tells the Settings of a required planck from those of an imported one", () => {
  const [imported] = newest;
  expect(required.Settings).not.toBe(imported.module.Settings);
  required.Settings.maxTranslation = 0.5;
  for (const [planck, speed] of [
    [required, 30],
    [imported.module, 120],
  ]) {
    const world = new planck.World();
    const path = createPredictor(world, { timestep: 1 / 60 }).predict(world.createDynamicBody(), {
      velocity: [500, 0],
    });
    expect(path.at(1).velocity.x).toBeCloseTo(speed, 9);
  }
});
