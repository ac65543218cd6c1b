import { type Adapter, type Controls, checkBody, checkNumbers, listen } from "truearc/adapter";
import { applyLaunch, bodyControls } from "./controls.js";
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
  const holds = (body: Body) => (link: Link) => endsOf(link).includes(body);

  const controls: Controls<Body> = {
    ...bodyControls,
    bodies: () => world.bodies,
    membership: (body) => (body.world === world ? "in" : body.world ? "foreign" : "out"),
    launch(body, launch) {
      applyLaunch(body, launch);
      if (!body.world) world.addBody(body);
    },
    release(body) {
      for (const each of world.constraints.filter(holds(body))) world.removeConstraint(each);
      for (const each of world.springs.filter(holds(body))) world.removeSpring(each);
    },
    remove(body) {
      controls.release(body, false);
      world.removeBody(body);
    },
  };

  return {
    world,
    timestep: () => given,
    launch: controls.launch,
    membership: controls.membership,
    toBody: (value) => ((value as Body | undefined)?.vlambda ? (value as Body) : undefined),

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

    describe(source, launch, timestep) {
      const body = standIn(source);
      if (launch) applyLaunch(body, launch);
      const constrained =
        world.constraints.some(holds(source)) || world.springs.some(holds(source));
      return new P2Stepper(world, source, body, timestep, constrained);
    },

    copy: {
      bodies: controls.bodies,
      read: controls.read,
      outlines,
      createShadow: () => createShadow(world),
    },

    islands: { survey: (timestep) => survey(world, timestep) },

    live: {
      controls,
      speedUnit: 1,
      lastTimestep: () =>
        ((world.time > 0 || world.stepping || stepped) && world.lastTimeStep) || undefined,
      midStep: () => world.stepping,
      drivable: (body) => body.type !== STATIC,

      // p2 has no event before a step.
      hook(hooks) {
        const own = Object.getOwnPropertyDescriptor(world, "internalStep");
        const { internalStep } = world;
        world.internalStep = (dt) => {
          stepped = true;
          if (dt) hooks.before(dt, dt);
          internalStep.call(world, dt);
        };
        const unlisten = listen(listenersOf(world), [
          ["postStep", "first", () => world.lastTimeStep && hooks.after()],
        ]);
        return () => {
          unlisten();
          if (own) world.internalStep = internalStep;
          else Reflect.deleteProperty(world, "internalStep");
        };
      },

      touching: (body) =>
        world.narrowphase.contactEquations.flatMap(({ enabled, bodyA, bodyB }) => {
          if (!enabled) return [];
          return bodyA === body ? [bodyB] : bodyB === body ? [bodyA] : [];
        }),
    },
  };
}
