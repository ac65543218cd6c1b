import { setFlagsFromString } from "node:v8";
import { describe, expect, it, vi } from "vitest";
import { family } from "../support/engines.js";
import { agreement, expectDoubt, expectError, expectExact, snapshot } from "../support/oracle.js";

describe.each(family("p2"))("a game's own objects on $name", (engine) => {
  const p2 = engine.module;
  const launch = { velocity: [6, 3], steps: 120 };

  function scene(Kind = p2.Body) {
    const sim = engine.create();
    const ground = sim.floor();
    const ball = new Kind({ mass: 1, position: [-6, 2] });
    ball.addShape(new p2.Circle({ radius: 0.3 }));
    sim.world.addBody(ball);
    return { sim, world: sim.world, ground, ball };
  }

  it("gives copies the hidden classes of the live objects, so that the game's steps stay fast", () => {
    setFlagsFromString("--allow-natives-syntax");
    const sameClass = new Function("a", "b", "return %HaveSameMap(a, b)");
    const { sim, world, ball } = scene();
    ball.sprite = { name: "ball" };
    sim.join(ball, sim.peg(-6, 4));
    const [joint] = world.constraints;
    // The first steps turn fields from whole numbers into fractions, which makes new classes.
    sim.predictor.predict(ball, launch);
    sim.run(3);
    const solved = vi.spyOn(p2.Equation.prototype, "computeInvC");
    sim.predictor.predict(ball, launch);
    const [equation] = solved.mock.contexts;
    solved.mockRestore();
    const { bodyA: copy } = equation;
    const pairs = [
      [copy, ball],
      [copy.aabb, ball.aabb],
      [copy.world.narrowphase, world.narrowphase],
      [equation, joint.equations[0]],
    ];
    expect(pairs.map(([a, b]) => a !== b && sameClass(a, b))).toEqual([true, true, true, true]);
  });

  it.each([true, false])("runs a Body's override, with collide %s", (collide) => {
    let made = 0;
    class Rocket extends p2.Body {
      tank = { fuel: [20], log: new Map() };
      constructor(options) {
        super(options);
        made++;
      }
      applyDamping(dt) {
        this.tank.log.set(this.tank.fuel[0], this);
        if (this.tank.fuel[0]-- > 0) this.velocity[1] += 30 * dt;
      }
    }
    const { sim, world, ball } = scene(Rocket);
    const { predictor } = sim;
    const before = snapshot(world);
    predictor.predict(ball, launch);
    expect([snapshot(world), ball.tank.log.size, made]).toEqual([before, 0, 1]);
    expect(expectExact(sim, ball, { ...launch, collide }).at(20).velocity.y).toBeGreaterThan(9);
  });

  it("runs an override on a far body that acts on the others", () => {
    const { sim, ball } = scene();
    const magnet = sim.ball(80, 1);
    magnet.pulls = new Set([ball]);
    magnet.applyDamping = function () {
      for (const body of this.pulls) body.force[0] += 5;
    };
    sim.step();
    expect(
      expectExact(sim, ball, { velocity: [0, 9], steps: 60 }).at(60).velocity.x,
    ).toBeGreaterThan(4);
  });

  it.each(["before", "after"])(
    "notices a prototype that is patched %s the predictor is made",
    (when) => {
      const { applyDamping } = p2.Body.prototype;
      const patches = [
        function (dt) {
          applyDamping.call(this, dt);
          this.velocity[0] *= 0.9;
        },
        function () {
          this.velocity[0] *= 0.9;
        },
      ];
      for (const patch of patches) {
        const { sim, ball } = scene();
        if (when === "after") sim.predictor.predict(ball);
        p2.Body.prototype.applyDamping = patch;
        try {
          expectExact(sim, ball, { velocity: [6, 9], steps: 60 });
        } finally {
          p2.Body.prototype.applyDamping = applyDamping;
        }
      }
    },
  );

  it("refuses an override that needs a private field", () => {
    class Secret extends p2.Body {
      #drag = 0.5;
      applyDamping(dt) {
        this.velocity[0] *= 1 - this.#drag * dt;
      }
    }
    const { sim, world, ball } = scene(Secret);
    const { predictor } = sim;
    const before = snapshot(world);
    expectError("unsupported", /override.*rule/, () => predictor.predict(ball, launch));
    expect(snapshot(world)).toBe(before);
  });

  it("undoes and doubts an override that moves the live body", () => {
    const { sim, world, ball } = scene();
    ball.applyDamping = () => {
      ball.velocity[0] += 1;
    };
    const { predictor } = sim;
    const before = snapshot(world);
    expect(predictor.predict(ball, launch).doubts).toMatchObject([{ step: 1, cause: "game-code" }]);
    expectDoubt(sim, ball, /moves a live body/);
    expect(snapshot(world)).toBe(before);
  });

  it("copies subclasses of constraints, springs and shapes without constructing one", () => {
    const { sim, world, ball } = scene();
    let made = 0;
    class Hinge extends p2.RevoluteConstraint {
      constructor({ a, b, at }) {
        super(a, b, { worldPivot: at });
        world.addConstraint(this);
        made++;
      }
    }
    class Winch extends p2.DistanceConstraint {
      drum = { turns: 0 };
      update() {
        this.distance = 2 - Math.min(1, this.drum.turns++ / 100);
        super.update();
      }
    }
    class Bungee extends p2.LinearSpring {
      applyForce() {
        if (this.bodyB.position[1] < this.bodyA.position[1] - 1) super.applyForce();
      }
    }
    class Puck extends p2.Circle {
      computeAABB(out, position) {
        super.computeAABB(out, position);
        if (this.body.velocity[1] > 0) out.upperBound[1] = out.lowerBound[1] = 99;
      }
    }
    const crates = [sim.crate(-2, 0.4), sim.crate(-2, 1.3), sim.crate(1, 2), sim.crate(3, 3)];
    new Hinge({ a: crates[0], b: crates[1], at: [-2, 0.85] });
    const options = { ...launch, from: [-6, 1], also: crates };
    expectExact(sim, ball, options);
    world.addConstraint(new Winch(sim.peg(1, 4), crates[2]));
    expectExact(sim, ball, options);
    world.addSpring(new Bungee(sim.peg(3, 4), crates[3]));
    ball.addShape(new Puck({ radius: 0.5 }));
    expectExact(sim, ball, options);
    expect([made, world.constraints.length]).toEqual([1, 2]);
  });

  it("copies a constraint of the game's own, and claims nothing if its equations are closures", () => {
    const { sim, world, ground, ball } = scene();
    class Spin extends p2.Constraint {
      constructor(a, b) {
        super(a, b);
        this.equations.push(new p2.RotationalVelocityEquation(a, b));
      }
      update() {}
    }
    const spin = new Spin(ground, ball);
    world.addConstraint(spin);
    expectExact(sim, ball, launch);
    spin.equations[0].computeGW = () => ball.angularVelocity;
    expect(sim.predictor.predict(ball, launch).exactSteps).toBe(0);
    expectDoubt(sim, ball, /its own computeGW/);
  });

  it("runs the overrides of a World and its solver", () => {
    const { sim, world, ball } = scene();
    class Windy extends p2.World {
      internalStep(dt) {
        for (const body of this.bodies) body.force[0] += this.weather.gusts++ % 7;
        super.internalStep(dt);
      }
    }
    class Rough extends p2.GSSolver {
      solve(dt, island) {
        for (const each of this.equations) each.maxForce = Math.min(each.maxForce, this.limit);
        super.solve(dt, island);
      }
    }
    world.solver = Object.assign(new Rough(), { limit: 200 });
    expectExact(sim, ball, launch);
    Object.setPrototypeOf(Object.assign(world, { weather: { gusts: 0 } }), Windy.prototype);
    expectExact(sim, ball, { from: [0, 3], velocity: [0, 20], steps: 60, collide: false });
    expectExact(sim, ball, launch);
  });

  it("claims no step of a World that divides its steps", () => {
    const { sim, world, ball } = scene();
    class Fine extends p2.World {
      step(dt) {
        super.step(dt / 2);
        super.step(dt / 2);
      }
    }
    Object.setPrototypeOf(world, Fine.prototype);
    sim.step();
    const path = sim.createPredictor().predict(ball, launch);
    expect(path.exactSteps).toBe(0);
  });

  it("refuses in launch, as in predict, what is too large for a body's vectors", () => {
    const { sim, world, ball } = scene();
    const { predict, launch } = sim.predictor;
    const huge = engine.single ? 1e39 : Number.MAX_VALUE;
    const before = snapshot(world);
    for (const call of [predict, launch]) {
      for (const key of ["velocity", "impulse", "force", "from"])
        expectError("unstable-body", /finite/, () => call(ball, { [key]: [huge, huge] }));
    }
    expect(snapshot(world)).toBe(before);
    expect(agreement(sim, predict(ball, { steps: 9 }))).toBe(9);
  });
});
