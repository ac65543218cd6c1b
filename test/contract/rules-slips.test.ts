// The usual slips in a rule, and data that a prediction could share with the live game by mistake.
import { describe, expect, it } from "vitest";
import { engines, newest } from "../support/engines.js";
import { agreement, expectError, expectExact, snapshot } from "../support/oracle.js";

describe.each(engines)("slips in rules on $name", (engine) => {
  function level() {
    const sim = engine.create();
    const [floor, ball, far] = [sim.floor(), sim.ball(0, 3), sim.ball(50, 30)];
    sim.step();
    const preview = (rule, more) => sim.predictor.predict(ball, { rules: [rule], ...more });
    return { sim, floor, ball, far, preview };
  }
  const expectRefusal = (call) => expectError("bad-input", /changed the live world.*live\)/, call);

  it.each(["beforeStep", "onContact", "onHit"])(
    "refuses an engine call from %s, and undoes it",
    (callback) => {
      const [game, twin] = [level(), level()];
      const { sim, floor, ball, far, preview } = game;
      const statesOf = ({ sim, floor, ball, far }) =>
        [floor, ball, far].flatMap((body) => Object.values(sim.state(body)));
      for (const slip of [
        () => sim.setVelocity(ball, sim.speed(7, 7)),
        () => sim.move(ball, sim.point(4, 4)),
        () => sim.applyForce(ball, sim.forceFor(ball, 9, 0)),
        () => sim.setVelocity(far, sim.speed(7, 7)),
        () => sim.move(floor, sim.point(0, -2)),
      ]) {
        expectRefusal(() => preview({ bodies: ball, [callback]: slip }));
        for (const each of [game, twin]) each.sim.step();
        const untouched = statesOf(twin);
        for (const [i, value] of statesOf(game).entries())
          expect(value).toBeCloseTo(untouched[i], 9);
      }
      expect(agreement(sim, sim.predictor.predict(ball, { steps: 60 }))).toBe(60);
    },
  );

  it("refuses a rule that removes or adds a live body, or changes a setting", () => {
    for (const slip of [
      ({ sim, far }) => sim.remove(far),
      ({ sim }) => sim.ball(-50, 30),
      ({ sim }) => sim.setGravity(0, -3),
      ({ sim, ball }) => sim.setDamping(ball, 2),
    ]) {
      const made = level();
      const onHit = () => slip(made);
      expectRefusal(() => made.preview({ bodies: made.ball, onHit }, { maxHits: 1 }));
    }
  });

  it("finds a change to any body of a large world within a few previews", () => {
    const { sim, ball, preview } = level();
    const pegs = Array.from({ length: 100 }, (_, i) => sim.peg(100 + i, 5));
    const rule = { bodies: ball, onHit: () => sim.move(pegs[70], sim.point(0, 90)) };
    const before = sim.state(pegs[70]);
    expectRefusal(() => {
      for (let i = 0; i < 4; i++) {
        sim.move(pegs[70], before);
        preview(rule);
      }
    });
  });

  it("lets the same calls pass under if (world.live), and leaves the world untouched", () => {
    const { sim, ball, far, preview } = level();
    const rule = {
      bodies: ball,
      onHit: (_, { live }) => live && sim.setVelocity(far, sim.speed(7, 0)),
    };
    preview(rule);
    const before = snapshot(sim.world);
    expect(preview(rule).doubts).toEqual([]);
    expect(snapshot(sim.world)).toBe(before);
  });

  it("doubts a rule that draws random numbers, from its first call", () => {
    const { sim, ball, preview } = level();
    const kick = (self) => self.setVelocity(sim.speed(Math.random(), 5));
    const [{ step }] = sim.predictor.predict(ball).hits;
    for (const [rule, first] of [
      [{ beforeStep: kick }, 1],
      [{ onHit: ({ self }) => kick(self) }, step],
      [{ onHit: ({ self }) => ++self.data.hits || kick(self) }, step],
      [{ onContact: ({ self }) => kick(self) }, step],
    ]) {
      const path = preview({ bodies: ball, ...rule });
      expect(path.doubts[0]).toMatchObject({ step: first, cause: "game-code" });
      expect(path.doubts[0].message).toMatch(/two answers.*self\.data/);
      expect(path.exactSteps).toBe(first - 1);
    }
  });

  it("doubts a random rule on a far body that acts on the shot", () => {
    const { sim, ball } = level();
    sim.predictor.addRule({
      bodies: sim.peg(200, 50),
      beforeStep: (_, world) => world.actor(ball).applyForce(sim.forceFor(ball, Math.random(), 0)),
    });
    for (let frame = 0; frame < 3; frame++) {
      expect(sim.predictor.predict(ball, { velocity: [0, 0] }).exactSteps).toBe(0);
      sim.step();
    }
  });

  it("doubts a rule that keeps a flag of its own, and goes on doubting it once the flag is spent", () => {
    const { sim, ball } = level();
    let used = false;
    sim.predictor.addRule({
      bodies: ball,
      beforeStep(self) {
        self.applyForce(sim.forceFor(ball, 1, 0));
        if (used || self.velocity.y > -4 * sim.speedUnit) return;
        self.setVelocity(sim.speed(0, 9));
        used = true;
      },
    });
    for (let i = 0; i < 2; i++)
      expect(sim.predictor.predict(ball).doubts[0].message).toMatch(/two answers/);
  });

  it("doubts a rule that counts its fuel in a variable, or sets one for another callback", () => {
    const { sim, ball, preview } = level();
    const push = (self, strength = 1) => self.applyForce(sim.forceFor(ball, strength, 0));
    let [fuel, age, landed] = [20, 0, false];
    for (const rule of [
      { beforeStep: (self) => fuel-- > 0 && push(self) },
      { beforeStep: (self) => push(self, ++age < 30 ? 1 : 2) },
      { beforeStep: (self) => landed && push(self), onHit: () => (landed = true) },
    ])
      expect(preview({ bodies: ball, ...rule }).doubts[0]).toMatchObject({
        cause: "game-code",
        step: 1,
      });
  });

  it("has no doubt of a variable that the game changes between frames", () => {
    const { sim, ball } = level();
    let wind = 0;
    sim.predictor.addRule({
      beforeStep: (self) => self.applyForce([wind * self.mass * sim.accelerationUnit, 0]),
    });
    for (let frame = 0; frame < 20; frame++) {
      if (frame % 7 === 6) wind++;
      expect(sim.predictor.predict(ball, { velocity: [0, 0] }).doubts).toEqual([]);
      sim.step();
    }
  });

  it("has no doubt of a flag or a seed that is kept in data", () => {
    const { sim, ball } = level();
    sim.predictor.dataOf(ball).seed = 7;
    sim.predictor.addRule({
      bodies: ball,
      beforeStep(self) {
        self.data.seed = (self.data.seed * 75) % 65537;
        self.applyForce(sim.forceFor(ball, self.data.seed / 65537, 0));
      },
      onHit({ self }) {
        if (self.data.used) return;
        self.data.used = true;
        self.setVelocity([self.velocity.x, 6 * sim.speedUnit]);
        self.setVelocity([2 * self.velocity.x, self.velocity.y]);
      },
    });
    expect(expectExact(sim, ball, {}).doubts).toEqual([]);
  });

  it("doubts a test of bodies that reads motion, and no other test", () => {
    const { sim, ball, floor, preview } = level();
    const beforeStep = (self) => self.applyForce([self.mass * sim.accelerationUnit, 0]);
    const fast = (body) => sim.state(body).vy < -4 * sim.speedUnit;
    for (const rule of [
      { bodies: fast, beforeStep },
      { bodies: floor, others: fast, onHit() {} },
    ]) {
      const [doubt] = preview(rule).doubts;
      expect(doubt).toMatchObject({ cause: "game-code", message: expect.stringMatching(/motion/) });
    }
    const labels = new Map([[ball, { light: true }]]);
    for (const bodies of [
      (body) => body === ball,
      (body) => body !== floor && sim.mass(body) > 0,
      (body) => sim.bodies().includes(body) && !!labels.get(body)?.light,
    ])
      expect(preview({ bodies, beforeStep }).doubts).toEqual([]);
  });
});

