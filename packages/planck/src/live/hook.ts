import { type LiveTier, listen } from "truearc/adapter";
import type { Body, Contact } from "../engine/internals.js";
import { edgesOf } from "../engine/lists.js";
import type { Planck } from "../engine/planck.js";
import { ContactEvents } from "../world/contacts.js";
import { controlsOf } from "../world/controls.js";
import { gameWatch, listenersHaveRun, listenersOf } from "./game-watch.js";

export function liveTier({ live: world, probe }: Planck): LiveTier<Body> {
  const last = world.s_step;
  return {
    controls: controlsOf(world),
    game: gameWatch(world),
    speedUnit: 1,
    maxTranslation: () => probe.limits().maxTranslation,
    // After step(0), the timestep before it survives as its reciprocal. Both are 0 in a new world.
    lastTimestep: () => last.dt || (last.inv_dt0 && 1 / last.inv_dt0) || undefined,
    midStep: () => world.m_locked,
    drivable: (body) => body.m_type !== "static",

    hook: (hooks) =>
      listen(listenersOf(world), [
        ["pre-step", "last", (dt: number) => dt > 0 && hooks.before(dt, dt)],
        ["post-step", "first", (dt: number) => dt > 0 && hooks.after()],
      ]),

    listen(listener) {
      const events = new ContactEvents();
      events.listener = listener;
      const preSolve = (contact: Contact) => {
        listenersHaveRun();
        events.preSolve(contact);
      };
      return listen(listenersOf(world), [
        ["begin-contact", "first", events.begin],
        ["pre-solve", "last", preSolve],
        ["post-solve", "first", events.postSolve],
        ["post-step", "first", events.endStep],
      ]);
    },

    touching: (body) =>
      edgesOf(body.m_contactList)
        .filter(({ contact }) => contact.m_manifold.pointCount && contact.m_enabledFlag)
        .map((edge) => edge.other),
  };
}
