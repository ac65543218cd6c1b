import { editScan, type GameWatch, gameListens } from "truearc/adapter";
import { type Body, type Link, STATIC, type World } from "../engine/internals.js";
import { listenersOf } from "../engine/version.js";
import { type Entries, hookOf } from "./hook.js";

const { E, LN2, LN10, LOG2E, LOG10E, PI, SQRT2, SQRT1_2 } = Math;

function settingsOf(body: Body): number {
  return body.gravityScale + E * body.damping + PI * body.angularDamping;
}

function digest(body: Body): number {
  const { position, velocity, force } = body;
  const pose = position[0] + E * position[1] + PI * body.angle;
  const motion = LN2 * velocity[0] + LN10 * velocity[1] + SQRT2 * body.angularVelocity;
  if (body.type === STATIC) return pose + motion;
  const push = LOG2E * force[0] + LOG10E * force[1] + SQRT1_2 * body.angularForce;
  return pose + motion + push + LN2 * settingsOf(body);
}

/** `preSolve` tells of all contacts at once, and the other events of one. */
type ContactEvent = Link & { contactEquations?: Link[] };

export function gameWatch(world: World): GameWatch<Body> {
  return {
    edits: editScan(() => world.bodies, digest),
    forceOn: ({ force, angularForce }) => ({ x: force[0], y: force[1], torque: angularForce }),
    settingsOf,
    settings: () => world.gravity[0] + E * world.gravity[1],

    watchListeners: (watch) =>
      hookOf(world).keep(
        ["beginContact", "endContact", "preSolve", "impact"].flatMap((name): Entries => {
          let pairs: Link[] = [];
          const before = (event: ContactEvent) => {
            const told = event.bodyA ? [event] : (event.contactEquations ?? []);
            pairs = gameListens(listenersOf(world), name) ? told : [];
            for (const { bodyA, bodyB } of pairs) watch.before(bodyA, bodyB);
          };
          return [
            [name, "first", before],
            [name, "last", () => pairs.length && watch.after()],
          ];
        }),
      ),
  };
}
