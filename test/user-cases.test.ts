// Set-ups that game developers report, in the engines' own terms and with their default settings.
import { viewport } from "truearc";
import { describe, expect, it } from "vitest";
import { family } from "./support/engines.js";
import { agreement, expectError, expectExact, gap, record } from "./support/oracle.js";

describe.each(family("p2"))("on $name", (engine) => {
  function defaultBall(options) {
    const sim = engine.create({ gravity: [0, 10] });
    const ball = new engine.module.Body({ mass: 1, ...options });
    ball.addShape(new engine.module.Circle({ radius: 0.5 }));
    sim.world.addBody(ball);
    return { sim, ball };
  }

  it("a ball that leaves the tutorial's path by 90.5 px stays on the predicted one", () => {
    const { sim, ball } = defaultBall();
    const view = viewport({ scale: 30 });
    const dots = sim.predictor.predict(ball, { velocity: [10, -12] }).points({ view });
    sim.setVelocity(ball, { x: 10, y: -12 });
    const real = view.toScreen(record(sim, ball, 144)[144]);
    const tutorial = view.toScreen([
      (10 * 144) / 60,
      (-12 * 144) / 60 + (10 * 144 * 145) / 2 / 3600,
    ]);
    expect(gap(real, tutorial)).toBeCloseTo(90.5, 1);
    expect(gap(real, dots[144])).toBe(0);
  });

  it("a ball held with no gravity is previewed with the gravity that it will fly with", () => {
    const { sim, ball } = defaultBall({ gravityScale: 0 });
    const path = sim.predictor.predict(ball, { velocity: [5, -5], gravityScale: 1 });
    expect([ball.gravityScale, path.apex.step < 60]).toEqual([0, true]);
    ball.gravityScale = 1;
    sim.setVelocity(ball, { x: 5, y: -5 });
    expect(agreement(sim, path)).toBe(180);
  });
});

describe.each(family("matter"))("on $name", (engine) => {
  const { Bodies, Body, Composite, Constraint } = engine.module;
  function world(hz, ...bodies) {
    const sim = engine.create({ hz });
    Object.assign(sim.world.gravity, { x: 0, y: 1 });
    Composite.add(sim.world.world, bodies);
    return sim;
  }

  it("a default body that leaves the tutorial's path by 685 px stays on the predicted one", () => {
    const ball = Bodies.circle(0, 0, 10);
    const path = expectExact(world(60, ball), ball, { velocity: [5, -6], steps: 144 });
    const fall = (0.001 * (1000 / 60) ** 2 * 144 * 145) / 2;
    expect(gap(path.at(144).position, { x: 5 * 144, y: -6 * 144 + fall })).toBeCloseTo(685, -1);
  });

  it("a ball held static is previewed with its real mass and bounce", () => {
    const ball = Bodies.circle(0, 0, 10, { restitution: 0.8 });
    const sim = world(60, ball, Bodies.rectangle(0, 200, 4000, 80, { isStatic: true }));
    Body.setStatic(ball, true);
    Body.setPosition(ball, { x: -60, y: 30 });
    sim.run(3);
    const path = sim.predictor.predict(ball, { velocity: [6, -3] });
    Body.setStatic(ball, false);
    Body.setVelocity(ball, { x: 6, y: -3 });
    expect([agreement(sim, path), path.hits.length > 1]).toEqual([180, true]);
  });

  it("a ball created static flies, or is refused with the mend, and is never NaN", () => {
    const ball = Bodies.circle(0, 0, 10, { isStatic: true });
    const sim = world(60, ball);
    const launch = () => expectExact(sim, ball, { velocity: [5, -6] });
    if (engine.name === "Matter 0.19") launch();
    else expectError("unstable-body", /create the body dynamic, then call setStatic/, launch);
    sim.run(5);
    expect(ball.position.y).not.toBeNaN();
  });

  it("a 300 px jump peaks at 300 px", () => {
    const ball = Bodies.circle(0, 0, 10, { frictionAir: 0 });
    const sim = world(60, ball);
    for (const solve of [
      () => sim.predictor.jump(ball, 300, { from: [0, 0] }),
      () => sim.predictor.aim(ball, [0, -300], { apex: "target", from: [0, 0] }),
      () => sim.predictor.aim(ball, [0, 0], { apex: 300, from: [0, 0] }),
    ]) {
      sim.predictor.launch(ball, solve());
      expect(Math.min(...record(sim, ball, 90).map(({ y }) => y))).toBeCloseTo(-300, 7);
    }
  });

  it("one force goes half as far at 120 Hz, and aiming by force hits at both rates", () => {
    const reach = [60, 120].map((hz) => {
      const ball = Bodies.circle(0, 0, 10);
      const sim = world(hz, ball);
      const { x } = expectExact(sim, ball, { force: [0.01, 0], duration: 1 }).at(hz).position;
      const shot = sim.predictor.aim(ball, [900, 100], { by: "force" });
      Body.applyForce(ball, ball.position, shot.force);
      expect(gap(record(sim, ball, shot.steps).at(shot.steps), { x: 900, y: 100 })).toBeLessThan(
        1e-7,
      );
      return x;
    });
    expect(reach[1] / reach[0]).toBeCloseTo(0.5, 1);
  });

  it("an orbit under planets that pull in each step is exact", () => {
    const ship = Bodies.circle(200, 0, 5, { frictionAir: 0 });
    const sim = world(
      60,
      ship,
      Bodies.circle(0, 0, 60, { isStatic: true }),
      Bodies.circle(900, 0, 40, { isStatic: true }),
    );
    sim.setGravity(0, 0);
    const pull = ({ x, y }) => {
      const [near, far] = [1 / Math.hypot(x, y) ** 3, 0.3 / Math.hypot(x - 900, y) ** 3];
      return { x: -x * near - (x - 900) * far, y: -y * (near + far) };
    };
    engine.module.Events.on(sim.world, "beforeUpdate", () =>
      Body.applyForce(ship, ship.position, pull(ship.position)),
    );
    const path = expectExact(sim, ship, {
      velocity: [0, 4.3],
      steps: 600,
      forceEachStep: (state) => pull(state.position),
    });
    expect(Math.min(...path.points().map(({ x }) => x))).toBeLessThan(-150);
  });

  it("a slow ball sticks to a wall where a fast one bounces", () => {
    const rebounds = [1, 9].map((speed) => {
      const ball = Bodies.circle(0, 0, 10, { restitution: 0.9, frictionAir: 0 });
      const sim = world(60, ball, Bodies.rectangle(80, 0, 60, 4000, { isStatic: true }));
      sim.setGravity(0, 0);
      return -expectExact(sim, ball, { velocity: [speed, 1] }).at(180).velocity.x / speed;
    });
    expect([rebounds[0] < 0.3, rebounds[1] > 0.5]).toEqual([true, true]);
  });

  it.each([60, 120])("an elastic slingshot is exact from the pulled-back pose at %i Hz", (hz) => {
    const rock = Bodies.polygon(170, 450, 8, 20, { density: 0.004 });
    const band = Constraint.create({
      pointA: { x: 170, y: 450 },
      bodyB: rock,
      stiffness: 0.05,
      damping: 0.01,
      length: 0.01,
    });
    const mouse = Constraint.create({
      label: "Mouse Constraint",
      pointA: { x: 70, y: 510 },
      bodyB: rock,
      length: 0.01,
      stiffness: 0.2,
    });
    const sim = world(
      hz,
      rock,
      band,
      mouse,
      Bodies.rectangle(400, 640, 9000, 100, { isStatic: true }),
    );
    sim.run(40);
    const past = ({ x, y }) => x > 190 || y < 430;
    const path = sim.predictor.predict(rock, { release: (state) => past(state.position) });
    mouse.bodyB = null;
    expect(
      agreement(sim, path, () => past(rock.position) && Composite.remove(sim.world.world, band)),
    ).toBe(3 * hz);
    expect(rock.position.x).toBeGreaterThan(800);
  });
});

