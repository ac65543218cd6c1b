import { editScan, type GameWatch, gameListens, type ListenerTable, listen } from "truearc/adapter";
import type { Body, Contact, World } from "../engine/internals.js";
import { bodiesOf } from "../world/view.js";

const { E, LN2, LN10, LOG2E, LOG10E, PI, SQRT2, SQRT1_2 } = Math;

function settingsOf(body: Body): number {
  return body.m_gravityScale + E * body.m_linearDamping + PI * body.m_angularDamping;
}

export function listenersOf(world: World): ListenerTable {
  world._listeners ??= {};
  return world._listeners;
}

/** planck wakes a body that is given a velocity, and drops a force on a sleeper. So only its pose can change. */
function digest(body: Body): number {
  const { c, a } = body.m_sweep;
  const pose = c.x + E * c.y + PI * a;
  if (!body.m_awakeFlag || body.m_type === "static") return pose;
  const { m_linearVelocity: velocity, m_force: force } = body;
  const motion = LN2 * velocity.x + LN10 * velocity.y + SQRT2 * body.m_angularVelocity;
  const push = LOG2E * force.x + LOG10E * force.y + SQRT1_2 * body.m_torque;
  return pose + motion + push + LN2 * settingsOf(body);
}

function contactDigest(contact: Contact): number {
  const surface = contact.m_friction + E * contact.m_restitution + PI * contact.m_tangentSpeed;
  return contact.m_enabledFlag ? surface : LN2 - surface;
}

const CONTACT_EVENTS = ["begin-contact", "end-contact", "pre-solve", "post-solve"];

/** Set while the game's listeners are being watched. */
let report: (() => void) | undefined;

/** Ends the watch on one event. It has to come before a rule changes the contact. */
export function listenersHaveRun(): void {
  const pending = report;
  report = undefined;
  pending?.();
}

export function gameWatch(world: World): GameWatch<Body> {
  return {
    edits: editScan(
      () => bodiesOf(world),
      digest,
      (body) => body.m_type === "static",
    ),
    forceOn: ({ m_force: { x, y }, m_torque: torque }) => ({ x, y, torque }),
    settingsOf,
    settings: () => world.m_gravity.x + E * world.m_gravity.y,

    watchListeners(watch) {
      const table = listenersOf(world);
      const entries = CONTACT_EVENTS.flatMap((event): Parameters<typeof listen>[1] => {
        const before = (contact: Contact) => {
          if (!gameListens(table, event)) return;
          const was = contactDigest(contact);
          watch.before(
            contact.m_fixtureA.m_body,
            contact.m_fixtureB.m_body,
            event !== "begin-contact",
          );
          report = () => watch.after(contactDigest(contact) !== was);
        };
        return [
          [event, "first", before],
          [event, "last", listenersHaveRun],
        ];
      });
      return listen(table, entries);
    },
  };
}
