import type { Checkpoint } from "truearc/adapter";
import type { Body, Constraint, Pair } from "../engine/internals.js";
import { CopyMap, copyConstraint, copyPair } from "../shadow/copy.js";
import type { HeldBody } from "../shadow/held-body.js";
import type { IslandSet } from "../shadow/island-set.js";

/** A shadow's movers between two steps. Its pairs and constraints have live bodies for their fixed ends. */
interface Saved {
  map: CopyMap;
  /** In the broadphase's order. */
  movers: Pick<HeldBody, "body" | "edge" | "formerEdge">[];
  pairs: Pair[];
  constraints: Constraint[];
  /** False if the order of the broadphase or the world is not one that another shadow could work out. */
  plain: boolean;
}

const moversInOrder = ({ broadphase, heldAs }: IslandSet) =>
  broadphase.list.map(heldAs).filter(({ fixed }) => !fixed);

/** `inverted` says that a tie in the last step's broadphase was not in the world's order. */
export function saveMovers(set: IslandSet, inverted: boolean): Checkpoint {
  const map = new CopyMap();
  const movers = moversInOrder(set);
  let plain = !inverted && !movers.some(({ added }) => added);
  for (const { copy } of movers) map.copyBody(copy, set.map);
  const partOf = (part: Body) => {
    const original = set.map.original(part);
    if (!set.has(part.parent)) plain = false;
    return map.copies.get(original) ?? original;
  };
  return {
    map,
    movers: movers.map(({ body, edge, formerEdge }) => ({ body, edge, formerEdge })),
    pairs: set.engine.pairs.list.map((pair) => copyPair(set.runtime.matter, pair, partOf)),
    constraints: set.world.constraints.map((each) => copyConstraint(each, partOf)),
    plain,
  } satisfies Saved;
}

export function adoptMovers(
  set: IslandSet,
  checkpoint: Checkpoint,
  bodies: readonly Body[],
): boolean {
  const { map, engine, world } = set;
  const saved = checkpoint as Saved;
  const wanted = new Set(bodies.map(saved.map.copyOf));
  const joining = saved.movers.filter(({ body }) => wanted.has(saved.map.copyOf(body)));
  const own = moversInOrder(set);
  const unclear = ({ body, edge }: Saved["movers"][number]) =>
    Number.isNaN(edge) || map.copies.has(body) || own.some((each) => each.edge === edge);
  if (!saved.plain || engine.pairs.list.length || world.constraints.length) return false;
  if (joining.length < bodies.length || joining.some(unclear)) return false;
  if (own.some(({ edge }) => Number.isNaN(edge))) return false;

  const adopted = joining.map(({ body, edge, formerEdge }) => {
    const copy = map.copyBody(saved.map.copyOf(body), saved.map);
    return Object.assign(set.enrol(body, copy, false), { edge, formerEdge, inherited: true });
  });
  set.broadphase.fill([...own, ...adopted], ({ edge }) => edge);
  set.setMovers([...own, ...adopted]);
  const isWanted = (end: Constraint["bodyA"]) => !!end && wanted.has(end.parent);
  set.link(
    saved.pairs.filter(({ bodyA, bodyB }) => isWanted(bodyA) || isWanted(bodyB)),
    saved.constraints.filter(({ bodyA, bodyB }) => isWanted(bodyA) || isWanted(bodyB)),
    (part) => set.partOf(saved.map.original(part)),
  );
  return true;
}