describe("a rule's data", () => {
  /** A ball that burns fuel from a tank in its data. */
  function rocket(tank, burn = (held) => held.burn()) {
    const sim = newest[0].create();
    const ball = sim.ball(0, 0);
    sim.predictor.dataOf(ball).tank = tank;
    sim.predictor.addRule({
      beforeStep: (self, world) =>
        burn(self.data.tank, world) && self.applyForce(sim.forceFor(ball, 30, 0)),
    });
    return { sim, ball };
  }
  const FUEL = Symbol("fuel");
  const bytes = () => new Uint8Array([9, 20]);

  it.each(
    Object.entries({
      "a getter": () => ({
        fuel: 20,
        get empty() {
          return this.fuel <= 0;
        },
        burn() {
          return !this.empty && this.fuel--;
        },
      }),
      "a symbol key": () => ({
        [FUEL]: 20,
        burn() {
          return this[FUEL]-- > 0;
        },
      }),
      "a field that is not enumerable": () =>
        Object.defineProperties(
          {
            burn() {
              return this.fuel-- > 0;
            },
          },
          { fuel: { value: 20, writable: true } },
        ),
      "a subclass of Map": () =>
        new (class extends Map {
          burn() {
            return this.set("fuel", this.get("fuel") - 1).get("fuel") >= 0;
          }
        })([["fuel", 20]]),
      "two views of one buffer": (all = bytes()) => ({
        all,
        gauge: new DataView(all.buffer, 1),
        burn() {
          return this.gauge.getUint8(0) > 0 && this.all[1]--;
        },
      }),
      "a frozen shell": () =>
        Object.freeze({
          inner: { fuel: 20 },
          burn() {
            return Object.isFrozen(this) && this.inner.fuel-- > 0;
          },
        }),
    }),
  )("is copied faithfully with %s", (_, tankOf) => {
    const { sim, ball } = rocket(tankOf());
    const path = expectExact(sim, ball, { steps: 40 });
    expect(path.at(40).velocity.x).toBeCloseTo(10, 9);
  });

  it("keeps a frozen constant itself, so that a rule can compare with it", () => {
    const DIESEL = Object.freeze({ power: 30 });
    const { sim, ball } = rocket({ kind: DIESEL }, ({ kind }) => kind === DIESEL);
    expect(expectExact(sim, ball, { steps: 20 }).at(20).velocity.x).toBeCloseTo(10, 9);
  });

  it("is refused by name if a function in it would use the live game's fuel", () => {
    class Tank {
      fuel = 20;
      burn = () => this.fuel--;
    }
    const closure = (fuel = 20) => ({
      burn() {
        return fuel--;
      },
      get fuel() {
        return fuel;
      },
    });
    const bound = { fuel: 20 };
    bound.burn = function () {
      return this.fuel--;
    }.bind(bound);
    for (const tank of [new Tank(), closure(), bound]) {
      const { sim, ball } = rocket(tank);
      expectError("bad-input", /data\.tank holds a function/, () => sim.predictor.predict(ball));
      expect(tank.fuel).toBe(20);
    }
  });

  it("may hold any function that only the live world calls", () => {
    let calls = 0;
    const { sim, ball } = rocket({ onBurn: () => calls++ }, (tank, { live }) => {
      if (live) tank.onBurn();
      return true;
    });
    expectExact(sim, ball, { steps: 10 });
    expect(calls).toBe(10);
  });

  it("is refused by name if it has state that cannot be read", () => {
    class Tank {
      #fuel = 20;
      burn() {
        return this.#fuel--;
      }
    }
    class BigTank extends Tank {}
    for (const tank of [new Tank(), new BigTank(), new WeakMap()]) {
      const { sim, ball } = rocket(tank);
      const message = new RegExp(`data\\.tank holds a ${tank.constructor.name} with private state`);
      expectError("bad-input", message, () => sim.predictor.predict(ball));
    }
  });
});
