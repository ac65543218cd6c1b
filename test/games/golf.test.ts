import { createPredictor } from "@truearc/matter";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { gap } from "../support/oracle.js";

/** Mini-golf from above. The game slides a static plank to and fro between the tee and the hole. */
function golf(matter) {
  const { Bodies, Body, Composite, Engine, Events } = matter;
  const engine = Engine.create({ gravity: { x: 0, y: 0 } });
  const wall = (x, y, w, h) => Bodies.rectangle(x, y, w, h, { isStatic: true });
  const plank = wall(400, 200, 20, 140);
  const hole = Bodies.circle(700, 300, 8, { isStatic: true, isSensor: true });
  const ball = Bodies.circle(100, 300, 10, { restitution: 0.8, frictionAir: 0.01 });
  const edges = [
    wall(400, 0, 800, 40),
    wall(400, 600, 800, 40),
    wall(0, 300, 40, 600),
    wall(800, 300, 40, 600),
  ];
  Composite.add(engine.world, [...edges, plank, hole, ball]);
  let way = 1;
  Events.on(engine, "beforeUpdate", () => {
    if (plank.position.y > 400 || plank.position.y < 200) way = -way;
    Body.setPosition(plank, { x: 400, y: plank.position.y + 1.5 * way });
  });
  const predictor = createPredictor(engine, { matter });

  const step = () => Engine.update(engine, 1000 / 60);
  function teeUp(wait) {
    Body.setPosition(ball, { x: 100, y: 300 });
    Body.setVelocity(ball, { x: 0, y: 0 });
    for (let i = 0; i < wait; i++) step();
  }
  teeUp(600);
  return { predictor, ball, hole, plank, step, teeUp };
}

describe.each(family("matter").filter((engine) => !engine.phaser))(
  "golf on $name",
  ({ module }) => {
    it("keeps 20 previews of 20 within a pixel, those that meet the plank too", () => {
      const { predictor, ball, plank, step, teeUp } = golf(module);
      let rebounds = 0;
      for (let stroke = 0; stroke < 20; stroke++) {
        teeUp(20 + 7 * stroke);
        const launch = { velocity: [8, (stroke - 10) / 6], steps: 120 };
        const path = predictor.predict(ball, launch);
        predictor.launch(ball, launch);
        for (let at = 1; at <= path.steps; at++) {
          step();
          const most = at > path.exactSteps ? 1 : 0;
          expect(gap(ball.position, path.at(at).position)).toBeLessThanOrEqual(most);
        }
        if (!path.hits.some(({ body }) => body === plank)) continue;
        rebounds++;
        expect(path.doubts[0].cause).toBe("steered");
      }
      expect(rebounds).toBeGreaterThanOrEqual(8);
    });

    it("sinks 5 shots of 5, straight or off an edge", () => {
      const { predictor, ball, hole, step, teeUp } = golf(module);
      let sunk = 0;
      for (let stroke = 0; stroke < 5; stroke++) {
        teeUp(20 + 7 * stroke);
        const straight = predictor.aim(ball, hole, { maxSpeed: 14 });
        const shot = straight.ok ? straight : predictor.aim(ball, hole, { speed: 14, bounces: 1 });
        predictor.launch(ball, shot);
        for (let at = 0; at < shot.steps; at++) step();
        if (gap(ball.position, hole.position) < 20) sunk++;
      }
      expect(sunk).toBe(5);
    });
  },
);
