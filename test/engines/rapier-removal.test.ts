import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { agreement, expectError, expectExact } from "../support/oracle.js";

const ORIGIN = { x: 0, y: 0 };

describe.each(family("rapier"))("what a game removes on $name", (engine) => {
  const { ColliderDesc, EventQueue, JointData, SoftBodyDesc } = engine.module;

  /** A weight that has fallen asleep on whatever holds it up, over a floor, and a parked shot. */
  function level(holdUp) {
    const sim = engine.create();
    sim.floor();
    const [weight, ball] = [sim.ball(0, 5, { restitution: 0 }), sim.ball(-4, 1, { added: false })];
    const remove = holdUp(sim, weight);
    for (let frame = 0; frame < 200; frame++) {
      if (frame % 50 === 49) sim.predictor.predict(ball, { velocity: [6, 2], steps: 60 });
      if (!frame) sim.predictor.predict(weight, { steps: 1 });
      sim.step();
    }
    expect(weight.isSleeping()).toBe(true);
    return { sim, weight, ball, remove };
  }

  const shelf = (sim) => sim.wall(0, 4.5, 2, 0.4, { restitution: 0 });
  const hook = (sim) => sim.peg(0, 7, { sensor: true });
  const hinge = () => JointData.revolute(ORIGIN, { x: 0, y: 2 });

  const supports = {
    "a body": (sim) => sim.remove.bind(sim, shelf(sim)),
    "a body's collider": (sim) => {
      const collider = shelf(sim).collider(0);
      return () => sim.world.removeCollider(collider, true);
    },
    "a collider with no body": (sim) => {
      const collider = sim.world.createCollider(ColliderDesc.cuboid(1, 0.2).setTranslation(0, 4.5));
      return () => sim.world.removeCollider(collider, true);
    },
    "an impulse joint": (sim, weight) => {
      const joint = sim.world.createImpulseJoint(hinge(), hook(sim), weight, true);
      return () => sim.world.removeImpulseJoint(joint, true);
    },
    "an impulse joint's other body": (sim, weight) => {
      const other = hook(sim);
      sim.world.createImpulseJoint(hinge(), other, weight, true);
      return () => sim.remove(other);
    },
    "a multibody joint": (sim, weight) => {
      const joint = sim.world.createMultibodyJoint(hinge(), hook(sim), weight, true);
      return () => sim.world.removeMultibodyJoint(joint, true);
    },
    "a multibody joint's other body": (sim, weight) => {
      const other = hook(sim);
      sim.world.createMultibodyJoint(hinge(), other, weight, true);
      return () => sim.remove(other);
    },
  };

  // The engine's own step traps on 0.19 once a world has lost a multibody joint.
  const lost = Object.keys(supports).filter((name) => engine.exact || !/multibody/.test(name));

  it.each(lost)("foresees the fall of a sleeper that loses %s", (name) => {
    for (const predicted of ["weight", "ball"]) {
      const { sim, weight, ball, remove } = level(supports[name]);
      remove();
      const launch = predicted === "ball" ? { velocity: [5, 4.5] } : {};
      const body = { weight, ball }[predicted];
      const path = sim.predictor.predict(body, { ...launch, steps: 70 });
      if (body === ball) sim.predictor.launch(ball, launch);
      expect([agreement(sim, path), path.exactSteps], predicted).toEqual([70, 70]);
      expect(sim.state(weight).y).toBeLessThan(4);
    }
  });

  it("goes on after a controller and an event queue are freed", () => {
    const sim = engine.create();
    sim.floor();
    const [ball, { world }] = [sim.ball(0, 1), sim];
    const [character, queue] = [world.createCharacterController(0.01), new EventQueue(true)];
    const hits = [];
    sim.predictor.addRule({ onHit: (_, { live }) => live && hits.push(sim.steps) });
    const pid = world.createPidController(1, 0, 1, 7);
    world.step(queue);
    world.removeCharacterController(character);
    world.removePidController(pid);
    queue.free();
    sim.run(40);
    expect(hits.length).toBeGreaterThan(0);
    expectExact(sim, ball, { velocity: [1, 4] });
    sim.predictor.dispose();
  });

  it("refuses every call once the world is freed, and can still be disposed of", () => {
    const sim = engine.create();
    const [ball, { predictor }] = [sim.ball(0, 1), sim];
    predictor.predict(ball);
    sim.world.free();
    expectError("disposed", /freed/, () => predictor.addRule({ onHit() {} }));
    expectError("disposed", /freed/, () => predictor.launch(ball, { velocity: [1, 1] }));
    predictor.dispose();
  });

  describe.runIf(SoftBodyDesc)("of a soft body", () => {
    const column = (soft) => [2, 3].map((i) => soft.numEdges() - i);
    const blade = [
      { x: 3.1, y: -1 },
      { x: 3.1, y: 9 },
    ];
    const changes = {
      "all of it": (world, soft) => world.removeSoftBody(soft),
      "its root body": (world, soft) => world.removeRigidBody(soft.rootBody()),
      "its collider": (world, soft) => world.removeCollider(soft.rootBody().collider(0), true),
      "a cluster": (world, soft) => world.removeSoftBodyCluster(soft, 1),
      "a piece, by a cut": (world, soft) => world.cutSoftBody(soft, blade).free(),
      "some edges, by a tear": (world, soft) => world.tearSoftBody(soft, column(soft), [])?.free(),
      "every edge, in the next step": (_, soft) => {
        for (let i = 0; i < soft.numEdges(); i++) soft.tearEdge(i);
      },
      "a body that it is attached to": (world, _, post) => world.removeRigidBody(post),
    };

    function play(change, predicts) {
      const sim = engine.create();
      sim.floor();
      const { world } = sim;
      const [ball, post] = [sim.ball(0, 1, { added: false }), sim.peg(2, 3, { sensor: true })];
      if (predicts) sim.predictor.addRule({ beforeStep() {}, onHit() {} });
      const soft = world.createSoftBody(SoftBodyDesc.grid({ x: 3, y: 1.2 }, { x: 1, y: 1 }, 4, 4));
      world.addSoftBodyCluster(soft, [0, 1, 4, 5]);
      soft.attachParticle(15, post);
      const shot = { velocity: [9, 1], steps: 40 };
      for (let frame = 0; frame < 6; frame++) {
        if (frame === 3) change(world, soft, post);
        if (predicts) sim.predictor.predict(ball, shot);
        sim.step();
      }
      return { sim, ball, shot, states: sim.bodies().map((body) => sim.state(body)) };
    }

    it.each(Object.keys(changes))(
      "leaves the game as it is, and claims only what is true: %s",
      (name) => {
        const { sim, ball, shot, states } = play(changes[name], true);
        expect(states).toEqual(play(changes[name], false).states);
        const path = sim.predictor.predict(ball, shot);
        sim.predictor.launch(ball, shot);
        expect(agreement(sim, path)).toBeGreaterThanOrEqual(path.exactSteps);
        const isTorn = /cut|every edge/.test(name);
        expect(path.doubts.map(({ message }) => /torn/.test(message)).slice(0, 1)).toEqual(
          isTorn ? [true] : [],
        );
      },
    );

    function jelly() {
      const sim = engine.create();
      sim.floor();
      const desc = SoftBodyDesc.grid({ x: 3, y: 1.2 }, { x: 1, y: 1 }, 4, 4);
      const [soft, ball] = [sim.world.createSoftBody(desc), sim.ball(2.6, 4, { added: false })];
      sim.setMass(ball, 14);
      sim.predictor.predict(ball, { velocity: [0, 0], steps: 1 });
      sim.step();
      return { sim, soft, ball, shot: { velocity: [0, -13], steps: 80 } };
    }

    it("doubts a tear that is waiting for the next step", () => {
      const { sim, soft, ball, shot } = jelly();
      soft.tearEdge(3);
      const path = sim.predictor.predict(ball, shot);
      sim.predictor.launch(ball, shot);
      expect([path.exactSteps, agreement(sim, path) < 80]).toEqual([0, true]);
    });

    it("is exact for a shot that tears it, and names it for hits on its pieces", () => {
      const { sim, soft, ball, shot } = jelly();
      soft.setMaterial(Object.assign(soft.material(), { tearStrain: 0.05 }));
      const bodies = sim.bodies();
      const path = sim.predictor.predict(ball, shot);
      sim.predictor.launch(ball, shot);
      expect([agreement(sim, path), path.exactSteps]).toEqual([80, 80]);
      expect(soft.pieces().length).toBeGreaterThan(0);
      expect(path.hits.every(({ body }) => bodies.includes(body))).toBe(true);
    });
  });
});
