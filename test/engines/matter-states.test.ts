import { setFlagsFromString } from "node:v8";
import { describe, expect, it } from "vitest";
import { copyPart, standIn } from "../../packages/matter/src/engine/copy-body.js";
import { copyPair } from "../../packages/matter/src/shadow/copy.js";
import { family, versions } from "../support/engines.js";
import { agreement, expectError, expectExact, record } from "../support/oracle.js";
import { seeded } from "../support/random.js";

setFlagsFromString("--allow-natives-syntax");
const sameClass = new Function("a", "b", "return %HaveSameMap(a, b)");

it.each(versions.filter((each) => each.family === "matter"))(
  "copies with the hidden classes of $name, which keeps the game's own steps fast",
  (engine) => {
    const sim = engine.create();
    sim.floor();
    const body = Object.assign(sim.crate(0.1, 0.39, { angle: 0.01 }), { team: "red" });
    sim.run(30);
    const [pair] = sim.world.pairs.list;
    const copy = copyPair(engine.module, pair, copyPart);
    const partsOf = (each) => {
      const { collision, contacts, bodyB: part } = each;
      const { bounds, vertices, axes, position, constraintImpulse, parts } = part;
      const contact = contacts.find(Boolean);
      const [vertex, axis] = [vertices[0], axes[0]];
      return {
        each,
        collision,
        contact,
        part,
        bounds,
        vertices,
        vertex,
        axes,
        axis,
        position,
        constraintImpulse,
        parts,
      };
    };
    const [live, copied] = [partsOf(pair), partsOf(copy)];
    expect(Object.keys(live).filter((key) => !sameClass(live[key], copied[key]))).toEqual([]);
    const others = [standIn(body), { ...body, more: 1 }];
    expect(others.map((each) => sameClass(each, body))).toEqual([true, false]);
  },
);

