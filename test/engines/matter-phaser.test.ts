import { createRequire } from "node:module";
import { createPredictor } from "@truearc/matter";
import { createPredictor as onPhaser } from "@truearc/matter/phaser";
import { afterEach, describe, expect, it } from "vitest";
import { versions } from "../support/engines.js";
import { agreement, expectError, expectExact, gap, record, snapshot } from "../support/oracle.js";

const require = createRequire(import.meta.url);

describe.each(versions.filter((engine) => engine.phaser))("the fork in $name", (engine) => {
  const Matter = engine.module;
  const early = /3\.[68]0/.test(engine.name);
  const { update } = Matter.Engine;
  const { create } = Matter.Body;

  afterEach(() => {
    Matter.Engine.update = update;
    Matter.Body.create = create;
    delete globalThis.Phaser;
  });

  /** Gives the object that holds a body's attractors or its wrapping. */
  function enable(plugin) {
    if (!early) return (body) => body;
    // Phaser 3 sets this however it is loaded.
    globalThis.Phaser = { Physics: { Matter: { Matter } } };
    require(`${engine.root}/lib/plugins/${plugin}.js`).install(Matter);
    return (body) => body.plugin;
  }

  it("honours ignoreGravity and gravityScale as that version does", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    body.gravityScale.y = 0.4;
    expectExact(sim, body, {});
    body.ignoreGravity = true;
    expectExact(sim, body, {});
    expect(
      expectExact(sim, body, { velocity: [0, 0], gravityScale: 1 }).at(9).velocity.y,
    ).toBeLessThan(0);
    const half = () => expectExact(sim, body, { gravityScale: 0.5 });
    if (engine.name === "Phaser 4") half();
    else expectError("unsupported", /0 or 1|no gravity scale/, half);
  });

  it("sees gravity replaced after a first call, though a scene hides the Engine module", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    sim.predictor.predict(body);
    const { _bodiesApplyGravity: own } = Matter.Engine;
    Matter.Engine._bodiesApplyGravity = (bodies, { y }) => own(bodies, { x: y, y, scale: 0.001 });
    try {
      expectExact(sim, body, { velocity: [1, 1] });
    } finally {
      Matter.Engine._bodiesApplyGravity = own;
    }
  });

  it("feels attractors from far away, and aims through them", () => {
    const holder = enable("MatterAttractors");
    const sim = engine.create({ gravity: [0, 0] });
    holder(sim.peg(0, 30)).attractors.push((a, b) => ({
      x: (a.position.x - b.position.x) * 1e-8,
      y: (a.position.y - b.position.y) * 1e-8,
    }));
    const body = sim.ball(0, 0);
    expect(
      expectExact(sim, body, { velocity: [2, 0], collide: false }).at(180).position.y,
    ).toBeGreaterThan(50);
    const shot = sim.predictor.aim(body, [-200, 0], { steps: 90 });
    sim.predictor.launch(body, shot);
    expect(gap(record(sim, body, 90)[90], { x: -200, y: 0 })).toBeLessThan(1e-7);
  });

  it("runs an attractor that knows the bodies by the game's own variables", () => {
    const holder = enable("MatterAttractors");
    const sim = engine.create({ gravity: [0, 0] });
    const [planet, moon, ship] = [sim.peg(0, 30), sim.ball(9, 9), sim.ball(0, 0)];
    ship.fuel = 50;
    sim.setVelocity(moon, { x: -2, y: 1 });
    holder(planet).attractors.push((_, other) => {
      if (other !== ship || ship.fuel-- < 0) return undefined;
      Matter.Body.applyForce(moon, moon.position, { x: 1e-5, y: 0 });
      Matter.Body.applyForce(ship, planet.position, { x: 1e-7, y: 0 });
      return { x: (moon.position.x - ship.position.x) * 1e-6, y: 0 };
    });
    const { predictor } = sim;
    const before = snapshot(sim.world);
    predictor.predict(ship, { velocity: [0, 1] });
    expect(snapshot(sim.world) === before).toBe(true);
    const path = expectExact(sim, ship, { velocity: [0, 1], also: [moon] });
    expect(path.at(180).position.x).toBeGreaterThan(100);
  });

  it("wraps a body, and a composite", () => {
    const sim = engine.create({ gravity: [0, 0] });
    sim.peg(-2, 0.1);
    const body = sim.ball(0, 0);
    const launch = { from: [0, 0], velocity: [6, 0] };
    expect(expectExact(sim, body, launch).hits).toEqual([]);
    const holder = enable("MatterWrap");
    const key = early ? "wrap" : "wrapBounds";
    const bounds = { min: { x: -100, y: -100 }, max: { x: 100, y: 100 } };
    holder(body)[key] = bounds;
    expect(expectExact(sim, body, launch).hits.length).toBeGreaterThan(0);

    sim.remove(body);
    const [first, second] = [0, 1].map((y) => sim.ball(0, y, { added: false }));
    const pair = Matter.Composite.add(Matter.Composite.create(), [first, second]);
    Matter.Composite.add(sim.world.world, pair);
    holder(pair)[key] = bounds;
    sim.setVelocity(second, { x: 6, y: 0 });
    expect(expectExact(sim, first, launch).hits.length).toBeGreaterThan(0);
  });

  it("takes a sprite for its body, and reads the timestep of Phaser's runner", () => {
    const sim = engine.create({ hz: 30 });
    const world = Object.assign(sim.scene.matter.world, { autoUpdate: true });
    if (early) {
      world.runner.isFixed = true;
      world.getDelta = world.update30Hz;
    } else world.runner.delta = sim.timestep;
    const [sprite, floor] = [{ body: sim.ball(0, 1) }, { body: sim.floor() }];
    const predictor = sim.createPredictor();
    expect(predictor.predict(sprite, { ignore: [floor] }).hits).toEqual([]);
    expect(agreement(sim, predictor.predict(sprite))).toBe(90);
    expectError("unsupported", /@truearc\/matter\/phaser/, () => createPredictor(sim.world));
  });

  it.runIf(early)("takes the steps that the game's getDelta gives a fixed runner", () => {
    const sim = engine.create();
    const world = Object.assign(sim.scene.matter.world, { autoUpdate: true, getDelta: () => 12.5 });
    world.runner.isFixed = true;
    sim.stepEngine = () => world.update(17 * sim.steps, 17);
    sim.ownPredictor = sim.createPredictor();
    sim.floor();
    const body = sim.ball(0, 4);
    for (let i = 0; i < 2; i++)
      expect(expectExact(sim, body, { velocity: [1, 9] }).steps).toBe(240);
  });
});

it("refuses a Phaser whose Matter steps differently, by its version", () => {
  const old = require("matter-0.12");
  const scene = { matter: { world: { engine: old.Engine.create() }, body: old.Body } };
  expectError("unsupported", /Phaser before 3\.60/, () => onPhaser(scene));
  globalThis.Phaser = { VERSION: "3.55.2" };
  try {
    expectError("unsupported", /Phaser 3\.55\.2 steps differently/, () => onPhaser(scene));
  } finally {
    delete globalThis.Phaser;
  }
});
