import { createPredictor, type Path } from "@truearc/p2";
import { Body, World } from "p2-es";

const world = new World({ gravity: [0, -10] });
const ball = new Body({ mass: 1 });
const predictor = createPredictor(world, { timestep: 1 / 60 });

const shot = predictor.aim(ball, [20, 3], { from: ball.position, ignore: (body) => body.mass > 0 });
if (shot.ok) {
  const path: Path<Body> = predictor.predict(ball, shot);
  for (const hit of path.hits) hit.body.wakeUp();
  predictor.launch(ball, shot);
}

// @ts-expect-error A world is not a body.
predictor.predict(world);
