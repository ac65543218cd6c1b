import { type Box, boxTree, byEnds, deepClone, ranker, type Scene } from "truearc/adapter";
import {
  type Aabb,
  type Body,
  type Constraint,
  DYNAMIC,
  endsOf,
  type Island,
  type Link,
  NO_SLEEPING,
  type Overlap,
  STATIC,
  type World,
} from "./internals.js";

/** A scene, with the live order of things and what touched what in the last step. */
export interface P2Scene extends Scene<Body> {
  bodyRank(body: Body): number;
  /** A body's place in the broadphase's own list, which decides ties. */
  sweepRank(body: Body): number;
  linkRank(link: Link): number;
  constraintsOf(body: Body): readonly Constraint[];
  springsOf(body: Body): readonly Link[];
  contactsOf(body: Body): readonly Link[];
  overlapsOf(body: Body): readonly Overlap[];
  islandsOf(body: Body): readonly Island[];
}

export function boxOf({ lowerBound: low, upperBound: high }: Aabb): Box {
  return [low[0], low[1], high[0], high[1]];
}

/** Gives the box that the broadphase will use for a body. `getAABB` would write to the live one. */
export function boxReader(): (body: Body) => Box {
  let scratch: Pick<Body, "shapes" | "position" | "angle" | "aabb"> | undefined;
  return (body) => {
    if (!body.aabbNeedsUpdate || !body.shapes.length) return boxOf(body.aabb);
    scratch ??= { shapes: [], position: [], angle: 0, aabb: deepClone(body.aabb) };
    scratch.shapes = body.shapes;
    scratch.position = body.position;
    scratch.angle = body.angle;
    body.updateAABB.call(scratch);
    return boxOf(scratch.aabb);
  };
}

export function survey(world: World, timestep: number): P2Scene {
  const { bodies, constraints, springs, sleepMode } = world;
  const { keys, data } = world.overlapKeeper.overlappingShapesCurrentState;
  const constraintsOf = byEnds(constraints, endsOf);
  const springsOf = byEnds(springs, endsOf);
  const bounds = boxReader();

  return {
    bodies,
    // Without islands, the solver stops when all the world's equations together are near enough.
    coupling: world.islandSplit ? "contact" : "all",
    slack: 0,
    timestep,
    bounds,
    near: boxTree(bodies, bounds),
    bodyRank: ranker(bodies),
    sweepRank: ranker(world.broadphase.axisList ?? bodies),
    linkRank: ranker<Link>([...constraints, ...springs]),
    constraintsOf,
    springsOf,
    contactsOf: byEnds(world.narrowphase.contactEquations, endsOf),
    overlapsOf: byEnds(
      keys.map((key) => data[key]),
      endsOf,
    ),

    islandsOf: byEnds(world.islandManager?.islands ?? [], (island) => island.bodies),

    activity(body) {
      const { type, velocity, force } = body;
      if (type === STATIC || (type !== DYNAMIC && sleepMode === NO_SLEEPING)) {
        const pushed = body.invMass && (force[0] || force[1] || springsOf(body).length);
        return velocity[0] || velocity[1] || body.angularVelocity || pushed ? "active" : "fixed";
      }
      // A p2 body that is marked asleep can still move.
      return "active";
    },

    links(body, visit) {
      for (const link of [...constraintsOf(body), ...springsOf(body)]) {
        for (const end of endsOf(link)) visit(end);
      }
    },
  };
}