describe.each(family("planck"))("on $name", (engine) => {
  it("pixels used as metres follow the speed cap, and aim says why it cannot", () => {
    const sim = engine.create({ gravity: [0, 300] });
    const ball = sim.ball(0, 0);
    expect(sim.predictor.aim(ball, [600, -100])).toMatchObject({
      reason: "speed-cap",
      message: expect.stringMatching(/120.*metres/),
    });
    expect(sim.predictor.aim(ball, [30, 0], { speed: 500 }).reason).toBe("speed-cap");
    const { x, y } = expectExact(sim, ball, { velocity: [500, -500] }).at(1).velocity;
    expect(Math.hypot(x, y)).toBeCloseTo(120, 9);
  });

  it("a fall that reaches the speed cap is solved through it", () => {
    const sim = engine.create({ gravity: [0, 300] });
    const ball = sim.ball(0, 0);
    const shot = sim.predictor.aim(ball, [20, 200]);
    sim.predictor.launch(ball, shot);
    const end = record(sim, ball, shot.steps).at(shot.steps);
    expect(Math.hypot(end.vx, end.vy)).toBeCloseTo(120, 6);
    expect(gap(end, { x: 20, y: 200 })).toBeLessThan(1e-7);
  });

  it("a target given in pixels is out of range, with the speed needed and the closest shot", () => {
    const sim = engine.create({ gravity: [0, -20] });
    const miss = sim.predictor.aim(sim.ball(0, 0), [400, 300], { speed: 10 });
    expect([miss.reason, miss.message]).toEqual([
      "out-of-range",
      expect.stringMatching(/speed of at least 126\.\d/),
    ]);
    expect(Math.hypot(miss.closest.velocity.x, miss.closest.velocity.y)).toBeCloseTo(10, 9);
  });

  it("a ball on a table rebounds exactly and ends where it comes to rest", () => {
    const sim = engine.create({ gravity: [0, 0] });
    for (const side of [-1, 1]) {
      sim.wall(4 * side, 0, 1, 6);
      sim.wall(0, 2.5 * side, 9, 1);
    }
    const ball = sim.ball(0, 0, { damping: 0.8, restitution: 0.9 });
    const path = expectExact(sim, ball, { impulse: [4, 2.5], point: [0, 0.1], duration: 15 });
    expect([path.hits.length > 3, sim.isAsleep(ball)]).toEqual([true, true]);
  });

  it("a 3 m jump is 3 m from the ground and from mid-air", () => {
    const sim = engine.create();
    sim.floor();
    const hero = sim.crate(0, 0.4);
    for (const wait of [90, 10]) {
      sim.run(wait);
      const { impulse, steps } = sim.predictor.jump(hero, 3, { by: "impulse" });
      hero.applyLinearImpulse(impulse, hero.getWorldCenter(), true);
      const real = record(sim, hero, steps + 3);
      expect(Math.max(...real.map(({ y }) => y)) - real[0].y).toBeCloseTo(3, 7);
    }
  });
});
