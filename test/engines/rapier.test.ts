import { createPredictor } from "@truearc/rapier";
import { describe, expect, it, vi } from "vitest";
import { ballPit, pegField } from "../support/busy-scenes.js";
import { family, loadRapiers } from "../support/engines.js";
import { agreement, expectError, expectExact, gap, record } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";
import { loadWithMemory } from "../support/rapier-memory.js";
import { RapierSim } from "../support/rapier-sim.js";
import { fixedScenes, tower } from "../support/scenes.js";

const builds = await loadRapiers(Infinity);

describe.each(builds)("free flight on $name", (engine) => {
  it("equals the engine under any sub-steps, length unit, locks, forces and caps", () => {
    for (let seed = 0; seed < 40 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ hz: random.pick([30, 60, 62.5, 144]) });
      const body = sim.ball(1, 2, { compound: random.chance(0.5), damping: random.pick([0, 2]) });
      sim.world.numSolverIterations = random.whole(1, 9);
      sim.world.lengthUnit = random.pick([0.1, 1, 50]);
      if (engine.exact) body.setAdditionalSolverIterations(random.whole(0, 3));
      body.setEnabledTranslations(random.chance(0.8), random.chance(0.8), true);
      body.lockRotations(random.chance(0.2), true);
      body.addForceAtPoint({ x: random.between(-9, 9), y: 1 }, { x: 1, y: 2.1 }, true);
      const predictor = sim.createPredictor();
      sim.run(random.whole(0, 9));
      const launch = {
        velocity: [random.between(-600, 600), 5],
        angularVelocity: random.between(-90, 90),
      };
      const path = predictor.predict(body, { ...launch, collide: false });
      predictor.launch(body, launch);
      expect([agreement(sim, path), path.exactSteps], `seed ${seed}`).toEqual([
        path.steps,
        path.steps,
      ]);
    }
  });

  it("draws a dotted path among planets whose pull the game computes", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const planets = [sim.peg(0, 0, { radius: 2 }), sim.peg(12, 3, { radius: 1.5 })];
    const ship = sim.ball(-6, 0);
    const pull = (at) => {
      const force = { x: 0, y: 0 };
      for (const centre of planets.map((planet) => planet.translation())) {
        const share = 40 / gap(at, centre) ** 3;
        force.x += (centre.x - at.x) * share;
        force.y += (centre.y - at.y) * share;
      }
      return force;
    };
    const forceEachStep = ({ position }) => pull(position);
    const gameStep = () => sim.applyForce(ship, pull(ship.translation()));
    // The last step's pull is still on the ship whenever the game predicts.
    record(sim, ship, 5, gameStep);
    const orbit = expectExact(
      sim,
      ship,
      { velocity: [0, 4.6], forceEachStep, steps: 300 },
      "",
      gameStep,
    );
    const dots = orbit.points({ spacing: 0.5 });
    expect([orbit.hits.length, dots.length > 30]).toEqual([0, true]);
    expect(Math.max(...dots.map(({ x }) => x))).toBeGreaterThan(3);
    const crash = expectExact(
      sim,
      ship,
      { from: [-6, 0], velocity: [1, 1], forceEachStep },
      "",
      gameStep,
    );
    expect([crash.hits[0].body === planets[0], crash.exactSteps]).toEqual([true, 180]);
  });
});

describe("Rapier 0.19", () => {
  const engine = builds.find(({ exact }) => !exact);

  it("is exact through single contacts, and says where simultaneous ones begin", () => {
    let [lowered, wrong] = [0, 0];
    for (let seed = 0; seed < 12 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create();
      fixedScenes["tiled floor and walls"](sim, random);
      const box = sim.crate(0, 12, { restitution: 0.5 });
      sim.run(20);
      const launch = { velocity: [random.between(-8, 8), -3] };
      const path = sim.predictor.predict(box, launch);
      sim.predictor.launch(box, launch);
      const agreed = agreement(sim, path);
      expect(agreed).toBeGreaterThanOrEqual(path.exactSteps);
      expect(path.exactSteps).toBeGreaterThanOrEqual(path.hits[0].step - 1);
      lowered += Number(path.exactSteps < path.steps);
      wrong += Number(agreed < path.steps);
    }
    expect([lowered > 0, wrong > 0]).toEqual([true, true]);

    const sim = engine.create();
    sim.floor();
    const path = expectExact(sim, sim.ball(0, 3), { velocity: [2, 0] });
    expect([path.hits.length > 2, path.exactSteps]).toEqual([true, 180]);
  });
});

