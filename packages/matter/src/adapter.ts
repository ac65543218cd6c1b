import {
  type Adapter,
  checkBody,
  checkNumbers,
  fail,
  type Launched,
  listen,
  MATTER_BASE_DELTA,
  reject,
} from "truearc/adapter";
import { applyLaunch, controlsOf, read } from "./controls.js";
import { standIn } from "./copy.js";
import {
  allBodies,
  allConstraints,
  type Body,
  copyVec,
  type Engine,
  type Host,
  solidParts,
} from "./internals.js";
import { isCoupled, survey } from "./scene.js";
import { createShadow } from "./shadow.js";
import { MatterStepper } from "./stepper.js";

/** What an engine does not record about its own steps. All handles on the engine share it. */
interface Observed {
  midStep: boolean;
  /** The last delta that was not 0, and the time scale that it already includes. */
  lastDelta: number;
  timeScale: number;
}

const observed = new WeakMap<Engine, Observed>();

/** The number that the game passed to `Engine.update`. Dividing alone can be off in the last bit. */
function unscaled({ lastDelta, timeScale }: Observed): number {
  const delta = lastDelta / timeScale;
  if (timeScale === 1) return delta;
  const likely = [1000 / Math.round(1000 / delta), Number(delta.toPrecision(12))];
  return likely.find((each) => each * timeScale === lastDelta) ?? delta;
}

function checkLaunch(host: Host, body: Body, launch?: Launched): void {
  const { position: p, positionPrev: q, force, mass, timeScale } = body;
  const { gravity } = host.engine;
  checkNumbers({
    position: p.x + p.y + body.angle,
    velocity: q.x + q.y + body.anglePrev,
    force: force.x + force.y + body.torque,
    frictionAir: body.frictionAir,
    gravity: gravity.x + gravity.y + (gravity.scale ?? 0),
  });
  checkBody(
    timeScale > 0 && body.deltaTime > 0,
    "timeScale",
    "above 0, or Matter makes it NaN",
    timeScale,
  );
  if (body.isStatic && !launch) return;
  const released = (body.isStatic && body._original) || body;
  const mend = "finite and above 0 (create the body dynamic, then call setStatic(true) once)";
  checkBody(released.mass > 0 && released.mass < Infinity, "mass", mend, mass);
  checkBody(released.inertia > 0, "inertia", "above 0", released.inertia);

  const scale = launch?.gravityScale;
  if (scale === undefined || scale === 1 || host.gravity === "scale") return;
  if (host.gravity === "shared")
    fail(
      "unsupported",
      `Got gravityScale ${scale}, but matter-js has no gravity scale for one body.`,
    );
  if (scale) reject("gravityScale", "0 or 1 in Phaser 3", scale, "unsupported");
}

/** `unwrap` gives the body of a value that may hold one, such as a Phaser sprite. */
export function matterAdapter(host: Host, unwrap = (value: unknown) => value): Adapter<Body> {
  const { engine } = host;
  const { timing } = engine;
  const seen = observed.get(engine) ?? { midStep: false, lastDelta: 0, timeScale: 1 };
  observed.set(engine, seen);
  const note = () => {
    if (!timing.lastDelta || !timing.timeScale) return;
    seen.lastDelta = timing.lastDelta;
    seen.timeScale = timing.timeScale;
  };
  const delta = () => host.delta() ?? unscaled(seen);
  const scaledDelta = () => delta() * timing.timeScale;
  const contains = (body: Body) => allBodies(engine.world).includes(body);

  return {
    ...controlsOf(host, () => engine),
    world: engine,
    speedUnit: 1000 / MATTER_BASE_DELTA,
    timestep: () => delta() / 1000 || undefined,
    midStep: () => seen.midStep,

    toBody(value) {
      const body = unwrap(value) as Body | undefined;
      return body?.type === "body" && body.positionPrev ? body.parent : undefined;
    },

    // A Matter body does not know its world, so one of another engine looks like one not yet added.
    membership: (body) => (contains(body) ? "in" : "out"),
    check: (body, launch) => checkLaunch(host, body, launch),

    hook(hooks) {
      const inside = () => {
        seen.midStep = true;
      };
      note();
      engine.events ??= {};
      return listen(engine.events, [
        [
          "beforeUpdate",
          "first",
          () => {
            seen.midStep = false;
            note();
          },
        ],
        [
          "beforeUpdate",
          "last",
          () => timing.lastDelta && hooks.before(unscaled(seen) / 1000, timing.lastDelta / 1000),
        ],
        ["beforeSolve", "first", inside],
        ["collisionStart", "first", inside],
        ["collisionActive", "first", inside],
        ["collisionEnd", "first", inside],
        [
          "afterUpdate",
          "first",
          () => {
            seen.midStep = false;
            hooks.after();
          },
        ],
      ]);
    },

    stepper(source, launch) {
      const body = standIn(source, seen.midStep);
      if (launch) applyLaunch(host, body, launch);
      const tied =
        !!source.wrapBounds ||
        isCoupled(host) ||
        allConstraints(engine.world).some(
          ({ bodyA, bodyB }) => bodyA?.parent === source || bodyB?.parent === source,
        );
      return new MatterStepper(host, body, delta(), scaledDelta(), tied);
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
    createShadow: () => createShadow(host, scaledDelta, () => seen.midStep),
  };
}
