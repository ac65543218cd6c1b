import { describe, expect, it, vi } from "vitest";
import { family } from "../support/engines.js";
import { agreement, expectError, expectExact, gap, record } from "../support/oracle.js";
import { seeded } from "../support/random.js";
import { fixedScenes } from "../support/scenes.js";

describe.each(family("rapier"))("$name", (engine) => {
  const RAPIER = engine.module;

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

    describe("on a platform that it lets the ball through", () => {
      function level() {
        const sim = engine.create();
        const [platform, ball] = [sim.wall(0, 3, 400, 0.4), sim.ball(0, 0)];
        sim.oneWay(platform, () => true);
        sim.step();
        return { sim, platform, ball, predictor: sim.predictor };
      }

      it("keeps aim from calling a shot blocked, and the fix that it names finds the shot", () => {
        const { sim, ball, predictor } = level();
        const target = { x: 3, y: 6 };
        expect(predictor.aim(ball, target)).toMatchObject({
          reason: "not-found",
          message: expect.stringMatching(/physics hooks.*contactRule/),
        });
        const shot = predictor.aim(ball, target, { contactRule: () => "pass" });
        predictor.launch(ball, shot);
        expect(gap(record(sim, ball, shot.steps).at(shot.steps), target)).toBeLessThan(0.01);
      });

      it("keeps search from vouching for a bounce off it", () => {
        const { ball, predictor } = level();
        const found = predictor.search(ball, {
          vary: (t) => ({ velocity: [0, 9 + t] }),
          steps: 40,
          accept: (path) => path.at(40).position.y < 2,
        });
        expect(found).toMatchObject({
          reason: "not-found",
          message: expect.stringMatching(/hooks/),
        });
      });

      it("casts no doubt on a shot that only comes near it, or ends on it", () => {
        const { platform, ball, predictor } = level();
        const near = predictor.aim(ball, [0, 2.475], { steps: 42 });
        expect([near.ok, predictor.aim(ball, platform).ok]).toEqual([true, true]);
        // From 0.20 the engine asks about shapes that are this far apart.
        if (engine.exact) expect(near.exact).toBe(false);
      });

      it("casts no doubt on a shot while another body meets it", () => {
        const { sim, ball, predictor } = level();
        const other = sim.ball(9, 3.6);
        const found = predictor.search(ball, {
          vary: (t) => ({ velocity: [1 + t, 0] }),
          also: [other],
          steps: 30,
          accept: (path) => path.others[0].hits.length > 0,
        });
        expect(found.ok).toBe(true);
      });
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
      expectError("disposed", /freed/, () => sim.predictor.predict(ball));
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
});
