import type { Body } from "../engine/internals.js";
import type { Runtime } from "../engine/runtime.js";
import type { Recording } from "../shadow/shadow.js";
import {
  fingerprintApartFromMotion,
  fingerprintOf,
  hashLinks,
  listenersOf,
  mix,
  settingsFingerprint,
} from "./fingerprints.js";
import { createRecorder } from "./recorder.js";
import { OrderWatch } from "./side-channels.js";

/** What the full entries put into an adapter, so that the core can record its world. */
export function createRecording(runtime: Runtime): Recording {
  const order = new OrderWatch(runtime.engine);
  /** What a live body depends on that no copy of it holds. */
  const outsideOf = (body: Body) => mix(order.revisionOf(body), listenersOf(runtime, body));
  return {
    recorder: (set) => createRecorder(set, order, outsideOf),

    fingerprints(view) {
      let links: Map<Body, number> | undefined;
      order.update(view.ranks, view.timestamp);
      // No hash covers what the game's code reads, or a broadphase that is out of step with the world.
      if (view.coupling === "all") return undefined;
      return {
        settings: () => settingsFingerprint(runtime),
        of(body) {
          if (!body.isStatic) links ??= hashLinks(view.pairs, view.constraints);
          const hash = mix(links?.get(body) ?? 0, outsideOf(body));
          return fingerprintOf(body, hash, runtime.engine.enableSleeping);
        },
        apartFromMotion: (body) => fingerprintApartFromMotion(runtime, body, view.joints(body)),
      };
    },
  };
}
