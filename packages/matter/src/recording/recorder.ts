import { keep, type Recorder } from "truearc/adapter";
import type { Body, Constraint } from "../engine/internals.js";
import type { IslandSet } from "../shadow/island-set.js";
import type { ShadowRecording } from "../shadow/shadow.js";
import type { MatterView } from "../world/view.js";
import { adoptMovers, saveMovers } from "./checkpoints.js";
import { fingerprintOf, listenersOf, mix, visitLinks } from "./fingerprints.js";
import { type OrderWatch, reportTies } from "./side-channels.js";

export function recordShadow(set: IslandSet, order: OrderWatch): ShadowRecording {
  const { engine, world, heldAs, map, broadphase } = set;
  const { pairs } = engine;
  let hashedAt: unknown;
  let hashedStep = -1;
  let inverted = false;

  function addLink(copy: Body, hash: number): void {
    const held = set.byCopy.get(copy);
    if (held) held.linkHash = mix(held.linkHash, hash);
  }

  /** Takes bodies out with their pairs, and leaves the order of the rest alone. */
  function expel(gone: ReadonlySet<Body>): void {
    keep(pairs.list, ({ id, collision }) => {
      const stays = !gone.has(collision.parentA) && !gone.has(collision.parentB);
      if (!stays) delete pairs.table[id];
      return stays;
    });
    keep(world.bodies, (copy) => !gone.has(copy));
    broadphase.keep(({ copy }) => !gone.has(copy));
    for (const copy of gone) {
      set.held.delete(map.original(copy));
      set.byCopy.delete(copy);
      for (const part of map.original(copy).parts) map.delete(part);
    }
  }

  /** Movers that hang on bodies which have left the world are all taken to be linked. */
  function linkJoints(visit: (a: Body, b: Body) => void): void {
    let hanging: Body | undefined;
    for (const { bodyA, bodyB } of world.constraints) {
      if (!bodyA || !bodyB) continue;
      const [a, b] = [set.byCopy.get(bodyA.parent), set.byCopy.get(bodyB.parent)];
      const one = a ?? b;
      if (!one || a?.fixed || b?.fixed) continue;
      if (a && b) visit(a.body, b.body);
      else if (hanging) visit(hanging, one.body);
      else hanging = one.body;
    }
  }

  const recorder: Recorder<Body> = {
    swept(copy, box) {
      const { box: own } = heldAs(copy);
      for (let side = 0; side < 4; side++) box[side] = own[side];
    },

    fingerprint(copy) {
      if (hashedAt !== set.host || hashedStep !== set.steps) {
        hashedAt = set.host;
        hashedStep = set.steps;
        for (const mover of set.movers) mover.linkHash = 0;
        visitLinks(pairs.list, world.constraints, addLink);
      }
      const held = heldAs(copy);
      held.outsideHash ??= mix(order.revisionOf(held.body), listenersOf(set.runtime, held.body));
      return fingerprintOf(copy, mix(held.linkHash, held.outsideHash), engine.enableSleeping);
    },

    links(visit) {
      for (const { collision } of pairs.list) {
        const a = set.byCopy.get(collision.parentA);
        const b = a && !a.fixed && set.byCopy.get(collision.parentB);
        if (b && !b.fixed) visit(a.body, b.body);
      }
      linkJoints(visit);
    },

    drop(copies) {
      const gone = new Set(copies);
      const isGone = (end: Constraint["bodyA"]) => !!end && gone.has(end.parent);
      keep(world.constraints, ({ bodyA, bodyB }) => !isGone(bodyA) && !isGone(bodyB));
      expel(gone);
      set.setMovers(set.movers.filter(({ copy }) => !gone.has(copy)));
      for (const mover of set.movers) mover.neighbourhood.forget();
    },

    resume(view, changed) {
      set.view = broadphase.view = view as MatterView;
      const held = changed.flatMap((body) => set.held.get(body)?.copy ?? []);
      if (held.length) expel(new Set(held));
      // They enter again in the new order.
      if (order.wasReset) broadphase.keep(({ fixed }) => !fixed);
    },

    save: () => saveMovers(set, inverted),
    adopt: (checkpoint, bodies) => adoptMovers(set, checkpoint, bodies),
  };

  return {
    recorder,
    detected() {
      inverted = reportTies(set, order);
    },
  };
}
