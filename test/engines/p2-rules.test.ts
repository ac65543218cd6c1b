import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { expectError, expectExact, record } from "../support/oracle.js";

describe.each(family("p2"))("rules on $name", (engine) => {
  const p2 = engine.module;

  function counted() {
    const sim = engine.create();
    const calls = { steps: 0, hits: 0 };
    const drop = () => {
      sim.floor();
      sim.ball(0, 0.4, { restitution: 0 });
    };
    drop();
    sim.predictor.addRule({ beforeStep: () => calls.steps++, onHit: () => calls.hits++ });
    return { sim, world: sim.world, calls, drop };
  }

  it("goes on after world.clear(), and after the game has thrown the listeners away", () => {
    const { sim, world, calls, drop } = counted();
    sim.run(20);
    world.clear();
    drop();
    sim.run(20);
    expect(calls).toEqual({ steps: 40, hits: 2 });
    const table = world.listeners ?? world._listeners;
    for (const name of ["postStep", "beginContact", "preSolve"]) delete table[name];
    const ball = sim.ball(5, 0.4, { restitution: 0 });
    sim.run(20);
    expect(calls).toEqual({ steps: 80, hits: 3 });
    expectExact(sim, ball, { velocity: [-6, 2] });
  });

  it("unhooks from under a game's own wrapper, and leaves that in place", () => {
    const { sim, world, calls } = counted();
    const inner = world.internalStep;
    let wrapped = 0;
    world.internalStep = (dt) => {
      wrapped++;
      inner.call(world, dt);
    };
    sim.run(3);
    sim.predictor.dispose();
    sim.run(3);
    sim.createPredictor().addRule({ beforeStep: () => calls.steps++ });
    sim.run(3);
    expect([wrapped, calls.steps]).toEqual([9, 6]);
  });

  it("hooks in again when the game has replaced internalStep outright", () => {
    const { sim, world, calls } = counted();
    world.internalStep = (dt) => p2.World.prototype.internalStep.call(world, dt);
    sim.run(10);
    expect(calls.steps).toBe(9);
  });

  it.each([true, false])(
    "goes on when the game assigns its own emit, around ours: %s",
    (around) => {
      const { sim, world, calls } = counted();
      const { emit } = around ? world : p2.World.prototype;
      world.emit = (event) => emit.call(world, event);
      sim.run(20);
      expect(calls).toEqual({ steps: 20, hits: 1 });
    },
  );

  it("tells of one hit for a circle that lands on a heightfield and rolls over its corners", () => {
    const sim = engine.create();
    const terrain = sim.terrain(-2, [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    const ball = sim.ball(0.4, 0.6, { restitution: 0 });
    const heard = [];
    sim.predictor.addRule({ onHit: ({ impulse }, world) => world.live && heard.push(impulse) });
    const { hits } = expectExact(sim, ball, { velocity: [0.5, 0], steps: 240 });
    expect(sim.state(ball).x).toBeGreaterThan(1.3);
    expect(hits.map(({ body, impulse }) => [body, impulse])).toEqual([[terrain, heard[0]]]);
    expect(heard).toHaveLength(1);
    const { step, impulse } = hits[0];
    expect(impulse).toBeGreaterThan(0.5 * ball.mass * ((10 * step) / 60));
  });

  it.each([0, 0.2])("sets a contact as its material would, over a friction of %d", (friction) => {
    const wanted = { friction: 0.7, restitution: 0.6, surfaceVelocity: 2 };
    const [ruled, twin] = [{ friction }, wanted].map((settings) => {
      const sim = engine.create();
      Object.assign(sim.world.defaultContactMaterial, settings);
      sim.floor();
      return { sim, ball: sim.ball(0, 1, { restitution: 0 }) };
    });
    const real = record(twin.sim, twin.ball, 90);
    ruled.sim.predictor.addRule({
      onContact(contact) {
        contact.setFriction(wanted.friction);
        contact.setRestitution(wanted.restitution);
        contact.setSurfaceSpeed(Math.sign(real[90].x) * wanted.surfaceVelocity);
      },
    });
    const path = expectExact(ruled.sim, ruled.ball, { steps: 90 });
    expect(Math.abs(real[90].x)).toBeGreaterThan(0.3);
    expect(path.at(90).position).toEqual({ x: real[90].x, y: real[90].y });
  });

  it("refuses a damping above 1, and changes nothing", () => {
    const sim = engine.create();
    const ball = sim.ball(0, 0);
    const rules = [{ beforeStep: (self) => self.setDamping(0.5, 3) }];
    expectError("bad-input", /damping.*at most 1.*3/, () => sim.predictor.predict(ball, { rules }));
    sim.predictor.addRule(rules[0]);
    expectError("bad-input", /damping/, () => sim.step());
    expect([ball.damping, ball.angularDamping]).toEqual([0, 0]);
  });

  it.runIf(engine.name === "p2 0.7")(
    "drops a launch from a callback in which p2 0.7 was told to remove the body",
    () => {
      const sim = engine.create();
      sim.floor();
      const ball = sim.ball(0, 0.4);
      const { predictor } = sim;
      sim.onBegin(() => {
        sim.remove(ball);
        predictor.launch(ball, { velocity: [0, 5] });
      });
      sim.run(20);
      expect(ball.world).toBe(null);
    },
  );
});
