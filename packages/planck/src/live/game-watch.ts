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

export function gameWatch(world: World): GameWatch<Body> {
  return {
    edits: editScan(() => bodiesOf(world), digest),
    forceOn: ({ m_force: { x, y }, m_torque: torque }) => ({ x, y, torque }),
    settingsOf,
    settings: () => world.m_gravity.x + E * world.m_gravity.y,

    watchListeners(watch) {
      const table = listenersOf(world);
      const stops = ["begin-contact", "end-contact", "pre-solve", "post-solve"].map((event) => {
        let heard = false;
        const before = ({ m_fixtureA: a, m_fixtureB: b }: Contact) => {
          heard = gameListens(table, event);
          if (heard) watch.before(a.m_body, b.m_body);
        };
        return listen(table, [
          [event, "first", before],
          [event, "last", () => heard && watch.after()],
        ]);
      });
      return () => {
        for (const stop of stops) stop();
      };
    },
  };
}
