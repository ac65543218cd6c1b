import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { agreement, expectError, expectExact, gap, record, snapshot } from "../support/oracle.js";

describe.each(engines)("rules on $name", (engine) => {
  function scene(options) {
    const sim = engine.create(options);
    return { sim, floor: sim.floor(), ball: sim.ball(0, 3), predictor: sim.predictor };
  }
  const push = (sim, self, x) => self.applyForce([x * self.mass * sim.accelerationUnit, 0]);

  it("gives each callback the same arguments in a prediction as in the live world", () => {
    const { sim, ball, predictor } = scene();
    sim.wall(2, 2, 1, 4, { sensor: true });
    sim.run(3);
    const logs = { true: [], false: [] };
    const note = (kind, { self, other, ...rest }, { step, live }) =>
      logs[live].push([
        kind,
        step,
        self.position,
        self.velocity,
        other?.position,
        JSON.stringify(rest),
      ]);
    predictor.addRule({
      beforeStep: (self, world) => note("before", { self }, world),
      onContact: (contact, world) => note("contact", contact, world),
      onHit: (hit, world) => note("hit", hit, world),
    });
    const path = expectExact(sim, ball, { velocity: sim.speed(3, 0), steps: 120 });
    expect(logs.true).toEqual(logs.false);
    expect(logs.true[0].slice(0, 2)).toEqual(["before", 0]);
    expect(logs.true.filter(([kind]) => kind === "hit").map(([, step]) => step)).toEqual(
      path.hits.map(({ step }) => step),
    );
    expect(new Set(logs.true.map(([kind]) => kind)).size).toBe(3);
  });

  it("gives a hit's impulse and approach speed as the engine's velocities show them", () => {
    for (const speed of [3, 12]) {
      const sim = engine.create({ gravity: [0, 0] });
      sim.wall(4, 0, 2, 8);
      const box = sim.crate(0, 0, { restitution: 0.5, friction: 0 });
      const [hit] = sim.predictor.predict(box, { velocity: sim.speed(speed, 0) }).hits;
      sim.setVelocity(box, sim.speed(speed, 0));
      const real = record(sim, box, hit.step);
      const [before, after] = [real[hit.step - 1].vx, real[hit.step].vx];
      expect(hit.approachSpeed / before).toBeCloseTo(1, 2);
      expect(hit.impulse / (sim.mass(box) * (before - after))).toBeCloseTo(1, 2);
    }
  });

  it("applies a torque, and a force at a point", () => {
    for (const act of [
      (self, size) => self.applyTorque(size),
      (self, size) => self.applyForce([0, size], [self.position.x + 1, self.position.y]),
    ]) {
      const sim = engine.create({ gravity: [0, 0] });
      const box = sim.crate(0, 0);
      sim.predictor.addRule({ beforeStep: (self) => act(self, self.mass * sim.accelerationUnit) });
      if (engine.torque === false)
        expectError("unsupported", /./, () => sim.predictor.predict(box));
      else expect(expectExact(sim, box, { steps: 60 }).at(20).angle).toBeGreaterThan(0);
    }
  });

  it.skipIf(engine.contactSettings === false)(
    "changes a contact's friction and restitution for one step",
    () => {
      const { sim, ball, predictor } = scene({ sleep: false });
      const crate = sim.crate(-30, 0.4);
      let changing = true;
      predictor.addRule({
        onContact(contact) {
          if (!changing) return;
          contact.setFriction(0);
          contact.setRestitution(contact.self.body === ball ? 0.9 : 0);
        },
      });
      sim.setVelocity(crate, sim.speed(3, 0));
      const path = expectExact(sim, ball, { velocity: sim.speed(0, -8), also: [crate], steps: 90 });
      expect(path.at(90).position.y).toBeGreaterThan(1.8 * sim.unit);
      expect(sim.state(crate).vx).toBeGreaterThan(2.9 * sim.speedUnit);
      changing = false;
      expectExact(sim, crate, { steps: 90 });
      if (engine.friction !== false) expect(sim.state(crate).vx).toBeLessThan(2 * sim.speedUnit);
    },
  );

  it("works on a deep copy of data in a prediction, in which bodies stay themselves", () => {
    const { sim, floor, ball, predictor } = scene();
    const seen = [];
    predictor.addRule({
      onHit({ self, other }, { live }) {
        self.data.log ??= { struck: [], by: new Map() };
        const { struck, by } = self.data.log;
        struck.push(other.body);
        by.set(other.body, (by.get(other.body) ?? 0) + 1);
        seen.push([live, struck.length, by.get(floor), struck.every((body) => body === floor)]);
      },
    });
    // Fast enough to bounce in Phaser 3, too.
    sim.setVelocity(ball, sim.speed(0, -12));
    while (!seen.length) sim.step();
    for (let i = 0; i < 2; i++)
      predictor.predict(ball, { from: sim.point(0, 3), velocity: [0, 0], maxHits: 1 });
    while (seen.length < 4) sim.step();
    expect(seen).toEqual(
      [true, false, false, true].map((live, i) => [live, i ? 2 : 1, i ? 2 : 1, true]),
    );
  });

  it("shows at once that the game has changed a variable, or a rule's list of bodies", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const [ball, rock] = [sim.ball(0, 0), sim.ball(10, 6)];
    const blown = [];
    let wind = 0;
    sim.predictor.addRule({
      bodies: blown,
      beforeStep: (self) => self.applyForce([0, wind * self.mass * sim.accelerationUnit]),
    });
    const launch = { from: [0, 0], velocity: sim.speed(5, 0) };
    const hits = () => sim.predictor.predict(ball, launch).hits.length;
    for (const change of [() => {}, () => blown.push(rock)]) {
      change();
      for (let frame = 0; frame < 3; frame++) {
        expect(hits()).toBe(0);
        sim.step();
      }
    }
    wind = -3;
    expect(expectExact(sim, ball, launch).hits[0].body).toBe(rock);
  });

  it("lets a rule on a far body act on the shot, by name or by nearness", () => {
    for (const find of [
      (world, ball) => [world.actor(ball)],
      (world, _, sim) => world.near(sim.point(4, 0), 2 * sim.unit),
    ]) {
      const sim = engine.create({ gravity: [0, 0] });
      const [ball, fan] = [sim.ball(0, 0), sim.peg(200, 50)];
      const rule = {
        bodies: [fan],
        beforeStep(_, world) {
          for (const each of find(world, ball, sim)) each.applyForce(sim.forceFor(ball, 0, 5));
        },
      };
      sim.predictor.addRule(rule);
      const path = expectExact(sim, ball, { velocity: sim.speed(5, 0) });
      expect(path.at(180).position.y).toBeGreaterThan(3 * sim.unit);
    }
  });

  it("gives the bodies near a point, nearest first, and none that was removed", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const bodies = [
      sim.ball(0, 0),
      sim.peg(0, 1),
      sim.ball(-2, 0),
      sim.ball(2.5, 0),
      sim.ball(4, 0),
    ];
    const found = [];
    sim.predictor.addRule({
      bodies: [bodies[0]],
      beforeStep(self, world) {
        found.push(world.near(self.position, 3 * sim.unit).map(({ body }) => bodies.indexOf(body)));
        world.actor(bodies[2]).remove();
      },
    });
    expectExact(sim, bodies[0], { velocity: [0, 0], steps: 2 });
    const lists = [
      [0, 1, 2, 3],
      [0, 1, 3],
    ];
    expect(found.slice(-4)).toEqual([...lists, ...lists]);
  });

  it("makes no further call for a body that was removed", () => {
    const { sim, ball, predictor } = scene();
    const calls = [];
    for (let i = 0; i < 2; i++) {
      predictor.addRule({
        beforeStep: (_, { step }) => calls.push(step),
        onHit: ({ self }, { live }) => calls.push(live ? "hit" : "foreseen") && self.remove(),
      });
    }
    sim.run(120);
    expect([calls.filter((call) => call === "hit").length, calls.at(-1)]).toEqual([1, "hit"]);
    expect(sim.bodies()).not.toContain(ball);
  });

  it.each(["beforeStep", "onContact", "onHit"])("leaves all usable when %s throws", (callback) => {
    const { sim, ball, predictor } = scene();
    const stop = predictor.addRule({
      [callback]() {
        throw new RangeError("mine");
      },
    });
    expect(() => predictor.predict(ball)).toThrow("mine");
    expect(() => sim.run(120)).toThrow("mine");
    stop();
    expect(expectExact(sim, ball, { velocity: sim.speed(1, 5) }).hits.length).toBeGreaterThan(0);
  });

  it("refuses a misspelt field, a NaN force, and an Actor that was kept", () => {
    const { sim, ball, predictor } = scene();
    const before = snapshot(sim.world);
    const trying = (beforeStep) => () => predictor.predict(ball, { rules: [{ beforeStep }] });
    expectError("unknown-option", /"onhit".*onHit/, () => predictor.addRule({ onhit() {} }));
    expectError("bad-input", /needs beforeStep/, () => predictor.addRule({ bodies: [ball] }));
    expectError("not-a-body", /bodies\[1\]/, () =>
      predictor.addRule({ bodies: [ball, 3], onHit() {} }),
    );
    expectError("bad-input", /list of rules/, () =>
      predictor.predict(ball, { rules: { onHit() {} } }),
    );
    expectError(
      "bad-input",
      /force.*NaN/,
      trying((self) => self.applyForce([NaN, 0])),
    );
    expectError(
      "unknown-option",
      /"form"/,
      trying((self) => self.launch({ form: [0, 0] })),
    );
    expectError(
      "bad-input",
      /setVelocity/,
      trying((self) => Object.assign(self, { velocity: [1, 1] })),
    );
    const kept = [];
    expectError(
      "bad-input",
      /after its callback/,
      trying((self) => kept.push(self) && kept[0].position),
    );
    expectError("bad-input", /after its callback/, () => kept[0].remove());
    expect(snapshot(sim.world)).toBe(before);
  });

  it("stops when it is removed or its predictor is disposed, and is seen by every predictor until then", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const ball = sim.ball(0, 0);
    const bare = sim.listenerCount();
    const other = sim.createPredictor({ timestep: sim.timestep });
    const rule = { beforeStep: (self) => push(sim, self, 2), onHit() {} };
    const blown = () => {
      const path = sim.predictor.predict(ball, { velocity: [0, 0], steps: 5 });
      sim.setVelocity(ball, { x: 0, y: 0 });
      expect(agreement(sim, path)).toBe(5);
      return sim.state(ball).vx > 0;
    };
    const stop = sim.predictor.addRule(rule);
    expect(blown()).toBe(true);
    stop();
    expect(blown()).toBe(false);
    other.addRule(rule);
    expect(blown()).toBe(true);
    other.dispose();
    expect(blown()).toBe(false);
    sim.predictor.addRule(rule);
    sim.step();
    sim.predictor.dispose();
    expect(sim.listenerCount()).toBe(bare);
    expectError("disposed", /disposed/, () => other.addRule(rule));
  });

  it("copies instances in data, refuses a whole game object there, and lets the game read and set it", () => {
    class Tank {
      fuel = 30;
      burn() {
        return this.fuel-- > 0;
      }
    }
    const { sim, ball, predictor } = scene();
    predictor.dataOf(ball).tank = new Tank();
    predictor.addRule({ beforeStep: (self) => self.data.tank.burn() && push(sim, self, 5) });
    predictor.predict(ball);
    expect(predictor.dataOf(ball).tank.fuel).toBe(30);
    expectExact(sim, ball, { steps: 40 });
    expect([predictor.dataOf(ball).tank.fuel, sim.state(ball).x > 0]).toEqual([-10, true]);
    predictor.dataOf(ball).tank.scene = Array.from({ length: 500 }, () => ({}));
    expectError("bad-input", /data\.tank is a large object/, () => predictor.predict(ball));
  });

  it("gives dataOf a prediction's own copy in its callbacks, and refuses it in a test of bodies", () => {
    const { sim, ball, predictor } = scene();
    const beforeStep = (self) => {
      const data = predictor.dataOf(self.body);
      data.steps = (data.steps ?? 0) + 1;
      if (data.steps > 10) push(sim, self, 5);
    };
    predictor.addRule({ bodies: [ball], beforeStep });
    predictor.predict(ball);
    expect(predictor.dataOf(ball)).toEqual({});
    expect(expectExact(sim, ball, { steps: 40 }).at(40).position.x).toBeGreaterThan(0);
    const rules = [{ bodies: (body) => predictor.dataOf(body).steps > 50, beforeStep }];
    expectError("bad-input", /bodies test called dataOf/, () => predictor.predict(ball, { rules }));
    for (const option of ["until", "solidAt"]) {
      const read = () => void predictor.dataOf(ball);
      expectError("bad-input", /dataOf was called from an option/, () =>
        predictor.predict(ball, { [option]: read }),
      );
    }
    expect(predictor.dataOf(ball)).toEqual({ steps: 40 });
  });

  it("refuses the live data and a live launch to a path's options", () => {
    const { ball, predictor } = scene();
    const forceEachStep = () => void predictor.dataOf(ball);
    expectError("bad-input", /dataOf was called/, () => predictor.predict(ball, { forceEachStep }));
    const until = () => predictor.launch(ball, { velocity: [1, 1] });
    expectError("bad-input", /in a prediction/, () => predictor.predict(ball, { until }));
  });

  it("does not take a teleport for travel", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const [ball, portal] = [sim.ball(0, 0), sim.wall(3, 0, 0.5, 1, { sensor: true })];
    sim.predictor.addRule({
      bodies: [portal],
      onHit: ({ other }) => other.launch({ from: sim.point(20, 0) }),
    });
    const solidAt = ({ x }) => Math.abs(x / sim.unit - 10) < 1;
    const path = expectExact(sim, ball, { velocity: sim.speed(6, 0), steps: 60, solidAt });
    const crossings = [1, 10, 21].map((x) => path.crossings({ x: x * sim.unit }).length);
    expect([path.steps, crossings]).toEqual([60, [1, 0, 1]]);
    expect(path.closestTo(sim.point(10, 0)).position.x / sim.unit).toBeLessThan(3);
  });

  it("follows an object that the data of two far bodies share", () => {
    const sim = engine.create({ gravity: [0, 0], sleep: false });
    const [ball, scout] = [sim.ball(0, 0), sim.ball(100, 0)];
    sim.wall(105, 0, 1, 9);
    sim.setVelocity(scout, sim.speed(6, 0));
    const { predictor } = sim;
    const team = { alarm: false };
    for (const body of [ball, scout]) predictor.dataOf(body).team = team;
    predictor.addRule({
      beforeStep: (self) => self.body === ball && self.data.team.alarm && push(sim, self, 4),
      onHit: ({ self }) => Object.assign(self.data.team, { alarm: true }),
    });
    expect(expectExact(sim, ball, { velocity: [0, 0] }).at(180).position.x).toBeGreaterThan(
      sim.unit,
    );
  });

  it("tells a second hit of the same step that the body has been removed", () => {
    const { sim, ball, predictor } = scene();
    const pockets = [-0.5, 0.5].map((x) => sim.wall(x, 1, 1, 1, { sensor: true }));
    let score = 0;
    predictor.addRule({
      bodies: pockets,
      onHit({ other }, world) {
        if (other.removed) return;
        other.remove();
        if (world.live) score++;
      },
    });
    sim.run(90);
    expect([score, sim.bodies().includes(ball)]).toEqual([1, false]);
  });

  it("goes on calling beforeStep for a kinematic body that has stood still", () => {
    const sim = engine.create({ sleep: true });
    const lift = sim.add({ size: [3, 0.5], x: 0, y: 0, type: "kinematic" });
    const steps = [];
    sim.predictor.addRule({
      bodies: [lift],
      beforeStep: (_, { step, live }) => live && steps.push(step),
    });
    sim.run(200);
    expect(steps.length).toBe(200);
  });

  it("refuses a rule that would change the live world from a prediction, or predict without end", () => {
    const { sim, ball, predictor } = scene();
    const before = sim.state(ball);
    const calls = {
      launch: () => predictor.launch(ball, { from: sim.point(9, 9) }),
      addRule: () => predictor.addRule({ onHit() {} }),
      dispose: () => predictor.dispose(),
      "without end": () => predictor.predict(ball),
    };
    for (const [name, beforeStep] of Object.entries(calls)) {
      const stop = predictor.addRule({ beforeStep });
      expectError("bad-input", new RegExp(`${name}.*world\\.live`), () => predictor.predict(ball));
      stop();
    }
    expect(sim.state(ball)).toEqual(before);
    expectExact(sim, ball, { steps: 30 });
  });

  it("does not call a target out of range that a bumper may reach", () => {
    const { sim, ball, predictor } = scene();
    predictor.addRule({ onHit: ({ self }) => self.setVelocity(sim.speed(20, 20)) });
    const miss = predictor.aim(ball, sim.point(30, 15), { maxSpeed: 2 * sim.speedUnit });
    expect(miss.reason).toBe("not-found");
  });

  it("is honoured by aim and jump, and is no drift", () => {
    const { sim, ball, predictor } = scene();
    predictor.addRule({
      beforeStep: (self) => push(sim, self, (-0.3 * self.position.y) / sim.unit),
    });
    const target = sim.point(9, 5);
    const shot = predictor.aim(ball, target, { steps: 80 });
    const drifts = [];
    predictor.watch(ball, predictor.predict(ball, shot), (drift) => drifts.push(drift));
    predictor.launch(ball, shot);
    expect(gap(record(sim, ball, 80)[80], target)).toBeLessThan(2e-3 * sim.unit);
    expect(drifts).toEqual([]);

    predictor.addRule({ beforeStep: (self) => self.applyForce(sim.forceFor(ball, 0, 4)) });
    const start = sim.state(ball).y;
    predictor.launch(ball, predictor.jump(ball, 2 * sim.unit));
    const top = Math.max(...record(sim, ball, 90).map(({ y }) => y));
    expect((top - start) / sim.unit).toBeCloseTo(2, 3);
  });
});
