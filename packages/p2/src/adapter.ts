import { p2Scheme } from "truearc";
import { type Adapter, checkBody, checkNumbers, listen } from "truearc/adapter";
import { applyLaunch, controls } from "./controls.js";
import { standIns } from "./copy.js";
import {
  type Body,
  DYNAMIC,
  endsOf,
  type Link,
  listenersOf,
  STATIC,
  type World,
} from "./internals.js";
import { outlines } from "./outlines.js";
import { survey } from "./scene.js";
import { createShadow } from "./shadow.js";
import { P2Stepper } from "./stepper.js";

export function p2Adapter(world: World, given: number | undefined): Adapter<Body> {
  const standIn = standIns();
  // `lastTimeStep` starts at 1/60, which says nothing until a step has really run.
  let stepped = false;
  const timestep = () =>
    given ?? (world.time > 0 || world.stepping || stepped ? world.lastTimeStep : 0);

  return {
    ...controls,
    world,
    speedUnit: 1,
    timestep: () => timestep() || undefined,
    midStep: () => world.stepping,
    toBody: (value) => ((value as Body | undefined)?.vlambda ? (value as Body) : undefined),
    membership: (body) => (body.world === world ? "in" : body.world ? "foreign" : "out"),

    check(body, launch) {
      const { position, velocity, force, mass, damping, angularDamping } = body;
      checkNumbers({
        position: position[0] + position[1] + body.angle,
        velocity: velocity[0] + velocity[1] + body.angularVelocity,
        force: force[0] + force[1] + body.angularForce,
        gravity: body.gravityScale * (world.gravity[0] + world.gravity[1]),
      });
      if (!launch && body.type !== DYNAMIC) return;
      const mend =
        "above 0 and finite (p2 forgets the mass of a static or kinematic body, so set body.mass again)";
      checkBody(mass > 0 && mass < Number.MAX_VALUE && body.invMass < Infinity, "mass", mend, mass);
      checkBody(damping <= 1, "damping", "at most 1", damping);
      checkBody(angularDamping <= 1, "angularDamping", "at most 1", angularDamping);
    },

    hook: (hooks) =>
      listen(listenersOf(world), [
        [
          "postBroadphase",
          "last",
          () => {
            stepped = true;
            if (world.lastTimeStep) hooks.before(world.lastTimeStep, world.lastTimeStep);
          },
        ],
        ["postStep", "first", () => world.lastTimeStep && hooks.after()],
      ]),

    stepper(source, launch) {
      const body = standIn(source);
      if (launch) applyLaunch(body, launch);
      const holds = (link: Link) => endsOf(link).includes(source);
      const tied = world.constraints.some(holds) || world.springs.some(holds);
      return new P2Stepper(world, source, body, timestep(), tied);
    },

    launch(body, launch) {
      applyLaunch(body, launch);
      if (!body.world) world.addBody(body);
    },

    drivable: (body) => body.type !== STATIC,

    entering(body) {
      const now = controls.read(body);
      if (body.type !== DYNAMIC || !world.applyDamping) return now;
      const keep = p2Scheme(world.lastTimeStep, body.damping).a;
      const keepSpin = p2Scheme(world.lastTimeStep, body.angularDamping).a;
      return { ...now, vx: now.vx / keep, vy: now.vy / keep, spin: now.spin / keepSpin };
    },

    touching: (body) =>
      world.narrowphase.contactEquations.flatMap(({ enabled, bodyA, bodyB }) => {
        if (!enabled) return [];
        return bodyA === body ? [bodyB] : bodyB === body ? [bodyA] : [];
      }),

    outlines,
    survey: () => survey(world, timestep()),
    createShadow: () => createShadow(world, timestep),
  };
}
