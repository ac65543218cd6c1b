import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";

describe.each(family("rapier"))("the end of a level on $name", (engine) => {
  const { ActiveEvents, EventQueue, World } = engine.module;

  /** A ball that reports its bounces, with or without a rule that hears them too. */
  function level(ruled, height = 3) {
    const sim = engine.create();
    sim.floor();
    const ball = sim.ball(0, height, { restitution: 0.7 });
    ball.collider(0).setActiveEvents(ActiveEvents.COLLISION_EVENTS);
    if (ruled) sim.predictor.addRule({ onHit() {} });
    return sim;
  }

  function end({ predictor, world }) {
    predictor.dispose();
    world.free();
  }

  function drained(queue) {
    let count = 0;
    queue.drainContactForceEvents(() => {});
    queue.drainCollisionEvents(() => count++);
    return count;
  }

  it("leaves the next level its events on the same queue", () => {
    const [plain, ruled] = [false, true].map((withRule) => {
      const queue = new EventQueue(true);
      const [old, next] = [level(withRule), level(withRule)];
      for (const { world } of [old, next]) world.step(queue);
      end(old);
      let events = 0;
      for (let step = 0; step < 200; step++) {
        next.world.step(queue);
        events += drained(queue);
      }
      end(next);
      expect(Object.getPrototypeOf(queue)).toBe(EventQueue.prototype);
      return events;
    });
    expect([plain > 0, ruled]).toEqual([true, plain]);
  });

  it.each([true, false])(
    "keeps its last events just as long as the queue would (drains itself: %s)",
    (drains) => {
      const eventsAfter = (ruled, steps) => {
        const queue = new EventQueue(drains);
        const old = level(ruled, 0.29);
        old.world.step(queue);
        end(old);
        const next = new World({ x: 0, y: 0 });
        for (let step = 0; step < steps; step++) next.step(queue);
        return drained(queue);
      };
      for (const ruled of [false, true])
        expect([eventsAfter(ruled, 0), eventsAfter(ruled, 2)]).toEqual([1, drains ? 0 : 1]);
    },
  );

  it("may come with the world freed first, while a body is being followed", () => {
    const sim = level(false);
    const lift = sim.add({ size: [1, 1], x: 5, y: 5, type: "kinematic" });
    const follower = sim.predictor.follow(lift, [[9, 5]], { speed: 1 });
    sim.step();
    sim.world.free();
    sim.predictor.dispose();
    expect(follower.done).toBe(true);
  });

  it.each(["beforeStep", "onContact", "onHit"])("may come in a rule's %s", (callback) => {
    const { predictor, world } = level(false, 1);
    let calls = 0;
    const dispose = () => {
      calls++;
      predictor.dispose();
    };
    predictor.addRule({ onHit() {}, [callback]: dispose });
    for (let step = 0; step < 120; step++) world.step();
    expect(calls).toBe(1);
  });
});
