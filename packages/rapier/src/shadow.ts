import type { Shadow } from "truearc/adapter";
import { controlsOf } from "./controls.js";
import { type Body, type EventQueue, FIXED } from "./engine.js";
import type { Entry } from "./entry.js";
import type { Live } from "./live.js";
import type { RapierScene } from "./scene.js";
import { type Mover, Simulator } from "./simulator.js";

/** Each opening restores a snapshot and each closing frees it. Only the event queue is kept between. */
export function createShadow(live: Live): Shadow<Body> {
  const queue: EventQueue = new live.engine.rapier.EventQueue(true);
  let simulator: Simulator | undefined;
  const current = () => simulator as Simulator;
  const entryOf = (copy: Body): Entry => current().copy.entryOf(copy);

  const controls = controlsOf(
    () => current().copy,
    () => [...current().movers].flatMap(([body, { entry }]) => (entry.enabled ? body : [])),
  );

  return {
    controls,
    read: controls.read,
    launch: controls.launch,
    step: () => current().step(),
    add: (body) => current().pruner.has(body),
    // A body that has been removed from the live world stands for itself.
    copyOf: (body) => current().copy.find(body)?.body ?? body,

    open(scene, movers, host) {
      simulator = new Simulator(live, scene as RapierScene, movers, host, queue);
    },

    close() {
      simulator?.copy.world.free();
      simulator = undefined;
    },

    free: () => queue.free(),

    recorder: {
      swept(copy, box) {
        const { swept } = current().movers.get(entryOf(copy).original) as Mover;
        for (let side = 0; side < 4; side++) box[side] = swept[side];
      },

      fingerprint(copy) {
        const entry = entryOf(copy);
        entry.read();
        return entry.fingerprint();
      },

      links(visit) {
        const { copy, movers } = current();
        for (const [body, { entry }] of movers) {
          copy.links(entry, (other) => {
            const isMover = movers.has(other.original);
            if (isMover && (entry.type !== FIXED || other.type !== FIXED))
              visit(body, other.original);
          });
        }
      },

      drop(copies) {
        const { movers, pruner } = current();
        for (const copy of copies) {
          const { original, type, removed } = entryOf(copy);
          movers.delete(original);
          if (type !== FIXED || removed) pruner.outdate(original);
        }
      },

      resume(scene, changed) {
        current().scene = scene as RapierScene;
        for (const body of changed) current().pruner.outdate(body);
      },
    },
  };
}
