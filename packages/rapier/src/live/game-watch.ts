import {
  fingerprint,
  type GameWatch,
  type ListenerWatch,
  placed,
  wrapMethods,
} from "truearc/adapter";
import { type Body, BY_POSITION, type EventQueue } from "../engine/internals.js";
import type { Live } from "../world/live.js";
import { standingOf } from "../world/mass.js";

/** Has a watch hear of each event that the game drains from a queue. Returns the function that stops. */
function watchQueue(live: Live, queue: EventQueue, watch: ListenerWatch<Body>): () => void {
  function around(first: number, second: number, isOld: boolean, listener: () => void): void {
    // The game may drain a level's last events after it has freed the world.
    const [a, b] = live.world.bodies ? [live.collider(first), live.collider(second)] : [];
    if (a && b) watch.before(live.bodyOf(a), live.bodyOf(b), isOld);
    listener();
    if (a && b && live.world.bodies) watch.after();
  }
  return wrapMethods(queue, {
    drainCollisionEvents: (drain) => (take) =>
      drain.call(queue, (a, b, started) => around(a, b, !started, () => take(a, b, started))),
    drainContactForceEvents: (drain) => (take) =>
      drain.call(queue, (event) =>
        around(event.collider1(), event.collider2(), true, () => take(event)),
      ),
  });
}

/** What the game does by hand. It comes from the setters that the game calls, so no body is read to find it. */
export function gameWatchOf(live: Live): GameWatch<Body> {
  const { world, journal } = live;
  return {
    edits: {
      mark() {
        if (journal.handled.size) journal.handled.clear();
      },
      since(visit) {
        for (const { body, removed } of journal.handled) if (!removed) visit(body);
      },
    },

    read(body) {
      const ref = live.refOf(body);
      const { rigid } = ref;
      if (!rigid || ref.type !== BY_POSITION) return { ...ref.read() };
      // It stays where it is until the step takes it to the pose that it has been sent to.
      const [{ x, y }, angle] = [rigid.localCom(), rigid.nextRotation()];
      return { ...ref.read(), ...placed(x, y, rigid.nextTranslation(), angle), angle };
    },

    forceOn(body) {
      const { rigid } = live.refOf(body);
      return rigid ? standingOf(rigid) : { x: 0, y: 0, torque: 0 };
    },

    settings: () =>
      fingerprint.add(world.gravity.x).add(world.gravity.y).add(journal.otherRevision).take(),

    settingsOf(body) {
      const { rigid, geometry, removed } = live.refOf(body);
      if (removed) return 0;
      for (const { collider, box } of geometry.parts) {
        fingerprint.add(collider.friction()).add(collider.restitution());
        for (const side of box) fingerprint.add(side);
      }
      if (rigid) {
        fingerprint.add(rigid.linearDamping()).add(rigid.angularDamping());
        fingerprint.add(rigid.gravityScale());
      }
      return fingerprint.take();
    },

    watchListeners(watch) {
      let watched: EventQueue | undefined;
      let stop: (() => void) | undefined;
      live.onQueue = (queue) => {
        if (queue === watched) return;
        stop?.();
        watched = queue;
        stop = queue && watchQueue(live, queue, watch);
      };
      return () => {
        stop?.();
        live.onQueue = undefined;
      };
    },
  };
}
