import { createPredictor, type Path } from "@truearc/planck";
import { type Body, World } from "planck";

const world = new World({ gravity: { x: 0, y: -10 } });
const ball = world.createDynamicBody();
const predictor = createPredictor(world, { timestep: 1 / 60 });

const shot = predictor.aim(ball, { x: 20, y: 3 }, { ignore: (body) => body.isDynamic() });
if (shot.ok) {
  const path: Path<Body> = predictor.predict(ball, shot);
  for (const hit of path.hits) hit.body.applyForceToCenter(hit.normal);
  ball.setLinearVelocity(shot.velocity);
  predictor.launch(ball, shot);
}

// @ts-expect-error A world is not a body.
predictor.predict(world);
