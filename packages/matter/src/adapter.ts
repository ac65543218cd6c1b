import { type Adapter, MATTER_BASE_DELTA } from "truearc/adapter";
import { checkLaunch } from "./check.js";
import { applyLaunch, controlsOf, read } from "./controls.js";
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
  const delta = () => host.delta() ?? seen.delta();
  const scaledDelta = () => delta() * timing.timeScale;
  const contains = (body: Body) => allBodies(engine.world).includes(body);

  return {
    ...controlsOf(host, engine),
    world: engine,
    speedUnit: 1000 / MATTER_BASE_DELTA,
    timestep: () => delta() / 1000 || undefined,
    midStep,

    toBody(value) {
      const body = unwrap(value) as Body | undefined;
      return body?.type === "body" && body.positionPrev ? body.parent : undefined;
    },

    // A Matter body does not know its world, so one of another engine looks like one not yet added.
    membership: (body) => (contains(body) ? "in" : "out"),
    check(body, launch) {
      seen.mend();
      checkLaunch(host, body, launch);
    },

    hook: seen.hook,

    stepper(source, launch) {
      const body = standIn(source, midStep());
      if (launch) applyLaunch(host, body, launch);
      // While time stands still, no pair expires, and each goes on pushing wherever its bodies are.
      const tied =
        !timing.timeScale ||
        !!source.wrapBounds ||
        isCoupled(host) ||
        allConstraints(engine.world).some(
          ({ bodyA, bodyB }) => bodyA?.parent === source || bodyB?.parent === source,
        );
      return matterStepper(host, body, delta(), tied);
    },

    launch(body, launch) {
      applyLaunch(host, body, launch);
      if (!contains(body)) host.add(body);
    },

    drivable: () => true,
    entering: read,

    touching: (body) =>
      engine.pairs.list.flatMap(({ isActive, isSensor, collision: { parentA, parentB } }) => {
        if (!isActive || isSensor) return [];
        return parentA === body ? [parentB] : parentB === body ? [parentA] : [];
      }),

    outlines: (body, sensors) =>
      solidParts(body)
        .filter((part) => sensors || !part.isSensor)
        .map((part) => ({ points: part.vertices.map(copyVec), radius: 0, closed: true })),

    survey: () => survey(host, scaledDelta()),
    createShadow: () => createShadow(host, scaledDelta, midStep),
  };
}