describe("Rapier 0.20, whose sweeps keep a stale list of fixed colliders", () => {
  /** A fast ball has made the list, and a step with no fast body follows the change. */
  function changed(change) {
    const sim = builds[1].create();
    const [first, ball] = [sim.wall(0, -20, 9, 0.1), sim.ball(0, 0)];
    sim.wall(0, -30, 9, 1);
    sim.predictor.launch(ball, { velocity: [0, -40] });
    sim.step();
    sim.setVelocity(ball, { x: 0, y: 0 });
    change(sim, first);
    sim.step();
    return { sim, ball };
  }

  it("is exact after a launch, and claims no more than it knows without one", () => {
    const add = (sim) => sim.wall(0, -15, 9, 0.1);
    const launched = changed(add);
    expectExact(launched.sim, launched.ball, { velocity: [0, -1] });
    const { sim, ball } = changed(add);
    const path = sim.predictor.predict(ball);
    const agreed = agreement(sim, path);
    expect([agreed < 180, path.exactSteps > 80, path.exactSteps <= agreed]).toEqual([
      true,
      true,
      true,
    ]);
  });

  it("does not trap on a wall that a rule has removed", () => {
    const { sim, ball } = changed((each, wall) =>
      each.predictor.addRule({ bodies: [wall], beforeStep: (self) => self.remove() }),
    );
    expect(expectExact(sim, ball, {}).hits[0].point.y).toBeLessThan(-29);
  });
});

