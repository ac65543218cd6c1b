import { extend, type Recorder } from "truearc/adapter";
import { type Body, FIXED } from "../engine/internals.js";
import type { CopyRef } from "../shadow/copy-ref.js";
import type { OpenShadow } from "../shadow/open-shadow.js";
import type { BodyRef } from "../world/body-ref.js";
import { widen } from "../world/geometry.js";
import type { RapierView } from "../world/view.js";
import { fingerprintOf } from "./fingerprints.js";

export function recorderOf(
  current: () => OpenShadow,
  refOf: (copy: Body) => CopyRef,
): Recorder<Body> {
  return {
    swept(copy, box) {
      const mover = refOf(copy);
      const { start } = mover;
      widen(box, mover.measure(), current().view.slack);
      extend(box, start[0], start[1], start[2], start[3]);
    },

    fingerprint: (copy) => fingerprintOf(refOf(copy), refOf(copy).forced),

    links(visit) {
      const { copy, movers } = current();
      const link = (ref: BodyRef, other: BodyRef) => {
        const moves = ref.type !== FIXED || other.type !== FIXED;
        if (moves && movers.has(other.original)) visit(ref.original, other.original);
      };
      for (const mover of movers.values()) {
        const pairs = mover.pairs();
        for (let i = 1; i < pairs.length; i += 2) link(mover, copy.ownerOf(pairs[i]));
        if (mover.joints) copy.jointsOf(mover, (other) => link(mover, other));
      }
    },

    drop(copies) {
      const { movers, pruner } = current();
      for (const { original, type, removed } of copies.map(refOf)) {
        movers.delete(original);
        if (type !== FIXED || removed) pruner.omit(original);
      }
    },

    resume(view, changed) {
      current().view = view as RapierView;
      for (const body of changed) current().pruner.omit(body);
    },
  };
}
