import { blankKinematics, emptyBox, type Shadow } from "truearc/adapter";
import { controlsOf } from "./controls.js";
import { type Body, type EventQueue, FIXED } from "./engine.js";
import type { Entry } from "./entry.js";
import type { Live } from "./live.js";
import type { RapierScene } from "./scene.js";
import { Simulator } from "./simulator.js";
import type { Stage } from "./stage.js";

/** Each opening restores a snapshot and each closing frees it. Only the event queue is kept between. */
export function createShadow(live: Live, stage: Stage): Shadow<Body> {
  const queue: EventQueue = new live.engine.rapier.EventQueue(true);
  let simulator: Simulator | undefined;
  /** What was in use when WASM trapped cannot be freed, and trying would hide the error. */
  let trapped = false;
  const current = () => simulator as Simulator;
  const entryOf = (copy: Body): Entry => current().copy.entryOf(copy);

  const controls = controlsOf(
    () => current().copy,
    () => [...current().movers].flatMap(([body, { entry }]) => (entry.enabled ? body : [])),
  );

  return {
    controls,
    read(copy, into = blankKinematics()) {
      const entry = entryOf(copy);
      const isCurrent = !entry.outdated && entry.type !== FIXED;
      const state = isCurrent ? entry.state : entry.read();
      into.x = state.x;
      into.y = state.y;
      into.vx = state.vx;
      into.vy = state.vy;
      into.angle = state.angle;
      into.spin = state.spin;
      return into;
    },
    launch(copy, launch) {
      current().launched = true;
      controls.launch(copy, launch);
    },
    add: (body) => current().pruner.has(body),
    copyOf: (body) => current().copy.find(body)?.body ?? body,

    open(scene, movers, host) {
      simulator = new Simulator(live, scene as RapierScene, movers, host, queue, stage);
    },

    step() {
      try {
        current().step();
      } catch (error) {
        trapped = (error as Error | undefined)?.name === "RuntimeError";
        throw error;
      }
    },

    close() {
      if (!trapped) simulator?.copy.free();
      simulator = undefined;
    },

    free: () => trapped || queue.free(),

    recorder: {
      swept(copy, box) {
        const swept = current().movers.get(entryOf(copy).original)?.swept ?? emptyBox();
        for (let side = 0; side < 4; side++) box[side] = swept[side];
      },

      fingerprint(copy) {
        const entry = entryOf(copy);
        if (entry.outdated) entry.read();
        return entry.fingerprint();
      },

      links(visit) {
        const { copy, movers } = current();
        const link = (entry: Entry, other: Entry) => {
          const moves = entry.type !== FIXED || other.type !== FIXED;
          if (moves && movers.has(other.original)) visit(entry.original, other.original);
        };
        for (const { entry, pairs, joints } of movers.values()) {
          for (let i = 1; i < pairs.length; i += 2) link(entry, copy.ownerOf(pairs[i]));
          if (joints) copy.jointsOf(entry, (other) => link(entry, other));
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
