import { extend, type Recorder } from "truearc/adapter";
import { type Body, FIXED } from "../engine/internals.js";
import type { OpenShadow } from "../shadow/open-shadow.js";
import type { BodyRef } from "../world/body-ref.js";
import { clear, widen } from "../world/geometry.js";
import type { RapierView } from "../world/view.js";
import { fingerprintOf } from "./fingerprints.js";

export function recorderOf(current: () => OpenShadow): Recorder<Body> {
  const refOf = (copy: Body): BodyRef => current().copy.refOf(copy);
  return {
    swept(copy, box) {
      const { movers, view } = current();
      const ref = refOf(copy);
      const start = movers.get(ref.original)?.start;
      if (start) extend(widen(box, ref.box, view.slack), start[0], start[1], start[2], start[3]);
      else clear(box);
    },

    fingerprint(copy) {
      const ref = refOf(copy);
      if (ref.outdated) ref.read();
      return fingerprintOf(ref);
    },

    links(visit) {
      const { copy, movers } = current();
      const link = (ref: BodyRef, other: BodyRef) => {
        const moves = ref.type !== FIXED || other.type !== FIXED;
        if (moves && movers.has(other.original)) visit(ref.original, other.original);
      };
      for (const mover of movers.values()) {
        const { ref, joints } = mover;
        const pairs = mover.pairs();
        for (let i = 1; i < pairs.length; i += 2) link(ref, copy.ownerOf(pairs[i]));
        if (joints) copy.jointsOf(ref, (other) => link(ref, other));
      }
    },

    drop(copies) {
      const { movers, pruner } = current();
      for (const copy of copies) {
        const { original, type, removed } = refOf(copy);
        movers.delete(original);
        if (type !== FIXED || removed) pruner.outdate(original);
      }
    },

    resume(view, changed) {
      current().view = view as RapierView;
      for (const body of changed) current().pruner.outdate(body);
    },
  };
}
