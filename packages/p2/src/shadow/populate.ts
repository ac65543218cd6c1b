// Fills a shadow world with what its movers bring along: joints, and what p2 remembers of the last step.
import { collectLinks, ranker } from "truearc/adapter";
import { blankBody } from "../engine/classes.js";
import type { Body, Overlap, World } from "../engine/internals.js";
import { endsOf, fieldsOf } from "../engine/version.js";
import type { P2View } from "../world/view.js";
import type { BodyList } from "./body-list.js";
import { copyShape } from "./copy.js";
import { copyConstraint, copySpring, type LinkSite } from "./copy-links.js";
import type { Sandbox } from "./sandbox.js";

/** `endOf` gives the copy of a body at the end of a link. */
export function copyLinks(
  { world: live, constraintsOf, springsOf }: P2View,
  movers: readonly Body[],
  endOf: (body: Body) => Body,
  site: LinkSite,
): void {
  site.world.constraints = collectLinks(movers, constraintsOf, ranker(live.constraints)).map(
    (each) => copyConstraint(each, endsOf(each).map(endOf), site),
  );
  site.world.springs = collectLinks(movers, springsOf, ranker(live.springs)).map((each) =>
    copySpring(each, endsOf(each).map(endOf), site),
  );
}

/** What touched in the last step, on which restitution and `beginContact` depend. */
export interface Contacts {
  contacts: readonly Overlap[];
  overlaps: readonly Overlap[];
}

export function contactsOf({ narrowphase, overlapKeeper }: World): Contacts {
  const { keys, data } = overlapKeeper.overlappingShapesCurrentState;
  return { contacts: narrowphase.contactEquations, overlaps: keys.map((key) => data[key]) };
}

/** Gives a shadow world the contacts of some bodies. It reads only their ids, so they can be live ones. */
export function addContacts(
  { narrowphase, overlapKeeper }: World,
  { contacts, overlaps }: Contacts,
  wanted: (body: Body) => unknown,
): void {
  for (const { bodyA, bodyB } of contacts) {
    if (!wanted(bodyA) && !wanted(bodyB)) continue;
    const copy = narrowphase.contactEquationPool.get();
    copy.bodyA = bodyA;
    copy.bodyB = bodyB;
    narrowphase.contactEquations.push(copy);
  }
  for (const { bodyA, shapeA, bodyB, shapeB } of overlaps) {
    if (wanted(bodyA) || wanted(bodyB)) overlapKeeper.setOverlapping(bodyA, shapeA, bodyB, shapeB);
  }
}

/** p2 0.7 keeps its last islands in a list. In p2-es each body has the id of its own. */
export function copyIslands(world: World, bodyList: BodyList): void {
  const { islandManager } = world;
  if (!islandManager) return;
  islandManager.islands.length = 0;
  for (const bodies of new Set(bodyList.movers.map(({ body }) => bodyList.view.islandOf(body)))) {
    if (!bodies.length) continue;
    const island = islandManager.islandPool.get();
    for (const body of bodies) island.bodies.push((bodyList.get(body) ?? bodyList.add(body)).copy);
    islandManager.islands.push(island);
  }
}

/** Gives a shadow world and its bodies the game's own fields, for overrides to use. */
export function copyGameFields(world: World, bodyList: BodyList, sandbox: Sandbox): void {
  const { world: live, overrides } = bodyList.view;
  const { stock } = overrides;
  let blank: Body | undefined;
  for (const { body, copy } of bodyList.all()) {
    sandbox.copies.set(body, copy);
    copy.shapes = body.shapes.map((shape) => copyShape(shape, copy));
    for (const [i, shape] of body.shapes.entries()) sandbox.copies.set(shape, copy.shapes[i]);
  }
  sandbox.copies.set(live.solver, world.solver).set(live.broadphase, world.broadphase);
  sandbox.copies.set(live.narrowphase, world.narrowphase).set(live.gravity, world.gravity);

  const isOwnedBy = (made: object) => (key: string) =>
    Object.hasOwn(made, key) || key === "_listeners";
  for (const { body, copy } of bodyList.all()) {
    blank ??= blankBody(body);
    sandbox.copyFields(copy, body, isOwnedBy(blank));
  }
  // A wrapper around one world's step holds that world, and counts as the game's loop.
  sandbox.copyFields(
    world,
    live,
    (key) => isOwnedBy(world)(key) || key === "step" || key === "internalStep",
  );
  sandbox.copyFields(world.solver, live.solver, isOwnedBy(stock.solver));
  sandbox.copyFields(world.broadphase, live.broadphase, isOwnedBy(stock.broadphase));
  for (const key of ["defaultContactMaterial", "contactMaterials"]) {
    fieldsOf(world)[key] = sandbox.copyOf(fieldsOf(live)[key]);
  }
}
