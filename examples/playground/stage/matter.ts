import { createPredictor, viewport } from "@truearc/matter";
import Matter from "matter-js";
import { type Engine, PREDICTOR_OPTIONS } from "./engine.ts";

const { Bodies, Body, Composite, Constraint } = Matter;

// The Step rate slider goes below 60 Hz on purpose, so Matter need not warn of long steps.
Object.assign(Matter.Common, { logLevel: 0 });

/** Matter's circles are polygons. Large ones need this many sides to look round. */
const MAX_SIDES = 64;

function circle(
  x: number,
  y: number,
  radius: number,
  options: Matter.IChamferableBodyDefinition,
  sides?: number,
) {
  if (!sides) return Bodies.circle(x, y, radius, options, MAX_SIDES);
  return Object.assign(Bodies.polygon(x, y, sides, radius, options), { circleRadius: radius });
}

/** Matter, in pixels with y down. Its velocities are per 1/60 s, and its accelerations per ms². */
export function matterEngine(): Engine<Matter.Body> {
  const engine = Matter.Engine.create();

  return {
    predictor: createPredictor(engine, PREDICTOR_OPTIONS),
    view: viewport(),
    units: { length: 1, speed: 1 / 60, acceleration: 1e-6 },

    create({ shape, position: { x, y }, type, bounce, friction, weight, sides, sensor, apart }) {
      // Matter's friction grips far harder than the same number does in the other engines.
      const options = { restitution: bounce, friction: friction ** 3, isSensor: sensor };
      const body =
        "radius" in shape
          ? circle(x, y, shape.radius, options, sides)
          : Bodies.rectangle(x, y, shape.width, shape.height, options);
      if (weight !== 1) Body.setMass(body, weight * body.mass);
      if (apart) body.collisionFilter.group = -1;
      if (type !== "dynamic") Body.setStatic(body, true);
      Composite.add(engine.world, body);
      return body;
    },

    tie: (bodyA, bodyB) => Composite.add(engine.world, Constraint.create({ bodyA, bodyB })),
    position: (body) => ({ ...body.position }),
    turn: (body) => body.angle,
    mass: (body) => body.mass,

    hold(body, position) {
      if (!body.isStatic) Body.setStatic(body, true);
      Body.setPosition(body, position);
      Body.setAngle(body, 0);
      // The push left over from its last contact would go on moving it, static or not.
      Body.set(body, "positionImpulse", { x: 0, y: 0 });
    },

    applyForce: (body, force) => Body.applyForce(body, body.position, force),
    setGravity: (gravity) => Object.assign(engine.gravity, gravity, { scale: 1 }),

    setDamping(body, rate) {
      body.frictionAir = 1 - Math.exp(-rate / 60);
    },

    step: (stepsPerSecond) => Matter.Engine.update(engine, 1000 / stepsPerSecond),
    another: matterEngine,
  };
}
