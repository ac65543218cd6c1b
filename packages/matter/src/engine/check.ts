// Finds out how a Matter steps, by flying probe bodies in engines of their own.
import { fliesAlike, type Stepper } from "truearc/adapter";
import { read } from "./body-state.js";
import { standIn } from "./copy-body.js";
import { stateCopier } from "./game-state.js";
import { type Body, type Engine, emptyEngine } from "./internals.js";
import type { GravityControl, Runtime } from "./runtime.js";

/** In milliseconds. It differs from a new body's `deltaTime`, so that the time correction takes part. */
const PROBE_DELTA = 7;

/** A free body at rest, alone in a new engine. It is made from a live body, since `Body.create` would use up an id. */
function createProbe(model: Body): { engine: Engine; body: Body } {
  const engine = { ...emptyEngine(), gravity: { x: 0.3, y: 1 } };
  const body = standIn(model);
  body.plugin = stateCopier(new Map()).copyOf(model.plugin);
  Object.assign(body, { mass: 1.7, inertia: 90.1, frictionAir: 0.03, timeScale: 1, torque: 0 });
  Object.assign(body, { isStatic: false, isSleeping: false, motion: 0, sleepCounter: 0 });
  body.angle = body.anglePrev = body.constraintImpulse.angle = 0;
  body.deltaTime = 2.5;
  const { position, positionPrev, force, positionImpulse, constraintImpulse } = body;
  for (const vector of [position, positionPrev, force, positionImpulse, constraintImpulse])
    vector.x = vector.y = 0;
  if (body.gravityScale)
    Object.assign(body, { ignoreGravity: false, gravityScale: { x: 1, y: 1 } });
  if (body.wrapBounds) body.wrapBounds = null;
  engine.world.bodies.push(body);
  return { engine, body };
}

/** How far a probe body with some changes falls in one step, summed over both axes. */
export function probeFall(update: Runtime["update"], model: Body, changes?: Partial<Body>): number {
  const { engine, body } = createProbe(model);
  Object.assign(body, changes);
  update(engine, PROBE_DELTA);
  return body.position.x + body.position.y;
}

/** Every fork in Phaser gives bodies `ignoreGravity` and `gravityScale`, and only a step shows which it honours. */
export function probeGravity(update: Runtime["update"], model: Body): GravityControl {
  const plain = probeFall(update, model);
  if (probeFall(update, model, { gravityScale: { x: 0, y: 0 } }) !== plain) return "scale";
  return probeFall(update, model, { ignoreGravity: true }) === plain ? "shared" : "switch";
}

/** Between them, these flights use every term of the stepper. */
const PROBE_FLIGHTS: ((body: Body, engine: Engine) => void)[] = [
  function thrownAndPushed(body, { timing }) {
    Object.assign(body, { positionPrev: { x: -1.1, y: 2.3 }, force: { x: 0.01, y: -0.02 } });
    Object.assign(body, { anglePrev: 0.1, torque: 0.3, timeScale: 2 });
    if (body.gravityScale) body.gravityScale = { x: 2, y: 3 };
    timing.timeScale = 0.9;
  },
  function withLeftovers(body) {
    body.positionImpulse = { x: 0.2, y: 0.7 };
    body.constraintImpulse = { x: -0.1, y: 0.3, angle: 0.01 };
  },
  function fallingAsleep(body, engine) {
    body.sleepThreshold = 2;
    engine.enableSleeping = true;
  },
];

/** Whether a Matter flies bodies just as their steppers do. `model` is any of its bodies. */
export function stepsAsAssumed(
  runtime: Runtime,
  model: Body,
  createStepper: (runtime: Runtime, body: Body, delta: number) => Stepper,
): boolean {
  return PROBE_FLIGHTS.every((prepare) => {
    const { engine, body } = createProbe(model);
    prepare(body, engine);
    return fliesAlike(createStepper({ ...runtime, engine }, body, PROBE_DELTA), () => {
      runtime.update(engine, PROBE_DELTA);
      return read(body);
    });
  });
}
