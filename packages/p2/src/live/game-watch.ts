import { editScan, type GameWatch, gameListens } from "truearc/adapter";
import {
  type Body,
  type ContactEquation,
  type Equation,
  type Link,
  STATIC,
  type World,
} from "../engine/internals.js";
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

/** `postBroadphase` and `preSolve` tell of all pairs at once, and the other events of one. */
interface ContactEvent extends Link {
  pairs?: Body[];
  contactEquations?: ContactEquation[];
  frictionEquations?: Equation[];
}

const CONTACT_EVENTS = ["postBroadphase", "beginContact", "endContact", "preSolve", "impact"];

function pairsOf(event: ContactEvent): Link[] {
  const [bodyA, bodyB] = event.pairs ?? [event.bodyA, event.bodyB];
  return bodyA ? [{ bodyA, bodyB }] : (event.contactEquations ?? []);
}

/** A number that changes if a listener takes a pair away, or alters an equation. */
function eventDigest({
  pairs,
  contactEquations = [],
  frictionEquations = [],
}: ContactEvent): number {
  let sum = pairs?.length ?? 0;
  for (const each of contactEquations) if (each.enabled) sum += E + each.restitution;
  for (const each of frictionEquations)
    if (each.enabled) sum += each.maxForce + each.relativeVelocity;
  return sum;
}

export function gameWatch(world: World): GameWatch<Body> {
  return {
    edits: editScan(() => world.bodies, digest),
    forceOn: ({ force, angularForce }) => ({ x: force[0], y: force[1], torque: angularForce }),
    settingsOf,
    settings: () => world.gravity[0] + E * world.gravity[1],

    watchListeners(watch) {
      const entries = CONTACT_EVENTS.flatMap((name): Entries => {
        let was: number | undefined;
        const before = (event: ContactEvent) => {
          const pairs = gameListens(listenersOf(world), name) ? pairsOf(event) : [];
          for (const { bodyA, bodyB } of pairs) watch.before(bodyA, bodyB);
          was = pairs.length ? eventDigest(event) : undefined;
        };
        const after = (event: ContactEvent) => {
          if (was !== undefined) watch.after(!Object.is(eventDigest(event), was));
        };
        return [
          [name, "first", before],
          [name, "last", after],
        ];
      });
      return hookOf(world).keep(entries);
    },
  };
}
