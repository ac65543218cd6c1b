import { keep, type Recorder } from "truearc/adapter";
import { copyConstraint, copyPair } from "./copy.js";
import { fingerprintOf, mix, visitLinks } from "./fingerprints.js";
import type { Body, Constraint, Pair } from "./internals.js";
import type { IslandCast } from "./island-cast.js";
import type { Member } from "./member.js";
import { Replica } from "./replica.js";
import type { MatterScene } from "./scene.js";

/** A shadow's movers between two steps. Its pairs and constraints have live bodies for their fixed ends. */
interface Saved {
  replica: Replica;
  /** In the broadphase's order. */
  movers: Pick<Member, "body" | "edge" | "formerEdge">[];
  pairs: Pair[];
  constraints: Constraint[];
  /** False if the order of the broadphase or the world is not one that another shadow could work out. */
  plain: boolean;
}

export function createRecorder(cast: IslandCast): Recorder<Body> {
  const { engine, world, memberOf, replica, sweep } = cast;
  const { pairs } = engine;
  let hashedAt: unknown;
  let hashedStep = -1;

  function addLink(copy: Body, hash: number): void {
    const member = cast.byCopy.get(copy);
    if (member) member.links = mix(member.links, hash);
  }

  /** Takes bodies out with their pairs, and leaves the order of the rest alone. */
  function expel(gone: ReadonlySet<Body>): void {
    keep(pairs.list, ({ id, collision }) => {
      const stays = !gone.has(collision.parentA) && !gone.has(collision.parentB);
      if (!stays) delete pairs.table[id];
      return stays;
    });
    keep(world.bodies, (copy) => !gone.has(copy));
    sweep.keep(({ copy }) => !gone.has(copy));
    for (const copy of gone) {
      cast.members.delete(replica.original(copy));
      cast.byCopy.delete(copy);
      replica.forget(copy);
    }
  }

  /** Movers that hang on bodies which have left the world are all taken to be linked. */
  function linkJoints(visit: (a: Body, b: Body) => void): void {
    let hanging: Body | undefined;
    for (const { bodyA, bodyB } of world.constraints) {
      if (!bodyA || !bodyB) continue;
      const [a, b] = [cast.byCopy.get(bodyA.parent), cast.byCopy.get(bodyB.parent)];
      const one = a ?? b;
      if (!one || a?.fixed || b?.fixed) continue;
      if (a && b) visit(a.body, b.body);
      else if (hanging) visit(hanging, one.body);
      else hanging = one.body;
    }
  }

  return {
    swept(copy, box) {
      const { box: own } = memberOf(copy);
      for (let side = 0; side < 4; side++) box[side] = own[side];
    },

    fingerprint(copy) {
      if (hashedAt !== cast.host || hashedStep !== cast.steps) {
        hashedAt = cast.host;
        hashedStep = cast.steps;
        for (const mover of cast.movers) mover.links = 0;
        visitLinks(pairs.list, world.constraints, addLink);
      }
      const { links, revision } = memberOf(copy);
      return fingerprintOf(copy, mix(links, revision), engine.enableSleeping);
    },

    links(visit) {
      for (const { collision } of pairs.list) {
        const a = cast.byCopy.get(collision.parentA);
        const b = a && !a.fixed && cast.byCopy.get(collision.parentB);
        if (b && !b.fixed) visit(a.body, b.body);
      }
      linkJoints(visit);
    },

    drop(copies) {
      const gone = new Set(copies);
      const isGone = (end: Constraint["bodyA"]) => !!end && gone.has(end.parent);
      keep(world.constraints, ({ bodyA, bodyB }) => !isGone(bodyA) && !isGone(bodyB));
      expel(gone);
      cast.setMovers(cast.movers.filter(({ copy }) => !gone.has(copy)));
      for (const mover of cast.movers) mover.neighbourhood.forget();
    },

    resume(scene, changed) {
      cast.scene = sweep.scene = scene as MatterScene;
      const held = changed.flatMap((body) => cast.members.get(body)?.copy ?? []);
      if (held.length) expel(new Set(held));
      // They enter again in the new order.
      if (cast.scene.reordered) sweep.keep(({ fixed }) => !fixed);
    },

    save(): Saved {
      const saved = new Replica();
      const movers = sweep.members().filter(({ fixed }) => !fixed);
      let plain = !sweep.inverted;
      for (const { copy, added } of movers) {
        saved.copyBody(copy, replica);
        if (added) plain = false;
      }
      const partOf = (part: Body) => {
        const original = replica.original(part);
        if (!cast.has(part.parent)) plain = false;
        return saved.copies.get(original) ?? original;
      };
      return {
        replica: saved,
        movers: movers.map(({ body, edge, formerEdge }) => ({ body, edge, formerEdge })),
        pairs: pairs.list.map((pair) => copyPair(pair, partOf)),
        constraints: world.constraints.map((each) => copyConstraint(each, partOf)),
        plain,
      };
    },

    adopt(checkpoint, bodies) {
      const saved = checkpoint as Saved;
      const wanted = new Set(bodies.map(saved.replica.copyOf));
      const joining = saved.movers.filter(({ body }) => wanted.has(saved.replica.copyOf(body)));
      const own = sweep.members().filter(({ fixed }) => !fixed);
      const unclear = ({ body, edge }: Saved["movers"][number]) =>
        Number.isNaN(edge) || replica.copies.has(body) || own.some((each) => each.edge === edge);
      if (!saved.plain || pairs.list.length || world.constraints.length) return false;
      if (joining.length < bodies.length || joining.some(unclear)) return false;
      if (own.some(({ edge }) => Number.isNaN(edge))) return false;

      const adopted = joining.map(({ body, edge, formerEdge }) => {
        const copy = replica.copyBody(saved.replica.copyOf(body), saved.replica);
        return Object.assign(cast.enrol(body, copy, false), { edge, formerEdge, inherited: true });
      });
      sweep.fill([...own, ...adopted].sort((a, b) => a.edge - b.edge));
      cast.setMovers([...own, ...adopted]);
      const isWanted = (end: Constraint["bodyA"]) => !!end && wanted.has(end.parent);
      cast.link(
        saved.pairs.filter(({ bodyA, bodyB }) => isWanted(bodyA) || isWanted(bodyB)),
        saved.constraints.filter(({ bodyA, bodyB }) => isWanted(bodyA) || isWanted(bodyB)),
        (part) => cast.partOf(saved.replica.original(part)),
      );
      return true;
    },
  };
}
