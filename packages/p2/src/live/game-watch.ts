import { type GameWatch, gameListens } from "truearc/adapter";
import type { Body, ContactEquation, Equation, Link, World } from "../engine/internals.js";
import { listenersOf } from "../engine/version.js";
import { type Entries, scanOf, settingsOf } from "./edits.js";
import { hookOf } from "./hook.js";

const { E } = Math;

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
    edits: scanOf(world),
    forceOn: ({ force, angularForce }) => ({ x: force[0], y: force[1], torque: angularForce }),
    settingsOf,
    settings: () => world.gravity[0] + E * world.gravity[1],

    watchListeners(watch) {
      const entries = CONTACT_EVENTS.flatMap((name): Entries => {
        let was: number | undefined;
        const before = (event: ContactEvent) => {
          const pairs = gameListens(listenersOf(world), name) ? pairsOf(event) : [];
          for (const { bodyA, bodyB } of pairs) watch.before(bodyA, bodyB, name !== "beginContact");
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
