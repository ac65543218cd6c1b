import { describe, expect, it } from "vitest";
import { dear, isFull } from "../support/aim-problems.js";
import { engines } from "../support/engines.js";
import { gap, record } from "../support/oracle.js";

describe.each(engines)("aim, jump and putt under rules on $name", (engine) => {
  const near = engine.single ? 2e-3 : 1e-7;

  /** Launches a shot in the real engine, and gives its flight. */
  function fire(sim, body, shot, more = 0) {
    expect(shot.ok, shot.message).toBe(true);
    sim.predictor.launch(body, shot);
    return record(sim, body, shot.steps + more);
  }

  const push = (sim, self, x, y) => self.applyForce(sim.forceFor(self.body, x, y));
  const rules = {
    wind: (sim) => ({ beforeStep: (self) => push(sim, self, -2, 1) }),
    "an updraught in one place": (sim) => ({
      beforeStep: (self) => push(sim, self, 0, 6 / (1 + (self.position.x / sim.unit - 4) ** 2)),
    }),
    "square-law drag": (sim) => ({
      beforeStep(self) {
        const { x, y } = self.velocity;
        const share = (-0.05 * Math.hypot(x, y)) / sim.speedUnit ** 2;
        push(sim, self, share * x, share * y);
      },
    }),
    "a planet that pulls from afar": (sim, body) => ({
      bodies: [sim.peg(4, -6)],
      beforeStep(self, world) {
        const ball = world.actor(body);
        const [x, y] = ["x", "y"].map(
          (axis) => (self.position[axis] - ball.position[axis]) / sim.unit,
        );
        push(sim, ball, ...[x, y].map((each) => (200 * each) / Math.hypot(x, y) ** 3));
      },
    }),
  };

  it.each(Object.keys(rules))("arrives under %s, live and as a what-if", (name) => {
    const { speedUnit, unit } = engine.create();
    const asked = [
      {},
      { speed: 16 * speedUnit, collide: false },
      { arrival: 0.9 },
      { apex: 4 * unit, barrel: unit },
    ];
    for (const [i, options] of asked.entries()) {
      // In the quick run, each rule and engine takes its turn at one of them.
      if (!isFull && i !== (name.length + engines.indexOf(engine)) % asked.length) continue;
      const sim = engine.create();
      const body = sim.ball(0, 0);
      const rule = rules[name](sim, body);
      const target = sim.point(8, 1);
      const whatIf = i % 2 === 1;
      if (!whatIf) sim.predictor.addRule(rule);
      const shot = sim.predictor.aim(body, target, {
        ...options,
        rules: whatIf ? [rule] : undefined,
      });
      expect(shot.ok, `${Object.keys(options)}: ${shot.message}`).toBe(true);
      expect(gap(sim.predictor.predict(body, shot).at(shot.steps).position, target)).toBeLessThan(
        near,
      );
      if (whatIf) sim.predictor.addRule(rule);
      const flight = fire(sim, body, shot);
      const end = flight.at(shot.steps);
      expect(gap(end, target)).toBeLessThan(near);
      if (options.arrival) expect(Math.atan2(-end.vy, end.vx)).toBeCloseTo(0.9, 3);
      if (options.apex)
        expect((Math.max(...flight.map(({ y }) => y)) - flight[0].y) / unit).toBeCloseTo(4, 3);
    }
  });

  it.each(["remove", "teleport"])("goes round a sensor whose rule would %s the body", (action) => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    const target = sim.point(10, 0);
    sim.predictor.addRule({
      bodies: [sim.wall(5, 2.5, 1, 2, { sensor: true })],
      onHit: ({ other }) =>
        action === "remove" ? other.remove() : other.launch({ from: sim.point(30, -20) }),
    });
    const stopped = sim.predictor.aim(body, target, { apex: 2.5 * sim.unit });
    expect(stopped.reason).toBe("not-found");
    const shot = sim.predictor.aim(body, target);
    expect(gap(fire(sim, body, shot).at(shot.steps), target)).toBeLessThan(near);
  });

  dear(engine)("does not take the line across a teleport for a flight", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const body = sim.ball(0, 0);
    sim.predictor.addRule({
      beforeStep(self) {
        const { x, y } = self.position;
        if (x > 4 * sim.unit && x < 12 * sim.unit) self.launch({ from: [x + 8 * sim.unit, y] });
      },
    });
    expect(sim.predictor.aim(body, sim.point(8, 0), { speed: 6 * sim.speedUnit }).reason).toBe(
      "not-found",
    );
    const shot = sim.predictor.aim(body, sim.point(14, 1), { steps: 60 });
    expect(gap(fire(sim, body, shot)[60], sim.point(14, 1))).toBeLessThan(near);
  });

  dear(engine)(
    "does not count a body that a rule has removed as arriving, unless that is on its arrival",
    () => {
      const sim = engine.create();
      const [body, wall] = [sim.ball(0, 2), sim.wall(-6, 2, 1, 4)];
      const fuse = [
        { bodies: [body], beforeStep: (self, { step }) => step === 20 && self.remove() },
      ];
      const aim = (target, more) => sim.predictor.aim(body, target, { rules: fuse, ...more });
      const drone = (step) => sim.point(10 - step / 30, 3);
      expect(aim(drone).steps).toBeLessThanOrEqual(20);
      const slow = { maxSpeed: 15 * sim.speedUnit };
      for (const miss of [aim(drone, slow), aim(sim.point(4, 3), { steps: 60 })])
        expect(miss.reason).toBe("not-found");
      const shot = aim(sim.point(4, 3), { steps: 20 });
      expect(gap(fire(sim, body, shot)[20], sim.point(4, 3))).toBeLessThan(near);
      expect(aim(wall, { rules: [{ onHit: ({ self }) => self.remove() }] }).hit.body).toBe(wall);
    },
  );

  it("does not reach a target that a rule has removed, or take a removal for rest or a peak", () => {
    const fuse = (body, when) => ({
      rules: [{ bodies: [body], beforeStep: (self, { step }) => step === when && self.remove() }],
    });
    const sim = engine.create();
    const [body, target] = [sim.ball(0, 1), sim.peg(10, 5)];
    sim.predictor.predict(body);
    sim.step();
    const table = engine.create({ gravity: [0, 0] });
    const puck = table.ball(0, 0, { damping: 1 });
    const answers = [
      sim.predictor.aim(body, target, { steps: 60, ...fuse(target, 10) }),
      sim.predictor.jump(body, 3 * sim.unit, fuse(body, 20)),
      table.predictor.putt(puck, table.point(5, 0), fuse(puck, 30)),
    ];
    expect(answers.map(({ reason }) => reason)).toEqual(["not-found", "not-found", "not-found"]);
  });

  dear(engine)("does not land on a platform that crumbles before the two seconds are over", () => {
    const reasons = [150, 117].map((delay) => {
      const sim = engine.create();
      const [hero, ledge] = [sim.crate(0, 0.4, { friction: 0.9 }), sim.wall(4, 2, 5, 0.4)];
      const crumble = {
        bodies: [ledge],
        onHit: ({ self }, { step }) =>
          Object.assign(self.data, { at: self.data.at ?? step + delay }),
        beforeStep: (self, { step }) => step === self.data.at && self.remove(),
      };
      return sim.predictor.aim(hero, ledge, { land: true, rules: [crumble] }).reason;
    });
    expect(reasons).toEqual([undefined, "not-found"]);
  });

  dear(engine)("does not land on a platform that removes what touches it", () => {
    const sim = engine.create();
    const [hero, lava] = [sim.crate(0, 0.4, { friction: 0.9 }), sim.wall(4, 2, 5, 0.4)];
    const rules = [{ bodies: [lava], onHit: ({ other }) => other.remove() }];
    const reasons = [[], rules].map(
      (each) => sim.predictor.aim(hero, lava, { land: true, rules: each }).reason,
    );
    expect(reasons).toEqual([undefined, "not-found"]);
  });

  it.each(Object.keys(rules))("jumps to a height under %s", (name) => {
    const sim = engine.create();
    const body = sim.ball(3.5, 0);
    sim.predictor.addRule(rules[name](sim, body));
    const flight = fire(sim, body, sim.predictor.jump(body, 3 * sim.unit), 30);
    expect(Math.abs(Math.max(...flight.map(({ y }) => y)) - 3 * sim.unit)).toBeLessThan(near);
  });

  it("gets there with a Shot that an Actor launches from onContact", () => {
    const sim = engine.create();
    sim.floor();
    const body = sim.ball(0, 2);
    sim.setVelocity(body, sim.speed(2, -9));
    const target = sim.point(5, 4);
    let launched = false;
    const stop = sim.predictor.addRule({
      bodies: [body],
      onContact({ self }, world) {
        if (!world.live || launched) return;
        launched = true;
        self.launch(sim.predictor.aim(body, target, { steps: 40 }));
      },
    });
    while (!launched) sim.step();
    stop();

    expect(gap(record(sim, body, 40).at(40), target)).toBeLessThan(near);
  });

  it("putts a ball that only a rule's dry friction slows", () => {
    const sim = engine.create({ gravity: [0, 0], sleep: false });
    const body = sim.ball(0, 0);
    sim.predictor.addRule({
      beforeStep(self) {
        const { x, y } = self.velocity;
        const kept = Math.max(0, 1 - (0.04 * sim.speedUnit) / Math.hypot(x, y));
        self.setVelocity([kept * x, kept * y]);
      },
    });
    const spot = sim.point(7, -3);
    expect(gap(fire(sim, body, sim.predictor.putt(body, spot), 400).at(400), spot)).toBeLessThan(
      near,
    );
  });
});
