import { createPredictor, type Path } from "@truearc/matter";
import { createPredictor as createLite } from "@truearc/matter/lite";
import Matter from "matter-js";

const engine = Matter.Engine.create();
const ball = Matter.Bodies.circle(100, 300, 10);
const predictor = createPredictor(engine, { runner: Matter.Runner.create() });

const shot = predictor.aim(ball, { x: 500, y: 200 }, { ignore: (body) => body.isSensor });
if (shot.ok) {
  const path: Path<Matter.Body> = predictor.predict(ball, shot);
  for (const hit of path.hits) Matter.Body.applyForce(hit.body, hit.point, hit.normal);
  Matter.Body.setVelocity(ball, shot.velocity);
  predictor.launch(ball, shot);
}

// @ts-expect-error An engine is not a body.
predictor.predict(engine);

const lite = createLite(engine, { timestep: 1000 / 60, trustListeners: true });
Matter.Body.setStatic(lite.predict(ball, { ignore: engine.world }).hits[0].body, true);
// @ts-expect-error The lite entry does not aim.
lite.aim(ball, { x: 500, y: 200 });
