import { type Adapter, type Controls, MATTER_BASE_DELTA } from "truearc/adapter";
import { checkLaunch } from "./check.js";
import { applyLaunch, bodyControls, read } from "./controls.js";
import { standIn } from "./copy.js";
import {
  allBodies,
  allConstraints,
  type Body,
  copyVec,
  type Host,
  solidParts,
} from "./internals.js";
import { observerOf } from "./observer.js";
import { isCoupled, survey } from "./scene.js";
import { createShadow } from "./shadow.js";
import { matterStepper } from "./stepper.js";

/** `unwrap` gives the body of a value that may hold one, such as a Phaser sprite. */
export function matterAdapter(host: Host, unwrap = (value: unknown) => value): Adapter<Body> {
  const { engine } = host;
  const { timing } = engine;
  const seen = observerOf(engine);
  const { midStep } = seen;
  const contains = (body: Body) => allBodies(engine.world).includes(body);
  const constraintsOf = (body: Body) =>
    allConstraints(engine.world).filter(
      ({ bodyA, bodyB }) => bodyA?.parent === body || bodyB?.parent === body,
    );

  const controls: Controls<Body> = {
    ...bodyControls(host, engine),
    bodies: () => allBodies(engine.world),
    // A Matter body does not know its world, so one of another engine looks like one not yet added.
    membership: (body) => (contains(body) ? "in" : "out"),
    launch(body, launch) {
      applyLaunch(host, body, launch);
      if (!contains(body)) host.add(body);
    },
    release(body) {
      for (const constraint of constraintsOf(body)) host.remove(constraint);
    },
    remove: (body) => host.remove(body),
  };

  return {
    world: engine,
    unitsPerSecond: 1000,
    timestep: host.delta,
    launch: controls.launch,
    membership: controls.membership,

    toBody(value) {
      const body = unwrap(value) as Body | undefined;
      return body?.type === "body" && body.positionPrev ? body.parent : undefined;
    },

    check(body, launch) {
      seen.mend();
      checkLaunch(host, body, launch);
    },

    describe(source, launch, delta) {
      const body = standIn(source, midStep());
      if (launch) applyLaunch(host, body, launch);
      // While time stands still, no pair expires, and each goes on pushing wherever its bodies are.
      const constrained =
        !timing.timeScale ||
        !!source.wrapBounds ||
        isCoupled(host) ||
        constraintsOf(source).length > 0;
      return matterStepper(host, body, delta, constrained);
    },

    copy: {
      bodies: controls.bodies,
      read,
      outlines: (body, sensors) =>
        solidParts(body)
          .filter((part) => sensors || !part.isSensor)
          .map((part) => ({ points: part.vertices.map(copyVec), radius: 0, closed: true })),
      createShadow: () => createShadow(host, midStep),
    },

    islands: { survey: (delta) => survey(host, delta) },

    live: {
      controls,
      speedUnit: 1000 / MATTER_BASE_DELTA,
      lastTimestep: () => seen.delta() || undefined,
      midStep,
      hook: seen.hook,
      drivable: () => true,
      touching: (body) =>
        engine.pairs.list.flatMap(({ isActive, isSensor, collision: { parentA, parentB } }) => {
          if (!isActive || isSensor) return [];
          return parentA === body ? [parentB] : parentB === body ? [parentA] : [];
        }),
    },
  };
}
