import { describe, expect, it } from "vitest";
import { ballPit, pegField } from "../support/busy-scenes.js";
import { family } from "../support/engines.js";
import { expectExact } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";
import { fixedScenes } from "../support/scenes.js";

describe.each(family("rapier"))("$name: previews in a level that the game edits", (engine) => {
  const { ColliderDesc, RigidBodyDesc, RigidBodyType } = engine.module;
  const shot = { velocity: [3, -2], steps: 70 };

  /** Previews in enough frames for the predictor to have recorded the far bodies. */
  function preview(sim, ball, launch = shot, frames = 6) {
    for (let frame = 0; frame < frames; frame++) {
      sim.predictor.predict(ball, launch);
      sim.step();
    }
  }

  function level(held = { added: false }) {
    const sim = engine.create();
    const floor = sim.wall(0, -1, 40, 2);
    ballPit(sim, 100, 6);
    const ball = sim.ball(0, 3, held);
    const post = sim.peg(0, 5);
    const spare = sim.wall(1.5, 1, 3, 0.2, { added: false });
    return { sim, floor, ball, post, spare };
  }

  const edits = {
    "the floor moves": ({ floor }) => floor.setTranslation({ x: 0, y: -0.5 }, true),
    "the floor gets bouncier": ({ floor }) => floor.collider(0).setRestitution(0.9),
    "the floor goes": ({ sim, floor }) => sim.remove(floor),
    "the floor starts to move": ({ floor }) => floor.setBodyType(RigidBodyType.Dynamic, true),
    "a wall is built": ({ sim }) => sim.wall(2.5, 1, 0.5, 4),
    "a wall is enabled": ({ spare }) => spare.setEnabled(true),
    "a bare collider is added": ({ sim }) =>
      sim.attach(undefined, ColliderDesc.cuboid(0.2, 2).setTranslation(2.5, 1)),
    "a moving body is pinned in the way": ({ sim, crate }) => {
      sim.move(crate, { x: 1.5, y: 1 });
      crate.setBodyType(RigidBodyType.Fixed, true);
    },
    "the ball moves": ({ sim, ball }) => sim.move(ball, { x: 1, y: 2 }),
    "the ball turns": ({ ball }) => ball.setRotation(1, true),
    "the ball grows": ({ ball }) => ball.collider(0).setRadius(0.5),
    "the ball gets damping": ({ sim, ball }) => sim.setDamping(ball, 0.5),
    "gravity changes": ({ sim }) => sim.setGravity(1, -8),
    "the solver changes": ({ sim }) => Object.assign(sim.world, { numSolverIterations: 2 }),
  };

  describe.each([
    ["disabled", { added: false }],
    ["fixed", { type: "static" }],
  ])("for a %s ball", (_, held) => {
    it.each(Object.keys(edits))("is exact after %s", (name) => {
      for (const frames of [0, 1, 6]) {
        const parts = level(held);
        const { sim, ball } = parts;
        const crate = sim.crate(-100, 0);
        preview(sim, ball);
        edits[name]({ ...parts, crate });
        for (let call = 0; call < 4; call++) sim.predictor.predict(ball, shot);
        preview(sim, ball, shot, frames);
        expectExact(sim, ball, shot, `${frames} frames later`);
      }
    });

    it("is exact in the frame in which a rolling ball is picked up", () => {
      const { sim, ball } = level({ restitution: 0 });
      sim.setVelocity(ball, { x: 1, y: 0 });
      sim.run(70);
      sim.predictor.predict(ball, shot);
      sim.step();
      if (held.type) ball.setBodyType(RigidBodyType.Fixed, true);
      else ball.setEnabled(false);
      const roll = { velocity: [3, 0], steps: 70 };
      for (let call = 0; call < 4; call++) sim.predictor.predict(ball, roll);
      expectExact(sim, ball, roll);
    });

    // 0.19 traps on a joint with a disabled end.
    const joined = it.runIf(engine.exact || held.type);

    joined("is exact after the ball is tied to a post", () => {
      const { sim, ball, post } = level(held);
      preview(sim, ball);
      sim.join(post, ball);
      preview(sim, ball);
      expectExact(sim, ball, shot);
    });

    joined("is exact once a joint that the ball had is gone", () => {
      const { sim, ball, post } = level(held);
      const other = sim.ball(-5, 3, { added: false });
      const release = sim.join(post, ball);
      sim.predictor.predict(ball, shot);
      preview(sim, other);
      release();
      sim.step();
      expectExact(sim, ball, shot);
    });

    it("is exact among pegs, however long ago the last preview was", () => {
      for (let seed = 0; seed < 4 * SCALE; seed++) {
        const random = seeded(seed);
        const sim = engine.create();
        sim.wall(0, -1, 80, 2);
        ballPit(sim, 200, 20);
        const ball = sim.ball(0, 50, held);
        const launch = { ...pegField(sim)(random.whole(0, 200)), steps: 120 };
        preview(sim, ball, launch);
        sim.run(random.whole(0, 200));
        expectExact(sim, ball, launch, `seed ${seed}`);
      }
    });
  });

  it("gives what the whole world gives, in each frame of a game that goes on changing", () => {
    for (let seed = 0; seed < 6 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create();
      random.pick(Object.values(fixedScenes))(sim, random);
      ballPit(sim, 100, 8);
      const shape = random.pick([{ radius: 0.3 }, { size: [0.9, 0.4], angle: 0.3 }]);
      const held = random.pick([{ added: false }, { type: "static" }]);
      const body = sim.add({ x: 0, y: 14, compound: random.chance(0.3), ...shape, ...held });
      const spawned = [];
      const launch = () => ({
        velocity: [random.between(-6, 6), random.between(-40, 0)],
        steps: 80,
      });
      for (let frame = 0; frame < 30; frame++) {
        if (random.chance(0.05)) sim.changeSetting(random);
        if (random.chance(0.1)) spawned.push(sim.ball(random.between(-40, 40), 12));
        if (random.chance(0.1) && spawned.length) sim.remove(spawned.shift());
        const options = launch();
        const [path, whole] = [true, false].map((prune) =>
          sim.predictor.predict(body, { ...options, prune }),
        );
        const length = 2 * Math.min(path.exactSteps, whole.exactSteps) + 2;
        expect(path.xy.slice(0, length), `seed ${seed}`).toEqual(whole.xy.slice(0, length));
        sim.run(random.whole(1, 4));
      }
      expectExact(sim, body, launch(), `seed ${seed}`);
    }
  });

  // Two contacts that begin together are solved in an order that far bodies have left behind.
  it.each(["move", "sleep"])("is exact on tiles of one body while far bodies %s", (doing) => {
    for (let seed = 0; seed < 8 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create();
      const tiles = sim.world.createRigidBody(RigidBodyDesc.fixed());
      for (let x = -12; x <= 12; x++)
        sim.attach(tiles, ColliderDesc.cuboid(0.25, 0.25).setTranslation(x / 2, 0));
      sim.wall(100, -1, 40, 2);
      if (doing === "move") ballPit(sim, 200, 12, { gap: 0.9 });
      for (let i = 0; i < 12; i++) sim.crate(90 + 0.9 * (i >> 1), 0.5 + (i % 2));
      const plank = sim.add({ size: [2, 0.4], x: 0, y: 2, added: false });
      const launch = { velocity: [random.between(-2, 2), 0], steps: 90 };
      preview(sim, plank, launch);
      sim.run(random.whole(200, 230));
      preview(sim, plank, launch);
      expectExact(sim, plank, launch, `seed ${seed}`);
    }
  });
});
