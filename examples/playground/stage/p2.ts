import { createPredictor, viewport } from "@truearc/p2";
import {
  Body,
  Box,
  Circle,
  ContactMaterial,
  DistanceConstraint,
  Material,
  vec2,
  World,
} from "p2-es";
import { BOARD, type Engine, PIXELS_PER_METRE, PREDICTOR_OPTIONS } from "./engine.ts";

const TYPES = { static: Body.STATIC, kinematic: Body.KINEMATIC, dynamic: Body.DYNAMIC };

/** p2-es, in metres with y up. */
export function p2Engine(): Engine<Body> {
  const world = new World();
  const pixel = 1 / PIXELS_PER_METRE;
  const surfaces: { bounce: number; friction: number; material: Material }[] = [];

  /** p2 keeps bounce and friction for each pair of materials. These mix as planck's do. */
  function materialFor(bounce: number, friction: number): Material {
    const known = surfaces.find((each) => each.bounce === bounce && each.friction === friction);
    if (known) return known.material;
    const material = new Material();
    surfaces.push({ bounce, friction, material });
    for (const other of surfaces) {
      const mix = {
        restitution: Math.max(bounce, other.bounce),
        friction: Math.sqrt(friction * other.friction),
      };
      world.addContactMaterial(new ContactMaterial(material, other.material, mix));
    }
    return material;
  }

  return {
    predictor: createPredictor(world, PREDICTOR_OPTIONS),
    view: viewport({ scale: PIXELS_PER_METRE, flipY: true, origin: [0, BOARD.height] }),
    units: { length: pixel, speed: pixel, acceleration: pixel },

    create({ shape, position: { x, y }, type, bounce, friction, weight, sensor, apart }) {
      const filter = { collisionGroup: apart ? 2 : 1, collisionMask: apart ? 1 : 3 };
      const options = { ...shape, ...filter, sensor, material: materialFor(bounce, friction) };
      const body = new Body({ type: TYPES[type], mass: weight, position: [x, y] });
      body.addShape("radius" in shape ? new Circle(options) : new Box(options));
      world.addBody(body);
      return body;
    },

    tie: (a, b) => world.addConstraint(new DistanceConstraint(a, b)),
    position: ({ position }) => ({ x: position[0], y: position[1] }),
    turn: (body) => -body.angle,
    mass: (body) => body.mass,

    hold(body, { x, y }) {
      body.type = Body.KINEMATIC;
      vec2.set(body.position, x, y);
      vec2.set(body.velocity, 0, 0);
      body.angle = body.angularVelocity = 0;
      body.aabbNeedsUpdate = true;
    },

    applyForce: (body, { x, y }) => body.applyForce([x, y]),
    setGravity: ({ x, y }) => vec2.set(world.gravity, x, y),

    setDamping(body, rate) {
      body.damping = body.angularDamping = 1 - Math.exp(-rate);
    },

    step: (stepsPerSecond) => world.step(1 / stepsPerSecond),
    another: p2Engine,
  };
}
