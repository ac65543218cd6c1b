import { createPredictor, viewport } from "@truearc/planck";
import { type Body, Box, Circle, DistanceJoint, World } from "planck";
import { BOARD, type Engine, PIXELS_PER_METRE, PREDICTOR_OPTIONS } from "./engine.ts";

/** planck, in metres with y up. */
export function planckEngine(): Engine<Body> {
  const world = new World();
  const pixel = 1 / PIXELS_PER_METRE;

  return {
    predictor: createPredictor(world, PREDICTOR_OPTIONS),
    view: viewport({ scale: PIXELS_PER_METRE, flipY: true, origin: [0, BOARD.height] }),
    units: { length: pixel, speed: pixel, acceleration: pixel },

    create({ shape, position, type, bounce, friction, weight, sensor, apart }) {
      const body = world.createBody({ type, position });
      body.createFixture(
        "radius" in shape ? new Circle(shape.radius) : new Box(shape.width / 2, shape.height / 2),
        {
          density: weight,
          restitution: bounce,
          friction,
          isSensor: sensor,
          filterGroupIndex: apart ? -1 : 0,
        },
      );
      return body;
    },

    tie: (a, b) => world.createJoint(new DistanceJoint({}, a, b, a.getPosition(), b.getPosition())),
    position: (body) => body.getWorldCenter().clone(),
    turn: (body) => -body.getAngle(),
    mass: (body) => body.getMass(),

    hold(body, position) {
      body.setKinematic();
      body.setTransform(position, 0);
      body.setLinearVelocity({ x: 0, y: 0 });
      body.setAngularVelocity(0);
    },

    applyForce: (body, force) => body.applyForceToCenter(force, true),
    setGravity: (gravity) => world.setGravity(gravity),

    setDamping(body, rate) {
      body.setLinearDamping(rate);
      body.setAngularDamping(rate);
    },

    step: (stepsPerSecond) => world.step(1 / stepsPerSecond),
    another: planckEngine,
  };
}
