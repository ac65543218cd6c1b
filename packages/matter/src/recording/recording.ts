import type { Fingerprints } from "truearc/adapter";
import type { Body } from "../engine/internals.js";
import type { Runtime } from "../engine/runtime.js";
import type { Recording } from "../shadow/shadow.js";
import type { MatterView } from "../world/view.js";
import {
  fingerprintApartFromMotion,
  fingerprintOf,
  listenersOf,
  mix,
  settingsFingerprint,
  visitLinks,
} from "./fingerprints.js";
import { recordShadow } from "./recorder.js";
import { OrderWatch } from "./side-channels.js";

/** What the full entries put into an adapter, so that the core can record its world. */
export function createRecording(runtime: Runtime): Recording {
  const order = new OrderWatch(runtime.engine);
  return {
    shadow: (set) => recordShadow(set, order),

    fingerprints(view): Fingerprints<Body> | undefined {
      let linkHashes: Int32Array | undefined;
      order.update(view.ranks, view.timestamp);
      // No hash covers what the game's code reads, or a broadphase that is out of step with the world.
      if (view.coupling === "all") return undefined;

      function linkHashOf(body: Body): number {
        const rank = body.isStatic ? undefined : view.ranks.get(body);
        if (rank === undefined) return 0;
        linkHashes ??= hashLinks(view);
        return linkHashes[rank];
      }

      return {
        settings: () => settingsFingerprint(runtime),
        of(body) {
          const hash = mix(
            linkHashOf(body),
            mix(order.revisionOf(body), listenersOf(runtime, body)),
          );
          return fingerprintOf(body, hash, runtime.engine.enableSleeping);
        },
        apartFromMotion: (body) =>
          fingerprintApartFromMotion(body, view.joints(body), listenersOf(runtime, body)),
      };
    },
  };
}

/** By rank, a hash of each body's pairs and constraints. */
function hashLinks({ bodies, ranks, pairs, constraints }: MatterView): Int32Array {
  const hashes = new Int32Array(bodies.length);
  visitLinks(pairs, constraints, (end, hash) => {
    const rank = ranks.get(end);
    if (rank !== undefined) hashes[rank] = mix(hashes[rank], hash);
  });
  return hashes;
}
