import { type Adapter, type Controls, MATTER_BASE_DELTA } from "truearc/adapter";
import { checkLaunch } from "./check.js";
import { allBodies, allConstraints, Roll } from "./composites.js";
import { applyLaunch, bodyControls, holds, read, releasePointers } from "./controls.js";
import { spendForces, standIn } from "./copy.js";
import type { Host } from "./host.js";
import { type Body, copyVec, solidParts } from "./internals.js";
import { observerOf } from "./observer.js";
import { surveyor } from "./scene.js";
import { createShadow } from "./shadow.js";
import { matterStepper } from "./stepper.js";

/** `unwrap` gives the body of a value that may hold one, such as a Phaser sprite. */
export function matterAdapter(host: Host, unwrap = (value: unknown) => value): Adapter<Body> {
  const { engine } = host;
  const { timing } = engine;
  const seen = observerOf(host);
  const { midStep } = seen;
  const roll = new Roll(engine);
  // Looked up once in each call, which may describe thousands of flights.
  let runsGameCode = true;

  const controls: Controls<Body> = {
    ...bodyControls(host, engine),
    bodies: () => allBodies(engine.world),
    // A Matter body does not know its world, so one of another engine looks like one not yet added.
    membership: (body) => (roll.has(body) ? "in" : "out"),
    launch(body, launch) {
      applyLaunch(host, body, launch);
      if (!roll.has(body)) host.add(body);
    },
    release(body) {
      for (const constraint of releasePointers(allConstraints(engine.world), body))
        host.remove(constraint);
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
      checkLaunch(host, roll, body, launch);
      runsGameCode = host.runsGameCode();
    },

    describe(source, launch, delta) {
      const body = standIn(source);
      if (midStep()) spendForces(body);
      if (launch) applyLaunch(host, body, launch);
      // While time stands still, no pair expires, and each goes on pushing wherever its bodies are.
      const constrained =
        !timing.timeScale ||
        !!source.wrapBounds ||
        runsGameCode ||
        allConstraints(engine.world).some((constraint) => holds(constraint, source));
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

    islands: { view: surveyor(host, roll, seen.timestamp) },

    live: {
      controls,
      speedUnit: 1000 / MATTER_BASE_DELTA,
      lastTimestep: () => seen.delta() || host.likelyDelta(),
      midStep,
      hook: seen.hook,
      listen: seen.listen,
      get timestepAdvice() {
        return host.timestepAdvice();
      },
      drivable: () => true,
      touching: (body) =>
        engine.pairs.list.flatMap((pair) => {
          const { parentA, parentB } = pair.collision;
          if (!pair.isActive || pair.isSensor || seen.passed(pair)) return [];
          return parentA === body ? [parentB] : parentB === body ? [parentA] : [];
        }),
    },
  };
}
