// Game logic that developers report, each written once as a rule.
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { expectExact, gap, record } from "../support/oracle.js";

const end = (path) => path.at(path.steps).position;
const speedOf = ({ x, y }) => Math.hypot(x, y);

/** Holds a path under a live rule against the engine, and gives it with the path that had no rule. */
function underRule(sim, body, rule, options) {
  const plain = sim.predictor.predict(body, options);
  sim.predictor.addRule(rule);
  const path = expectExact(sim, body, options);
  return { path, plain, moved: gap(end(path), end(plain)) / sim.unit };
}

/** The states that a twin world goes through, in which the game uses the engine's own listeners. */
function expectTwin(path, twin, body, launch) {
  twin.predictor.launch(body, launch);
  twin.predictor.dispose();
  expect(record(twin, body, path.steps).flatMap(({ x, y }) => [x, y])).toEqual([...path.xy]);
}

describe.each(engines)("rules from real games on $name", (engine) => {
  function table(hz) {
    const sim = engine.create({ gravity: [0, 0], hz, sleep: false });
    for (const side of [-1, 1]) {
      sim.wall(7 * side, 0, 1, 9);
      sim.wall(0, 4 * side, 15, 1);
    }
    const [cue, struck] = [
      sim.ball(-3, 0, { restitution: 0.9 }),
      sim.ball(0, 0.1, { restitution: 0.9 }),
    ];
    return { sim, cue, struck };
  }

  it("slows every pool ball by cloth friction at 600 Hz", () => {
    const cloth = (sim, mass, { x, y }) => {
      const share = (-3 * mass * sim.accelerationUnit) / (Math.hypot(x, y) + 0.1 * sim.speedUnit);
      return { x: x * share, y: y * share };
    };
    const { sim, cue, struck } = table(600);
    const launch = { velocity: sim.speed(9, 0), steps: 700 };
    const rule = { beforeStep: (self) => self.applyForce(cloth(sim, self.mass, self.velocity)) };
    const { path, plain } = underRule(sim, cue, rule, { ...launch, also: [struck] });
    expect(gap(end(path.others[0]), end(plain.others[0]))).toBeGreaterThan(0.3 * sim.unit);

    const twin = table(600);
    twin.sim.onBeforeStep(() => {
      for (const ball of [twin.cue, twin.struck]) {
        const { vx, vy } = twin.sim.state(ball);
        twin.sim.applyForce(ball, cloth(sim, sim.mass(ball), { x: vx, y: vy }));
      }
    });
    expectTwin(path, twin.sim, twin.cue, launch);
  });

  it("swallows a ball in a pocket, so that it does not come back", () => {
    const build = () => {
      const scene = table(60);
      return { ...scene, pocket: scene.sim.wall(5.5, 0, 1, 7, { sensor: true }) };
    };
    const { sim, cue, struck, pocket } = build();
    const launch = { velocity: sim.speed(9, 0.3), steps: 200 };
    const rule = {
      bodies: [struck],
      onHit: ({ self, other }) => other.body === pocket && self.remove(),
    };
    const { path, moved } = underRule(sim, cue, rule, launch);
    expect([sim.bodies().includes(struck), moved > 0.5]).toEqual([false, true]);

    const twin = build();
    let potted = false;
    twin.sim.onBegin((...pair) => {
      potted ||= pair.includes(twin.pocket) && pair.includes(twin.struck);
    });
    twin.sim.onAfterStep(
      () => potted && twin.sim.bodies().includes(twin.struck) && twin.sim.remove(twin.struck),
    );
    expectTwin(path, twin.sim, twin.cue, launch);
  });

  it("breaks the blocks that are hit hard, and leaves the others", () => {
    const sim = engine.create();
    sim.floor();
    const blocks = [4, 7].flatMap((x) => [0.4, 1.2, 2].map((y) => sim.crate(x, y)));
    const bird = sim.ball(0, 1.2, { added: false, restitution: 0 });
    sim.run(90);
    // With no friction to take their speed, blocks that only fall land harder.
    const hard = (engine.friction === false ? 6 : 3) * sim.mass(bird) * sim.speedUnit;
    const crashes = [];
    const rule = {
      bodies: blocks,
      onHit({ self, impulse }, world) {
        if (impulse < hard) return;
        self.remove();
        if (world.live) crashes.push(self.body);
      },
    };
    const { path, moved } = underRule(sim, bird, rule, { velocity: sim.speed(15, 1.5) });
    expect(path.hits[0].impulse).toBeGreaterThan(hard);
    expect(crashes).toContain(path.hits[0].body);
    expect(new Set(blocks.filter((block) => !sim.bodies().includes(block)))).toEqual(
      new Set(crashes),
    );
    expect([crashes.length < blocks.length, moved > 0]).toEqual([true, true]);
  });

  it("lets a bomb peg vanish and throw the ball away", () => {
    const sim = engine.create();
    const [bomb, ball] = [sim.peg(0.1, 0), sim.ball(0, 3)];
    const rule = {
      bodies: [bomb],
      onHit({ self, other, normal }) {
        other.setVelocity(sim.speed(-20 * normal.x, -20 * normal.y));
        self.remove();
      },
    };
    const { path, moved } = underRule(sim, ball, rule, { velocity: [0, 0], steps: 90 });
    expect(speedOf(path.hits[0].state.velocity) / sim.speedUnit).toBeCloseTo(20, 4);
    expect([sim.bodies().includes(bomb), moved > 5]).toEqual([false, true]);
  });

  it("splits a shot in two in mid-air, as a what-if", () => {
    const sim = engine.create();
    sim.floor();
    const [shot, half] = [sim.ball(0, 2), sim.ball(0, 0, { added: false })];
    const split = {
      bodies: [shot],
      beforeStep(self, world) {
        if (world.step !== 40) return;
        const { position, velocity } = self;
        world.actor(half).launch({
          from: [position.x, position.y - sim.unit],
          velocity: [velocity.x, velocity.y - 3 * sim.speedUnit],
        });
        self.setVelocity([velocity.x, velocity.y + 3 * sim.speedUnit]);
      },
    };
    const launch = { velocity: sim.speed(6, 8) };
    const plain = sim.predictor.predict(shot, launch);
    const path = sim.predictor.predict(shot, { ...launch, rules: [split], also: [half] });
    expect(sim.state(half)).toMatchObject({ x: 0, y: 0 });
    expect(sim.predictor.predict(shot, launch).xy).toEqual(plain.xy);

    sim.predictor.addRule(split);
    sim.predictor.launch(shot, launch);
    const halves = [];
    const real = record(sim, shot, 180, () => halves.push(sim.state(half)));
    expect(real.flatMap(({ x, y }) => [x, y])).toEqual([...path.xy]);
    expect(halves.flatMap(({ x, y }) => [x, y])).toEqual([...path.others[0].xy.slice(0, -2)]);
    expect(gap(path.at(100).position, plain.at(100).position)).toBeGreaterThan(sim.unit);
    expect(path.others[0].hits.length).toBeGreaterThan(0);
  });

  it("sends a ball through a portal", () => {
    const sim = engine.create();
    sim.floor();
    const [portal, ball] = [sim.wall(4, 3, 1, 6, { sensor: true }), sim.ball(0, 3)];
    const rule = {
      bodies: [portal],
      onHit: ({ other }) => other.launch({ from: sim.point(30, 6) }),
    };
    const { path, moved } = underRule(sim, ball, rule, { velocity: sim.speed(8, 2) });
    expect(gap(path.hits[0].state.position, sim.point(30, 6))).toBeLessThan(1e-4 * sim.unit);
    expect(moved).toBeGreaterThan(20);
  });

  it.skipIf(engine.contactSettings === false).each([
    [1, -10],
    [-1, -10],
    [1, 10],
  ])("carries a crate on a belt that runs to side %d, under a gravity of %d", (side, gravity) => {
    const sim = engine.create({ gravity: [0, gravity], sleep: false });
    const belt = sim.wall(0, Math.sign(gravity), 40, 2);
    const crate = sim.crate(0, -0.5 * Math.sign(gravity));
    const rule = {
      bodies: [belt],
      onContact: (contact) => contact.setSurfaceSpeed(2 * side * sim.speedUnit),
    };
    const { path } = underRule(sim, crate, rule, { velocity: [0, 0], steps: 240 });
    expect(path.at(240).velocity.x / sim.speedUnit).toBeCloseTo(2 * side, 0);
    expect((side * sim.state(crate).x) / sim.unit).toBeGreaterThan(3);
  });

  it("damps a ball in a sand patch", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const ball = sim.ball(0, 0);
    const sand = { planck: 4, rapier: 4, matter: 0.07, p2: 0.98 }[engine.family] ?? 300;
    const rule = {
      beforeStep: (self) =>
        self.setDamping(...Array(2).fill(self.position.x > 3 * sim.unit ? sand : 0)),
    };
    const { moved } = underRule(sim, ball, rule, {
      velocity: sim.speed(6, 0),
      angularVelocity: 0.2,
    });
    expect(moved).toBeGreaterThan(5);
  });

  it("floats a crate", () => {
    const lift = (sim, mass, y, vy) => {
      const depth = Math.min(1, Math.max(0, -y / sim.unit));
      return { x: 0, y: depth * (25 - (4 * vy) / sim.speedUnit) * mass * sim.accelerationUnit };
    };
    const [sim, twin] = [engine.create({ sleep: false }), engine.create({ sleep: false })];
    const [crate, other] = [sim.crate(0, 2), twin.crate(0, 2)];
    const launch = { velocity: sim.speed(1, 0), steps: 400 };
    const rule = {
      beforeStep: (self) => self.applyForce(lift(sim, self.mass, self.position.y, self.velocity.y)),
    };
    const { path } = underRule(sim, crate, rule, launch);
    expect(Math.abs(sim.state(crate).y / sim.unit + 0.4)).toBeLessThan(0.2);

    twin.onBeforeStep(() => {
      const { y, vy } = twin.state(other);
      twin.applyForce(other, lift(twin, twin.mass(other), y, vy));
    });
    expectTwin(path, twin, other, launch);
  });

  it("cuts every body's speed to a limit", () => {
    const sim = engine.create();
    sim.floor();
    const [ball, other] = [sim.ball(0, 20), sim.ball(-3, 20)];
    const limit = 6 * sim.speedUnit;
    const rule = {
      beforeStep(self) {
        const cut = limit / speedOf(self.velocity);
        if (cut < 1) self.setVelocity([self.velocity.x * cut, self.velocity.y * cut]);
      },
    };
    const { path, moved } = underRule(sim, ball, rule, {
      velocity: sim.speed(15, 0),
      also: [other],
    });
    expect(speedOf(path.others[0].at(100).velocity)).toBeLessThan(1.05 * limit);
    expect(moved).toBeGreaterThan(5);
  });

  it.skipIf(engine.joints === false)(
    "drops a sling once the ball is out, however many steps a frame has",
    () => {
      const sim = engine.create();
      sim.floor();
      const ball = sim.ball(-0.2, 5);
      sim.join(sim.peg(0, 6, { sensor: true }), ball, true);
      sim.step();
      const rule = {
        bodies: [ball],
        beforeStep: (self) => self.position.x > 0.5 * sim.unit && self.release(),
      };
      const { moved } = underRule(sim, ball, rule, { from: sim.point(-3, 4), velocity: [0, 0] });
      expect(moved).toBeGreaterThan(3);
    },
  );

  it("keeps a bead on a curved rail", () => {
    const sim = engine.create({ sleep: false });
    const bead = sim.ball(-4, 0);
    const rule = {
      beforeStep(self) {
        const { position, velocity } = self;
        const [x, y] = [position.x / speedOf(position), position.y / speedOf(position)];
        const along = velocity.y * x - velocity.x * y;
        self.launch({ from: sim.point(4 * x, 4 * y), velocity: [-y * along, x * along] });
      },
    };
    const { path } = underRule(sim, bead, rule, { steps: 130 });
    const radii = path.points().map((point) => speedOf(point) / sim.unit);
    expect(Math.max(...radii) - Math.min(...radii)).toBeLessThan(0.02);
    expect(sim.state(bead).x).toBeGreaterThan(3 * sim.unit);
  });
});
