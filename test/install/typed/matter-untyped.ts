import { createPredictor, type Vec } from "@truearc/matter";
// @ts-expect-error matter-js ships no types, and this game has no @types/matter-js.
import Matter from "matter-js";

const engine = Matter.Engine.create();
const ball = Matter.Bodies.circle(100, 300, 10);
const predictor = createPredictor(engine, { runner: Matter.Runner.create() });

const shot = predictor.aim(ball, { x: 500, y: 200 });
if (shot.ok) {
  const points: Vec[] = predictor.predict(ball, shot).hits.map((hit) => hit.point);
  Matter.Bounds.create(points);
  predictor.launch(ball, shot);
}

// @ts-expect-error The adapter's own types still hold.
predictor.predict(ball, { velocity: "fast" });
