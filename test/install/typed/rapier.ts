// Rapier's own typings need this.
/// <reference lib="esnext.disposable" />
import RAPIER from "@dimforge/rapier2d-compat";
import { createPredictor, type RapierPredictor } from "@truearc/rapier";

const world = new RAPIER.World({ x: 0, y: -10 });
const ball = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic());
const predictor: RapierPredictor<RAPIER.World> = createPredictor(world, { rapier: RAPIER });

const shot = predictor.aim(ball, { x: 20, y: 3 }, { ignore: (body) => body.isEnabled() });
if (shot.ok) {
  for (const { body, normal } of predictor.predict(ball, shot).hits) {
    if (body instanceof RAPIER.RigidBody) body.applyImpulse(normal, true);
  }
  ball.setLinvel(shot.velocity, true);
  predictor.launch(ball, shot);
}

// @ts-expect-error A world is not a body.
predictor.predict(world);

// @ts-expect-error The module is needed.
createPredictor(world, {});
