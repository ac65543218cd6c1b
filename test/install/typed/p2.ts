import { createPredictor, type Path } from "@truearc/p2";
import p2 from "p2";

const world = new p2.World({ gravity: [0, -10] });
const ball = new p2.Body({ mass: 1 });
const predictor = createPredictor(world, { timestep: 1 / 60 });

const shot = predictor.aim(ball, [20, 3], { from: ball.position, ignore: (body) => body.mass > 0 });
if (shot.ok) {
  const path: Path<p2.Body> = predictor.predict(ball, shot);
  for (const hit of path.hits) hit.body.wakeUp();
  predictor.launch(ball, shot);
}

// @ts-expect-error A world is not a body.
predictor.predict(world);
