import { describe, expect, it, vi } from "vitest";
import { ballPit, busyScenes, leaningTower, rope } from "../support/busy-scenes.js";
import { family } from "../support/engines.js";
import { agreement, expectExact } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

describe.each(family("p2"))("recordings on $name", (engine) => {
  const p2 = engine.module;

  it("runs each far body on by one step in each frame, whatever it is joined to", () => {
    const sim = engine.create();
    sim.wall(200, -1, 100, 2);
    const far = [...ballPit(sim, 200, 6), ...rope(sim, 180, 12, 4), ...leaningTower(sim, 190, 4)];
    const [a, b, c, d, e] = [0, 1, 2, 3, 4].map((i) => sim.crate(160 + i, 6));
    const hinge = new p2.RevoluteConstraint(a, b, { worldPivot: [160.5, 6] });
    hinge.setLimits(-0.1, 0.1);
    const slider = new p2.PrismaticConstraint(b, c, { upperLimit: 0.1 });
    for (const each of [hinge, slider, new p2.LockConstraint(c, d), new p2.GearConstraint(d, e)])
      sim.world.addConstraint(each);
    sim.join(a, e, true);
    sim.world.disableBodyCollision(a, b);
    const ball = sim.ball(0, 0, { added: false });
    // Each step of any world resets its narrowphase once.
    const steps = vi.spyOn(Object.getPrototypeOf(sim.world.narrowphase), "reset");
    sim.predictor.predict(ball, { velocity: [1, 1], steps: 30 });
    for (let frame = 0; frame < 100; frame++) {
      sim.step();
      // A game may read boxes, which changes flags that no step minds.
      far[frame % far.length].getAABB();
      steps.mockClear();
      sim.predictor.predict(ball, { velocity: [1, frame], steps: 30 });
      expect(steps.mock.calls.length, `frame ${frame}`).toBe(1);
    }
    steps.mockRestore();
  });

  it("takes in a recorded island in mid-flight, and still equals the engine", () => {
    for (let seed = 0; seed < 2 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create();
      const { shot } = busyScenes["a lob onto 100 jostling balls"](sim);
      if (seed % 2) rope(sim, random.between(4, 9), 8, 5);
      const ball = sim.ball(0, 50, { added: false });
      const options = (frame) => ({ ...shot(frame), maxHits: undefined, steps: 170 });
      const resets = vi.spyOn(Object.getPrototypeOf(sim.world.narrowphase), "reset");
      let [frame, steps] = [random.whole(0, 99), Infinity];
      // How soon the recordings are ready goes by the clock.
      for (let calls = 0; calls < 200 && steps >= 170; calls++) {
        sim.run(2);
        resets.mockClear();
        sim.predictor.predict(ball, calls % 4 < 3 ? shot(++frame) : options(++frame));
        if (calls % 4 === 3) steps = resets.mock.calls.length;
      }
      resets.mockRestore();
      // From the start it would take all of its steps, on top of those before the meeting.
      expect(steps).toBeLessThan(170);
      expect(expectExact(sim, ball, options(frame + 1), `seed ${seed}`).hits).not.toEqual([]);
    }
  });

  it("sees a change of any field of a body that a step reads", () => {
    const changes = {
      gravityScale: 2,
      damping: 0.9,
      angularDamping: 0.9,
      mass: 5,
      invMass: 0.1,
      invInertia: 0.1,
      fixedRotation: true,
      collisionResponse: false,
      angularForce: 50,
      angle: 1,
      angularVelocity: 9,
      massMultiplier: [1, 0.5],
      force: [90, 0],
      velocity: [1, 2],
      sleepSpeedLimit: 50,
      type: 4,
      ccdSpeedThreshold: 0.1,
    };
    for (const [key, value] of Object.entries(changes)) {
      const sim = engine.create({ sleep: true });
      sim.floor();
      const crate = sim.crate(0, 6, { angle: 0.3 });
      crate.angularVelocity = 1;
      if (key === "ccdSpeedThreshold") crate.velocity[1] = -100;
      // Paths of several bodies that are left alone are read from their recordings.
      const options = { steps: 90, also: [sim.ball(50, 9)] };
      const before = sim.predictor.predict(crate, options).xy;
      crate[key] = value;
      expect(expectExact(sim, crate, options, key).xy, key).not.toEqual(before);
    }
  });

  it("sees that a body has been taken out and put back, which reorders equal edges", () => {
    const sim = engine.create();
    sim.floor();
    const column = [0, 1, 2, 3].map((i) => sim.crate(0, 0.4 + 0.8 * i));
    const before = sim.predictor.predict(column[3], { steps: 60 }).xy;
    sim.remove(column[1]);
    sim.world.addBody(column[1]);
    expect(expectExact(sim, column[3], { steps: 60 }).xy).not.toEqual(before);
  });

  it("orders a fixed body by the side from which a mover came to the same edge", () => {
    for (const side of [-1, 1]) {
      for (const tilesFirst of [true, false]) {
        const sim = engine.create();
        const tiles = () => [
          sim.wall(0, 0, 1, 1),
          sim.wall(0, 0.001, 1, 1),
          sim.wall(0.25, 0, 1, 1),
        ];
        if (tilesFirst) tiles();
        const crate = sim.crate(side, 9, { size: [1, 1] });
        if (!tilesFirst) tiles();
        sim.predictor.addRule({
          beforeStep(self, { step }) {
            if (step === 3) self.launch({ from: [0, 3], velocity: [0, 0] });
          },
        });
        expectExact(sim, crate, { velocity: [0, 0], steps: 90 });
      }
    }
  });

  it("hands index 0 on when a far rule removes the first body", () => {
    const sim = engine.create();
    const first = sim.ball(300, 0);
    // It lands on two tiles, as the first body of one contact and the second of the other.
    const crate = sim.crate(0, 1, { angle: 0.02 });
    for (const x of [-3, 3]) sim.wall(x, -1, 6, 2);
    const launch = { velocity: [0.1, 0], steps: 60 };
    const before = sim.predictor.predict(crate, launch).xy.join();
    sim.predictor.addRule({
      bodies: [first],
      beforeStep: (self, { step }) => step === 5 && self.remove(),
    });
    const after = expectExact(sim, crate, launch).xy.join();
    expect(after === before).toBe(engine.name === "p2 0.7");
  });

  it.each([true, false])(
    "under island sleeping, a lone body sleeps only with a far contact: %s",
    (far) => {
      const sim = engine.create({ gravity: [0, 0] });
      sim.world.sleepMode = p2.World.ISLAND_SLEEPING;
      const body = sim.ball(0, 0, { damping: 1 });
      sim.wall(300, 0, 1, 4);
      sim.setVelocity(sim.ball(294, far ? 0 : 9), { x: 2, y: 0 });
      const path = expectExact(sim, body, { velocity: [0.3, 0], steps: 240 });
      expect(path.at(240).velocity.x === 0).toBe(far);
    },
  );

  it("counts a far contact that has long been at rest", () => {
    const sim = engine.create();
    sim.world.sleepMode = p2.World.ISLAND_SLEEPING;
    sim.wall(300, -1, 9, 2);
    sim.ball(300, 0.3, { restitution: 0 }).allowSleep = false;
    const body = Object.assign(sim.ball(0, 0, { damping: 1, added: false }), { gravityScale: 0 });
    const launch = { velocity: [0.3, 0], steps: 150 };
    for (let frame = 0; frame < 8; frame++) {
      sim.predictor.predict(body, launch);
      sim.run(100);
    }
    expect(expectExact(sim, body, launch).at(150).velocity.x).toBe(0);
  });

  it("is exact under island sleeping as piles sleep, are launched from and wake", () => {
    for (let seed = 0; seed < 2 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create();
      sim.world.sleepMode = p2.World.ISLAND_SLEEPING;
      if (seed % 2) sim.floor();
      const crates = [0, 6, 40].flatMap((x) => [sim.crate(x, 0.4), sim.crate(x + 0.1, 1.2)]);
      if (seed % 2 === 0) sim.floor();
      for (let flight = 0; flight < 4; flight++) {
        const [body, other] = [random.pick(crates), random.pick(crates)];
        const velocity = [random.between(-4, 6), random.pick([0, 6])];
        expectExact(
          sim,
          body,
          { velocity, steps: random.whole(40, 220), also: [other] },
          `seed ${seed}`,
        );
        const alone = sim.predictor.predict(other, { steps: 90 });
        expect([agreement(sim, alone), alone.exactSteps], `seed ${seed}`).toEqual([90, 90]);
      }
    }
  });

  it("is exact with a static body that has kept its mass, and a box that lags its body", () => {
    const sim = engine.create();
    const slab = Object.assign(sim.crate(0, -1, { size: [60, 2] }), { type: p2.Body.STATIC });
    const shelf = sim.wall(-20, 3, 4, 0.5, { type: "kinematic" });
    sim.ball(20, 0.5);
    const ball = sim.ball(0, 6);
    sim.step();
    shelf.getAABB();
    shelf.position[0] = 0;
    const { hits } = expectExact(sim, ball, { velocity: [2, 0] });
    expect(hits.map(({ body }) => body).slice(0, 1)).toEqual([shelf]);
    expect(slab.velocity[1]).not.toBe(0);
  });
});
