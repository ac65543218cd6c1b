import { editScan, type GameWatch, type ListenerWatch, MATTER_BASE_DELTA } from "truearc/adapter";
import { allBodies, allConstraints } from "../engine/composites.js";
import type { Body, Constraint, Pair } from "../engine/internals.js";
import type { ContactEvent, Runtime } from "../engine/runtime.js";
import { isPointer } from "../world/controls.js";
import { CONTACT_EVENTS, hearsAll, hearsPair } from "../world/listeners.js";
import type { LiveHook } from "./hook.js";
import type { Entries } from "./lasting-listeners.js";

// The weights below are square roots of primes, so that changes to two numbers do not cancel.

const isStatic = (body: Body) => body.isStatic;

/** The area shows that a sprite is being scaled. */
function settingsOf(body: Body): number {
  const size = 5.38516481 * body.area;
  if (body.isStatic) return size;
  const { frictionAir, timeScale, gravityScale, ignoreGravity } = body;
  const weight = gravityScale && !ignoreGravity ? gravityScale.x + 6.08276253 * gravityScale.y : 0;
  return size + 4.79583152 * frictionAir + 5.56776436 * timeScale + weight;
}

function digestOf(body: Body): number {
  const { position: p, positionPrev: q, force } = body;
  const pose = p.x + Math.SQRT2 * p.y + 1.7320508 * body.angle;
  const before = 2.23606797 * q.x + 2.64575131 * q.y + 3.31662479 * body.anglePrev;
  const push = body.isStatic
    ? 0
    : 3.60555127 * force.x + 4.12310562 * force.y + 4.35889894 * body.torque;
  return pose + before + push + settingsOf(body);
}

/** What a game may keep changing of its constraints. A step turns the points on bodies, and a pointer's moves by itself. */
function constraintsDigest(constraints: readonly Constraint[]): number {
  let sum = 0;
  for (const constraint of constraints) {
    if (isPointer(constraint)) continue;
    const anchor = constraint.bodyA ? !constraint.bodyB && constraint.pointB : constraint.pointA;
    if (anchor) sum += 2.23606797 * anchor.x + 2.64575131 * anchor.y;
    sum += 3.31662479 * constraint.length + 3.60555127 * constraint.stiffness;
  }
  return sum;
}

/** What a listener may change of the pairs that it is given, before they are solved. */
function pairsDigest(pairs: readonly Pair[]): number {
  let sum = 0;
  for (const { isActive, isSensor, friction, frictionStatic, restitution } of pairs) {
    sum += Number(isActive) + Math.SQRT2 * Number(isSensor);
    sum += 1.7320508 * friction + 2.23606797 * frictionStatic + 2.64575131 * restitution;
  }
  return sum;
}

/** Listeners for ahead of and behind the game's own. */
function aroundListeners(
  runtime: Runtime,
  event: ContactEvent,
  watch: ListenerWatch<Body>,
): Entries {
  const { engine, framework } = runtime;
  let digest: number | undefined;

  function before(): void {
    const all = hearsAll(runtime, event);
    if (!all && !framework) return;
    for (const { bodyA, bodyB } of engine.pairs[event]) {
      if (!all && !hearsPair(runtime, event, bodyA, bodyB)) continue;
      digest ??= pairsDigest(engine.pairs[event]);
      watch.before(bodyA.parent, bodyB.parent, event !== "collisionStart");
    }
  }

  function after(): void {
    if (digest !== undefined) watch.after(!Object.is(digest, pairsDigest(engine.pairs[event])));
    digest = undefined;
  }

  return [
    [event, "first", before],
    [event, "last", after],
  ];
}

export function createGameWatch(runtime: Runtime, hook: LiveHook): GameWatch<Body> {
  const { engine, framework } = runtime;
  return {
    edits: editScan(() => allBodies(engine.world), digestOf, isStatic),
    settingsOf,
    read: (body) => hook.pluginEdits.without(body),

    forceOn(body) {
      const { forceX, forceY, torque } = hook.pluginEdits.without(body);
      return { x: forceX, y: forceY, torque };
    },

    scripts:
      framework &&
      (() =>
        framework.scripts(
          runtime.delta() ?? (hook.delta() || runtime.likelyDelta() || MATTER_BASE_DELTA),
        )),

    settings() {
      const { x, y, scale = 0.001 } = engine.gravity;
      const gravity = 1000 * scale * (x + Math.SQRT2 * y);
      const constraints = constraintsDigest(allConstraints(engine.world));
      return gravity + 1.7320508 * engine.timing.timeScale + constraints;
    },

    watchListeners: (watch) =>
      hook.listenTo(CONTACT_EVENTS.flatMap((event) => aroundListeners(runtime, event, watch))),
  };
}