describe.each(family("matter"))("states of $name", (engine) => {
  const { Body, Composite, Constraint, Engine, Events, Resolver, Sleeping } = engine.module;
  const shot = (sim) => ({ from: sim.point(-4, 3), velocity: sim.speed(6, 1) });

  it("follows a sleeping floor that is switched on as a belt", () => {
    const sim = engine.create({ sleep: true });
    const floor = sim.floor();
    const hero = Object.assign(sim.crate(0, 0.4, { restitution: 0.3 }), {
      sleepThreshold: Infinity,
    });
    sim.run(300);
    Body.setVelocity(floor, { x: 2, y: 0 });
    Body.setVelocity(hero, sim.speed(0, 8));
    const path = sim.predictor.predict(hero);
    expect([path.hits.length > 0, agreement(sim, path)]).toEqual([true, 180]);
  });

  // The other versions throw in their own step once a body is NaN.
  it.runIf(engine.name === "Matter 0.20")(
    "follows a world whose broadphase is upset by bodies that are NaN",
    () => {
      for (let seed = 0; seed < 40; seed++) {
        const random = seeded(seed);
        const sim = engine.create();
        sim.floor();
        const bodies = Array.from({ length: 14 }, (_, i) =>
          sim[i % 2 ? "ball" : "crate"](random.between(-20, 20), random.between(0.5, 6), {
            restitution: 0.5,
          }),
        );
        const ball = sim.ball(0, 9);
        for (let frame = 0; frame < 10; frame++) {
          if (frame >= 3 && frame < 4 + (seed % 4))
            Body.setVelocity(bodies[frame], { x: Number.NaN, y: seed % 2 ? Number.NaN : 0 });
          sim.step();
        }
        const launch = { velocity: sim.speed(random.between(-8, 8), 2), steps: 150 };
        const path = sim.predictor.predict(ball, launch);
        sim.predictor.launch(ball, launch);
        expect(agreement(sim, path), `seed ${seed}`).toBe(150);
      }
    },
  );

  function yard(options) {
    const sim = engine.create(options);
    const floor = sim.floor();
    const crates = [0.4, 1.2].map((y) => sim.crate(0, y));
    const ball = sim.ball(-4, 3);
    sim.predictor.predict(ball);
    sim.run(30);
    return { sim, floor, crates, ball };
  }

  it("passes through everything after Engine.clear, until something is added", () => {
    const { sim, ball } = yard();
    Engine.clear(sim.world);
    expect(expectExact(sim, ball, { ...shot(sim), steps: 60 }).hits).toEqual([]);
    const late = sim.ball(-4, 3, { added: false });
    expect(expectExact(sim, late, shot(sim)).hits.length).toBeGreaterThan(0);
  });

  it.each(["floor", "crate"])("is exact with the %s in the world twice", (which) => {
    const { sim, floor, crates, ball } = yard();
    Composite.add(sim.world.world, which === "floor" ? floor : crates[1]);
    for (let i = 0; i < 2; i++) expectExact(sim, ball, { ...shot(sim), also: [crates[0]] });
  });

  it("is exact when a touching body is removed while time stands still", () => {
    for (const resumed of [false, true]) {
      const { sim, crates } = yard({ gravity: [0, -33] });
      sim.world.timing.timeScale = 0;
      sim.run(2);
      sim.remove(crates[0]);
      sim.run(2);
      if (resumed) sim.world.timing.timeScale = 1;
      expectExact(sim, crates[1], { steps: 60 });
    }
  });

  it("is exact from the beforeUpdate of the first step after a pause", () => {
    const { sim, crates } = yard({ gravity: [0, -33] });
    sim.world.timing.timeScale = 0;
    sim.run(2);
    sim.remove(crates[0]);
    sim.world.timing.timeScale = 1;
    const paths = [];
    sim.onBeforeStep(() => {
      paths[0] ??= sim.predictor.predict(crates[1], { steps: 40 });
    });
    const real = record(sim, crates[1], 40).flatMap(({ x, y }) => [x, y]);
    expect([paths[0].exactSteps, ...paths[0].xy]).toEqual([40, ...real]);
  });

  it("goes on solving the constraints of a body that was removed", () => {
    const sim = engine.create();
    const [left, middle, right] = [-3, 0, 3].map((x) => sim.ball(x, 5));
    sim.join(left, middle);
    sim.join(middle, right);
    sim.join(right, sim.peg(4, 7));
    sim.remove(middle);
    for (let i = 0; i < 2; i++) expectExact(sim, left, { velocity: [-3, 1], steps: 60 });
  });

  const settings = [
    [Resolver, "_positionWarming", 0.5],
    [Resolver, "_positionDampen", 0.4],
    [Resolver, "_restingThresh", 0.01],
    [Resolver, "_frictionNormalMultiplier", 0.1],
    [Constraint, "_warming", 0.1],
    [Constraint, "_torqueDampen", 0.3],
    [Body, "_timeCorrection", false],
    ...(engine.phaser ? [] : [[Sleeping, "_motionSleepThreshold", 3]]),
  ].map(([module, key, value]) => ({ module, key, value }));

  it.each(settings)("sees $key change between two predictions", ({ module, key, value }) => {
    const { sim, crates, ball } = yard({ hz: 90, sleep: module === Sleeping });
    const bob = sim.ball(3, 5);
    const drop = sim.join(sim.peg(0, 6), bob);
    const buried = sim.ball(9, 0.1);
    sim.setVelocity(buried, { x: 0, y: 2 });
    sim.run(1);
    sim.predictor.predict(ball, shot(sim));
    const former = module[key];
    module[key] = value;
    try {
      const free = { from: sim.point(40, 40), velocity: [1, 9], steps: 20 };
      expectExact(sim, buried, free);
      drop();
      expectExact(sim, bob, { ...free, from: sim.point(-40, 40) });
      expectExact(sim, crates[1], { also: [ball] });
      expectExact(sim, ball, shot(sim));
    } finally {
      module[key] = former;
    }
  });

  it("keeps the order of bodies with equal left edges, through additions and removals", () => {
    for (let seed = 0; seed < 6; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ gravity: [0, 0] });
      const tiles = [0, 1, 2, 3, 4, 5].map((y) => sim.wall(4 + random.whole(1, 6), y, 1, 1));
      const plank = sim.add({ size: [0.5, 3.5], x: 0, y: 2.5 });
      const spare = sim.peg(50, 50);
      sim.step();
      // They come into line from different places, so the broadphase has them out of the world's order.
      for (const [y, tile] of tiles.entries()) sim.move(tile, sim.point(4, y));
      sim.step();
      const launch = {
        from: sim.point(0, 2.4),
        angle: 0,
        angularVelocity: 0,
        velocity: [9, 0.5],
        steps: 50,
      };
      expectExact(sim, plank, launch, `seed ${seed}`);
      const far = sim.ball(50, 47);
      sim.step();
      for (const x of [4 + random.whole(1, 6), 4]) {
        for (const [y, tile] of tiles.entries()) sim.move(tile, sim.point(x === 4 ? 4 : x - y, y));
        sim.step();
      }
      sim.setVelocity(far, { x: 0, y: 20 });
      sim.predictor.addRule({ bodies: [spare], onHit: ({ self }) => self.remove() });
      expectExact(sim, plank, launch, `seed ${seed}, with a far removal`);
      expect(sim.bodies()).not.toContain(spare);
    }
  });

  it("drops a kept path when the broadphase's order is reset in a world that is otherwise the same", () => {
    let changed = 0;
    for (let seed = 0; seed < 6; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ gravity: [0, 0] });
      const tiles = [0, 1, 2, 3, 4, 5].map((y) => sim.wall(4 + random.whole(1, 6), y, 1, 1));
      const plank = sim.add({ size: [0.5, 3.5], x: 0, y: 2.4 });
      sim.step();
      for (const [y, tile] of tiles.entries()) sim.move(tile, sim.point(4, y));
      sim.run(2);
      const launch = { velocity: [9, 0.5], steps: 200 };
      sim.predictor.predict(plank, launch);
      const before = sim.predictor.predict(plank, launch).at(200).position;
      sim.remove(sim.peg(50, 50));
      sim.step();
      const path = sim.predictor.predict(plank, launch);
      sim.predictor.launch(plank, launch);
      expect(agreement(sim, path), `seed ${seed}`).toBe(200);
      if (path.at(200).position.x !== before.x) changed++;
    }
    expect(changed).toBeGreaterThan(0);
  });

  it("keeps rules and follows going after Events.off, with no call in between", () => {
    for (const name of [undefined, "beforeUpdate", "afterUpdate"]) {
      const sim = engine.create();
      const [platform, ball] = [sim.wall(0, 0, 4, 1), sim.ball(0, 2)];
      let [steps, hits] = [0, 0];
      sim.predictor.addRule({ beforeStep: () => void steps++, onHit: () => void hits++ });
      const following = sim.predictor.follow(platform, [sim.point(0, 0), sim.point(1, 0)], {
        duration: 1,
      });
      sim.run(5);
      Events.off(sim.world, name);
      sim.run(60);
      expect([steps, hits > 0, following.done, platform.position.x]).toEqual([65, true, true, 30]);
      expect(agreement(sim, sim.predictor.predict(ball))).toBe(180);
      sim.predictor.dispose();
      // Phaser's own listeners outlive the removal of one event's.
      if (!engine.phaser) expect(sim.listenerCount()).toBe(0);
    }
  });

  it("gives the impulse of a fast hit, of which Matter keeps no record", () => {
    for (const hz of [60, 120]) {
      const sim = engine.create({ hz, gravity: [0, 0] });
      const [wall, crate] = [sim.wall(3, 0, 2, 9), sim.crate(0, 0, { restitution: 0.5 })];
      const [hit] = expectExact(sim, crate, { velocity: [14, 0], steps: 30 }).hits;
      expect(hit.body).toBe(wall);
      expect(hit.impulse).toBeCloseTo(crate.mass * (14 - sim.state(crate).vx), 9);
    }
  });

  it("has one damping for speed and spin", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    const damped = (...values) => ({
      rules: [{ beforeStep: (self) => self.setDamping(...values) }],
    });
    expectError("unsupported", /one frictionAir/, () =>
      sim.predictor.predict(body, damped(0.1, 0.2)),
    );
    const path = sim.predictor.predict(body, damped(0.1, 0.1));
    body.frictionAir = 0.1;
    expect(agreement(sim, path)).toBe(180);
  });
});