describe.each(family("rapier"))("$name", (engine) => {
  const RAPIER = engine.module;
  const { ColliderDesc, RigidBodyDesc } = RAPIER;

  function hinge(sim, a, b) {
    const data = RAPIER.JointData.revolute({ x: 0, y: 0 }, { x: -1, y: 0 });
    sim.world.createImpulseJoint(data, a, b, true);
  }

  describe("a joint that was added or removed since the last step", () => {
    function pair() {
      const sim = engine.create();
      sim.floor();
      const [ball, weight] = [sim.ball(0, 0.3, { restitution: 0 }), sim.crate(2, 0.4)];
      return { sim, ball, weight };
    }

    it("lets a slingshot go and predicts in one frame", () => {
      const sim = engine.create();
      sim.floor();
      tower(sim, 9, 1, 3);
      const bird = sim.ball(-0.5, 2);
      const drop = sim.join(sim.peg(0, 3, { sensor: true }), bird, true);
      sim.predictor.predict(bird);
      sim.run(50);
      drop();
      expect(expectExact(sim, bird, { velocity: [12, 1] }).hits.length).toBeGreaterThan(0);
    });

    // The weight creeps while it is awake, so its path shows when it falls asleep.
    it.each(["removed", "added"])(
      "has its two bodies sleep as the live ones do, once %s",
      (change) => {
        const { sim, ball, weight } = pair();
        const drop = change === "removed" && sim.join(ball, weight, true);
        sim.predictor.predict(ball);
        sim.run(4);
        if (drop) drop();
        else sim.join(ball, weight, true);
        sim.setVelocity(weight, { x: -0.02, y: 0 });
        weight.collider(0).setFriction(0);
        const path = expectExact(sim, ball, { velocity: [0, 4], also: [weight], steps: 50 });
        expect(sim.isAsleep(weight)).toBe(!!drop && engine.exact);
        if (engine.exact) expect(path.exactSteps).toBe(50);
      },
    );

    it("claims nothing for several movers if a joint may have gone before the handle was made", () => {
      const { sim, ball, weight } = pair();
      const drop = sim.join(ball, weight, true);
      sim.run(4);
      drop();
      const { exactSteps } = sim.predictor.predict(ball, { also: [weight] });
      expect(exactSteps).toBe(engine.exact ? 0 : 180);
      sim.step();
      expectExact(sim, ball, { also: [weight] });
    });
  });

  it("makes no call on a removed body, even once another has its slot", () => {
    const sim = engine.create();
    const floor = sim.floor();
    const [gone, ball] = [sim.ball(3, 3), sim.ball(0, 3)];
    const [collider, { predictor }] = [gone.collider(0), sim];
    const seen = [];
    predictor.watch(gone, predictor.predict(gone), expect.unreachable);
    const follower = predictor.follow(gone, [[5, 5]], { duration: 9 });
    predictor.addRule({
      bodies: [gone, ball],
      beforeStep(_, world) {
        const actor = world.actor(gone);
        actor.applyForce([1, 0]);
        actor.setVelocity([1, 0]);
        actor.remove();
        seen.push(actor.position);
      },
    });
    sim.remove(gone);
    sim.ball(8, 8);
    for (const value of [gone, collider]) {
      for (const call of [predictor.predict, predictor.flight, predictor.launch])
        expectError("not-in-world", /destroyed/, () => call(value, { velocity: [1, 1] }));
    }
    expectError("not-in-world", /destroyed/, () => predictor.aim(ball, gone));
    expect(expectExact(sim, ball, { velocity: [1, 0], ignore: [gone] }).hits[0].body).toBe(floor);
    expect([follower.done, seen[0], seen.at(-1)]).toEqual([true, ...Array(2).fill({ x: 3, y: 3 })]);
  });

  describe("the contact hook", () => {
    it("is not switched on by a contact rule that lets nothing pass", () => {
      for (let seed = 0; seed < 4; seed++) {
        const sim = engine.create();
        fixedScenes["tiled floor and walls"](sim, seeded(seed));
        let asked = 0;
        const contactRule = () => void asked++;
        expectExact(sim, sim.crate(0, 12), { velocity: [seed + 2, -3], contactRule });
        expect(asked).toBeGreaterThan(20);
      }
    });

    it("is the game's own, so a path is exact only until it has a say", () => {
      const sim = engine.create();
      const [platform, ball] = [sim.wall(0, 3, 9, 0.4), sim.ball(0, 0)];
      sim.oneWay(platform, () => true);
      const hook = vi.spyOn(sim.hooks, "filterContactPair");
      const path = sim.predictor.predict(ball, { velocity: [0, 8] });
      expect(hook).not.toHaveBeenCalled();
      sim.setVelocity(ball, { x: 0, y: 8 });
      const agreed = agreement(sim, path);
      expect([agreed < 180, path.exactSteps > 15, path.exactSteps <= agreed]).toEqual([
        true,
        true,
        true,
      ]);
    });

    it("cannot be predicted from, and the world survives the attempt", () => {
      const sim = engine.create();
      const [floor, ball] = [sim.floor(), sim.ball(0, 0.3)];
      const errors = [];
      sim.oneWay(floor, () => false);
      sim.predictor.predict(ball);
      sim.hooks.filterContactPair = () => {
        try {
          sim.predictor.predict(ball);
        } catch (error) {
          errors.push(error.code);
        }
        return RAPIER.SolverFlags.COMPUTE_IMPULSE;
      };
      sim.run(2);
      expect(errors).toEqual(["unsupported", "unsupported"]);
      sim.world.free();
      expectError("not-in-world", /freed/, () => sim.predictor.predict(ball));
      sim.predictor.dispose();
    });
  });

  it.each(["setFriction", "setRestitution", "setSurfaceSpeed"])("refuses a rule's %s", (call) => {
    const sim = engine.create();
    sim.floor();
    const ball = sim.ball(0, 1);
    const rule = { onContact: (contact) => contact[call](0.5) };
    expectError("unsupported", /friction/, () => sim.predictor.predict(ball, { rules: [rule] }));
    const stop = sim.predictor.addRule(rule);
    expectError("unsupported", /friction/, () => sim.run(60));
    stop();
    expectExact(sim, ball, { velocity: [1, 3] });
  });

  it.each([true, false])(
    "leaves the game just its own events under a rule (autoDrain: %s)",
    (autoDrain) => {
      const play = (rule) => {
        const sim = engine.create();
        sim.floor();
        const balls = [0, 2, 4].map((x) => sim.ball(x, 1 + x / 4, { restitution: 0.8 }));
        const queue = new RAPIER.EventQueue(autoDrain);
        const log = [];
        balls[1].collider(0).setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS);
        if (rule) sim.predictor.addRule(rule);
        for (let step = 0; step < 300; step++) {
          if (step === 250) sim.predictor.dispose();
          sim.world.step(queue);
          if (step % 2) queue.drainCollisionEvents((...event) => log.push([step, ...event]));
        }
        return [log, balls.map((ball) => [sim.state(ball), ball.collider(0).activeEvents()])];
      };
      const struck = new Set();
      const ruled = play({ onHit: ({ self }) => struck.add(self.body) });
      expect(ruled).toEqual(play());
      expect([struck.size, ruled[0].length > 2]).toEqual([3, true]);
    },
  );

  it("bounces off every kind of shape, as a collider with no body", () => {
    const ramp = Float32Array.of(-4, 0, 0, -0.5, 4, 0.5);
    const corners = [
      { x: -4, y: 0 },
      { x: 0, y: -2 },
      { x: 4, y: 1 },
    ];
    const shapes = [
      ColliderDesc.ball(2),
      ColliderDesc.roundCuboid(3, 0.5, 0.4),
      ColliderDesc.capsule(3, 0.5).setRotation(1.4),
      ColliderDesc.segment(corners[0], corners[2]),
      ColliderDesc.triangle(...corners),
      ColliderDesc.roundTriangle(...corners, 0.3),
      ColliderDesc.polyline(ramp),
      ColliderDesc.trimesh(ramp, Uint32Array.of(0, 1, 2)),
      ColliderDesc.convexHull(ramp),
      ColliderDesc.roundConvexHull(ramp, 0.3),
      ColliderDesc.heightfield(Float32Array.of(1, 0, 0.5), { x: 9, y: 2 }),
      ColliderDesc.halfspace({ x: 0.6, y: 0.8 }),
      ColliderDesc.voxels(Int32Array.of(0, 0, 1, 0), { x: 2, y: 1 }),
      ColliderDesc.cuboid(3, 0.5).setContactSkin(1),
    ];
    if (ColliderDesc.compound)
      shapes.push(ColliderDesc.compound([new RAPIER.Cuboid(3, 0.5)], [{ x: 0, y: 1 }], [0.2]));
    for (const [i, shape] of shapes.entries()) {
      const sim = engine.create();
      const ground = sim.world.createCollider(shape.setTranslation(40, 1));
      const ball = sim.crate(41, 6);
      const { hits } = expectExact(sim, ball, { velocity: [0, 0] }, `shape ${i}`);
      expect(hits[0].body, `shape ${i}`).toBe(ground);
      const under = sim.predictor.aim(ball, [41, -1], { from: [41, 6], steps: 30 });
      expect(under.hit?.body, `shape ${i}`).toBe(ground);
      expectError("unsupported", /no rigid body/, () =>
        sim.predictor.launch(ground, { velocity: [1, 1] }),
      );
    }
  });

  it("puts a hit on the surface, with the speed at which a spinning ball closes on it", () => {
    const sim = engine.create({ gravity: [0, 0] });
    sim.floor();
    const [hit] = expectExact(sim, sim.ball(0, 2), { velocity: [9, -3], angularVelocity: 30 }).hits;
    expect([hit.approachSpeed, hit.normal.y]).toEqual([expect.closeTo(3, 3), expect.closeTo(1, 5)]);
    expect(Math.abs(hit.point.y)).toBeLessThan(0.06);
  });

  it("sees a collider that was resized or moved by itself", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const [ball, collider] = [sim.ball(0, 0), sim.peg(4, 2).collider(0)];
    const hits = () =>
      expectExact(sim, ball, { from: [0, 0], velocity: [8, 0], steps: 60 }).hits.length;
    expect(hits()).toBe(0);
    collider.setRadius(2);
    expect(hits()).toBe(1);
    collider.setTranslation({ x: 4, y: 9 });
    expect(hits()).toBe(0);
    collider.setTranslation({ x: 4, y: -1 });
    expect(hits()).toBe(1);
  });

  it("is exact on tiles that share one body, or have none, while far bodies move", () => {
    for (let seed = 0; seed < 8 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create();
      const level = seed % 2 ? sim.world.createRigidBody(RigidBodyDesc.fixed()) : undefined;
      ballPit(sim, 100, 12, { gap: 0.9 });
      for (let x = -12; x <= 12; x++)
        sim.attach(level, ColliderDesc.cuboid(0.25, 0.25).setTranslation(x / 2, 0));
      const plank = sim.add({ size: [2, 0.4], x: 0, y: 2, added: false });
      sim.predictor.predict(plank, { velocity: [0, 0] });
      sim.run(random.whole(1, 30));
      expectExact(sim, plank, { velocity: [random.between(-2, 2), 0], steps: 90 }, `seed ${seed}`);
    }
  });

  // Rapier solves a large set of like constraints ahead of the small sets, wherever its bodies are.
  it.each(["contacts", "joints"])(
    "is exact while a far crowd of %s changes the solver's order",
    (kind) => {
      for (let seed = 0; seed < 2 * SCALE; seed++) {
        const random = seeded(seed);
        const sim = engine.create({ sleep: false });
        fixedScenes["tiled floor and walls"](sim, random);
        sim.wall(300, -1, 400, 2);
        for (let i = 0; i < 140; i++) {
          if (kind === "contacts") sim.crate(110 + i, 0.4);
          else if (i % 2) hinge(sim, sim.peg(110 + 2 * i, 9), sim.ball(111 + 2 * i, 9));
        }
        const box = sim.add({ size: [2, 0.5], x: 0, y: 9, angle: 0.2 });
        if (kind === "joints") hinge(sim, sim.peg(-1, 9, { sensor: true }), box);
        sim.step();
        expectExact(sim, box, { velocity: [random.between(-3, 3), 0], steps: 70 }, `seed ${seed}`);
      }
    },
  );

  it("is exact on many segments of a polyline at once, while far bodies lie on another", () => {
    for (let seed = 0; seed < 4 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ sleep: false });
      for (const left of [-10, 90]) sim.terrain(left, Array(21).fill(0));
      for (let i = 0; i < 5; i++)
        sim.add({ size: [3, 0.4], x: 92 + 3.5 * i, y: random.between(0.3, 3) });
      const plank = sim.add({ size: [4, 0.4], x: 0, y: 1, angle: 0.1 });
      sim.step();
      expectExact(sim, plank, { velocity: [random.between(-3, 3), 0], steps: 90 }, `seed ${seed}`);
    }
  });

  it("launches one of a pool of disabled bodies by an impulse, and by a force for one step", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const pool = [0, 1, 2].map(() => sim.ball(0, 0, { compound: true, added: false, group: 1 }));
    const mass = sim.mass(pool[0]);
    sim.predictor.predict(pool[0], { velocity: [0, 0] });
    sim.step();
    expectExact(sim, pool[1], { impulse: [3 * mass, 0], collide: false });
    expect(sim.state(pool[1]).vx).toBeCloseTo(3, 5);
    pool[2].addForce({ x: 0, y: mass }, false);
    expectExact(sim, pool[2], { force: [120 * mass, 0], collide: false, steps: 60 });
    expect(sim.state(pool[2])).toMatchObject({
      vx: expect.closeTo(2, 4),
      vy: expect.closeTo(1, 4),
    });
  });

  it("follows a route with a position-based kinematic body, and foresees a bounce off it", () => {
    const sim = engine.create();
    const paddle = sim.add({ size: [3, 0.5], x: -3, y: 0, type: "kinematicPositionBased" });
    sim.predictor.follow(paddle, [[3, 0]], { duration: 2 });
    sim.run(3);
    const path = expectExact(sim, sim.ball(0, 5), { velocity: [0, 0], also: [paddle] });
    expect(path.hits[0].body).toBe(paddle);
    expect(gap(sim.state(paddle), { x: 3, y: 0 })).toBeLessThan(1e-4);
  });

  it("swings on a multibody joint, and keeps to CCD sub-steps that a far body causes", () => {
    const sim = engine.create();
    sim.floor();
    const bob = sim.ball(2, 5);
    const joint = RAPIER.JointData.revolute({ x: 0, y: 0 }, { x: -2, y: 0 });
    sim.world.createMultibodyJoint(joint, sim.peg(0, 5), bob, true);
    sim.run(3);
    expect(expectExact(sim, bob, { steps: 40 }).at(40).position.x).toBeLessThan(1);

    const fast = engine.create();
    fast.world.maxCcdSubsteps = 4;
    fast.wall(100, 0, 1, 90);
    fast.setVelocity(fast.ball(80, 0, { bullet: true }), { x: 130, y: 0 });
    expectExact(fast, fast.ball(0, 0), { velocity: [3, 9] });
  });

  it("restores one snapshot for a preview, however many far bodies move", () => {
    const sim = engine.create();
    const shot = pegField(sim);
    ballPit(sim, 200, 20);
    const ball = sim.ball(0, 50, { added: false });
    const restores = vi.spyOn(RAPIER.World, "fromRaw");
    for (let frame = 0; frame < 25; frame++) {
      if (frame === 5) restores.mockClear();
      sim.predictor.predict(ball, { ...shot(frame), steps: 60 });
      sim.step();
    }
    expect(restores).toHaveBeenCalledTimes(20);
    restores.mockRestore();
  });

  it("names a module or a world that is not Rapier's own", () => {
    const { world } = engine.create();
    const other = builds.find((each) => each.module !== RAPIER).module;
    expectError("bad-input", /rapier: RAPIER/, () => createPredictor(world));
    expectError("bad-input", /rapier: RAPIER/, () => createPredictor(world, { rapier: {} }));
    expectError("bad-input", /made with the module/, () =>
      createPredictor(world, { rapier: other }),
    );
    expectError("unsupported", /0\.19 to 0\.21; got 0\.14/, () =>
      createPredictor(world, { rapier: { ...RAPIER, version: () => "0.14.0" } }),
    );
  });
});

it("gives back all the WASM memory that predictions and handles take", async () => {
  const { rapier, bytes } = await loadWithMemory();
  const sim = new RapierSim(rapier, createPredictor, {});
  const shot = pegField(sim);
  ballPit(sim, 200, 4);
  const ball = sim.ball(0, 50, { added: false });
  const beforeStep = (_, { step }) => expect(step).toBeLessThan(2);
  const play = () => {
    for (let frame = 0; frame < 150; frame++) {
      const options = { ...shot(frame), steps: 20 };
      sim.predictor.predict(ball, options);
      sim.step();
      if (frame % 10) continue;
      expect(() => sim.predictor.predict(ball, { ...options, rules: [{ beforeStep }] })).toThrow();
      sim.predictor.dispose();
      sim.handle = undefined;
    }
    return bytes();
  };
  const [, warm, later] = [play(), play(), play()];
  expect(later).toBe(warm);
});
