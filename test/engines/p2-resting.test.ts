import { describe, expect, it, onTestFinished, vi } from "vitest";
import { family } from "../support/engines.js";
import { agreement, expectExact } from "../support/oracle.js";

describe.each(family("p2"))("bodies that tremble at rest on $name", (engine) => {
  const p2 = engine.module;

  /** Crates on a shelf above the path of a shot, with one preview in each of some frames behind them. */
  function shelved(frames = 3) {
    const sim = engine.create();
    const shelf = sim.wall(0, 9.5, 12, 1);
    const crates = [-3, 0, 3].map((x) => sim.crate(x, 10.4));
    const ball = sim.ball(0, 0, { added: false, damping: 0 });
    ball.gravityScale = 0;
    sim.run(400);
    const shot = { from: [-4, 2], velocity: [3, 0], steps: 150 };
    const resets = vi.spyOn(Object.getPrototypeOf(sim.world.narrowphase), "reset");
    onTestFinished(() => resets.mockRestore());
    /** The steps that the engine takes for a preview after one live step. Each resets its narrowphase. */
    const frame = (more) => {
      sim.step();
      resets.mockClear();
      sim.predictor.predict(ball, { ...shot, ...more });
      return resets.mock.calls.length;
    };
    for (let i = 0; i < frames; i++) frame();
    return { sim, shelf, crates, ball, shot, frame };
  }

  it("takes no steps for them, though they never repeat a state", () => {
    const { sim, crates, frame } = shelved();
    const states = new Set();
    for (let i = 0; i < 200; i++) {
      expect(frame(), `frame ${i}`).toBe(0);
      states.add(JSON.stringify(crates.map(sim.state)));
    }
    if (engine.single) expect(states.size).toBeGreaterThan(32);
  });

  const falls = {
    "is filtered out": ({ crates }) => Object.assign(crates[1].shapes[0], { collisionGroup: 4 }),
    "may not touch its shelf": ({ sim, crates, shelf }) =>
      sim.world.disableBodyCollision(crates[1], shelf),
    "loses its shelf": ({ sim, shelf }) => sim.remove(shelf),
    "has its shelf made a sensor": ({ shelf }) => Object.assign(shelf.shapes[0], { sensor: true }),
    "is moved through its shelf": ({ sim, crates }) => sim.move(crates[1], { x: 0, y: 8 }),
  };

  it.each(Object.keys(falls))("sees one fall into the path that %s", (change) => {
    const game = shelved();
    const { sim, ball, crates } = game;
    // Its mask lets the ball meet a crate of any group.
    ball.shapes[0].collisionMask = -1;
    falls[change](game);
    const { hits } = expectExact(sim, ball, { from: [0, 2], velocity: [0, 0], steps: 150 });
    expect(hits[0].body).toBe(crates[1]);
  });

  it("sees a nudge in a direction in which a balanced body did not move at all", () => {
    const { sim, frame } = shelved(0);
    const tray = sim.add({ size: [4, 0.5], x: 0, y: 0, added: false });
    tray.gravityScale = 0;
    sim.peg(0, 5);
    const balanced = sim.ball(0, 5.5, { restitution: 0 });
    sim.run(400);
    for (let i = 0; i < 3; i++) frame();
    expect(frame()).toBe(0);
    balanced.velocity[0] = 5e-4;
    const { hits } = expectExact(sim, tray, { from: [1, 4], velocity: [0, 0], steps: 190 });
    expect(hits[0].body).toBe(balanced);
  });

  it("does not take a ball that creeps toward an edge to be at rest", () => {
    const sim = engine.create();
    sim.wall(-1, -0.5, 2, 1);
    const creeper = sim.ball(-3e-4, 0.5, { radius: 0.5, restitution: 0 });
    const tray = sim.add({ size: [4, 0.5], x: 3, y: -2, added: false });
    tray.gravityScale = 0;
    sim.run(200);
    creeper.velocity[0] = 2e-5;
    creeper.angularVelocity = -4e-5;
    const shot = { from: [1, -2], velocity: [0, 0], steps: 400 };
    let hits = 0;
    for (let frame = 0; frame < 2000 && !hits; frame += 50) {
      hits = sim.predictor.predict(tray, { ...shot, prune: false }).hits.length;
      expect(sim.predictor.predict(tray, shot).hits.length, `frame ${frame}`).toBe(hits);
      sim.run(50);
    }
    expect(hits).toBeGreaterThan(0);
  });

  it("records a path that outlasts what is known of them, and then rests again", () => {
    const { frame } = shelved();
    if (engine.single) expect(frame({ steps: 900 })).toBeGreaterThanOrEqual(900);
    for (let i = 0; i < 70; i++) frame({ steps: 900 });
    expect(frame({ steps: 900 })).toBe(0);
  });

  it("gives their own paths to the last bit", () => {
    const { sim, crates } = shelved();
    for (let i = 0; i < 3; i++) {
      const path = sim.predictor.predict(crates[0], { steps: 100, also: crates.slice(1) });
      expect([path.exactSteps, agreement(sim, path)]).toEqual([100, 100]);
    }
  });

  it("follows a shot into them", () => {
    const { sim, ball, crates } = shelved();
    const { hits } = expectExact(sim, ball, { from: [-8, 10.5], velocity: [20, 0], steps: 120 });
    expect(hits[0].body).toBe(crates[0]);
  });

  it("meets a nudged body where it comes to rest", () => {
    const { sim, ball, crates, frame } = shelved();
    for (let i = 0; i < 4; i++) frame({ steps: 180 });
    p2.vec2.set(crates[2].velocity, 0.5, 0);
    frame({ steps: 180 });
    const { hits } = expectExact(sim, ball, { from: [12, 10.5], velocity: [-3, 0], steps: 180 });
    expect([hits[0].body, hits[0].step > 150]).toEqual([crates[2], true]);
  });
});
