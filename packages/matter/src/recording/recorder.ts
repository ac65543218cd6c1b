import { keep, type Recorder } from "truearc/adapter";
import type { Body, Constraint } from "../engine/internals.js";
import type { IslandSet } from "../shadow/island-set.js";
import type { MatterView } from "../world/view.js";
import { adoptMovers, saveMovers } from "./checkpoints.js";
import { fingerprintOf, hashLinks, mix } from "./fingerprints.js";
import { type OrderWatch, reportTies } from "./side-channels.js";

export function createRecorder(
  set: IslandSet,
  order: OrderWatch,
  outsideOf: (body: Body) => number,
): Recorder<Body> {
  const { engine, world, held, heldAs, map, broadphase } = set;
  const { pairs } = engine;
  let links: Map<Body, number> | undefined;
  let inverted = false;
  set.detected = () => {
    links = undefined;
    inverted = reportTies(set, order);
  };

  /** Takes bodies out with their pairs, and leaves the order of the rest alone. */
  function expel(gone: ReadonlySet<Body>): void {
    keep(pairs.list, ({ id, collision }) => {
      const stays = !gone.has(collision.parentA) && !gone.has(collision.parentB);
      if (!stays) delete pairs.table[id];
      return stays;
    });
    // The fixed bodies that are still wanted enter again.
    broadphase.dismiss(Infinity);
    for (const list of [world.bodies, broadphase.list]) keep(list, (copy) => !gone.has(copy));
    for (const copy of gone) {
      const body = map.original(copy);
      held.delete(body);
      held.delete(copy);
      for (const part of body.parts) map.delete(part);
    }
  }

  return {
    swept(copy, box) {
      const { box: own } = heldAs(copy);
      for (let side = 0; side < 4; side++) box[side] = own[side];
    },

    fingerprint(copy) {
      const own = heldAs(copy);
      links ??= hashLinks(pairs.list, world.constraints);
      own.outsideHash ??= outsideOf(own.body);
      return fingerprintOf(copy, mix(links.get(copy) ?? 0, own.outsideHash), engine.enableSleeping);
    },

    links(visit) {
      for (const { collision } of pairs.list) {
        const a = held.get(collision.parentA);
        const b = a && !a.fixed && held.get(collision.parentB);
        if (b && !b.fixed) visit(a.body, b.body);
      }
      // Movers that hang on bodies which have left the world are all taken to be linked.
      let hanging: Body | undefined;
      for (const { bodyA, bodyB } of world.constraints) {
        if (!bodyA || !bodyB) continue;
        const [a, b] = [held.get(bodyA.parent), held.get(bodyB.parent)];
        const one = a ?? b;
        if (!one || a?.fixed || b?.fixed) continue;
        if (a && b) visit(a.body, b.body);
        else if (hanging) visit(hanging, one.body);
        else hanging = one.body;
      }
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
      set.view = view as MatterView;
      const copies = changed.flatMap((body) => held.get(body)?.copy ?? []);
      if (copies.length) expel(new Set(copies));
      // They enter again in the new order.
      if (order.wasReset) broadphase.dismiss(Infinity);
    },

    save: () => saveMovers(set, inverted),
    adopt: (checkpoint, bodies) => adoptMovers(set, checkpoint, bodies),
  };
}
