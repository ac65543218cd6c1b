import {
  type Box,
  boxTree,
  byEnds,
  creepLeeway,
  deepClone,
  hash,
  ranker,
  type Scene,
  withCreep,
} from "truearc/adapter";
import {
  type Aabb,
  BODY_SLEEPING,
  type Body,
  type Constraint,
  DYNAMIC,
  endsOf,
  type Island,
  type Link,
  NO_SLEEPING,
  type Overlap,
  SLEEPING,
  STATIC,
  type World,
} from "./internals.js";
import { cornersOf } from "./outlines.js";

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
function boxReader(): (body: Body) => Box {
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
  const { bodies, constraints, springs, sleepMode, gravity } = world;
  const { keys, data } = world.overlapKeeper.overlappingShapesCurrentState;
  const constraintsOf = byEnds(constraints, endsOf);
  const springsOf = byEnds(springs, endsOf);
  const tight = boxReader();
  const bounds = (body: Body) => (body.type === STATIC ? tight(body) : withCreep(tight(body)));

  return {
    bodies,
    // Without islands, the solver stops when all the world's equations together are near enough.
    coupled: !world.islandSplit,
    slack: 0,
    stepPerSpeed: timestep,
    bounds,
    leeway: creepLeeway,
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
        return velocity[0] || velocity[1] || body.angularVelocity || pushed ? "restless" : "fixed";
      }
      if (constraintsOf(body).length || springsOf(body).length) return "restless";
      // Whether an island sleeps depends on there being a contact anywhere in the world.
      const byIsland = sleepMode !== NO_SLEEPING && sleepMode !== BODY_SLEEPING;
      // A p2 body that is marked asleep can still move, so the engine has to judge it.
      return byIsland && body.sleepState !== SLEEPING ? "restless" : "awake";
    },

    links(body, visit) {
      for (const link of [...constraintsOf(body), ...springsOf(body)]) {
        for (const end of endsOf(link)) visit(end);
      }
    },

    signature() {
      let result = hash([
        gravity[0],
        gravity[1],
        timestep,
        sleepMode,
        world.applyGravity,
        world.applyDamping,
        world.solver.iterations,
        world.solver.tolerance,
      ]);
      for (const each of [world.defaultContactMaterial, ...world.contactMaterials]) {
        result = hash(
          [
            each.materialA.id,
            each.materialB.id,
            each.friction,
            each.restitution,
            each.stiffness,
            each.relaxation,
            each.surfaceVelocity,
          ],
          result,
        );
      }
      return hash(
        world.disabledBodyCollisionPairs.map((body) => body.id),
        result,
      );
    },

    signatureOf(body) {
      const { force, massMultiplier: free } = body;
      let result = hash([
        body.id,
        body.type,
        body.mass,
        body.invMass,
        body.invInertia,
        body.gravityScale,
        body.damping,
        body.angularDamping,
        body.fixedRotation,
        body.collisionResponse,
        body.sleepState === SLEEPING,
        free[0],
        free[1],
        force[0],
        force[1],
        body.angularForce,
      ]);
      for (const shape of body.shapes) {
        const { position: at, collisionGroup: group, collisionMask: mask } = shape;
        result = hash(
          [
            at[0],
            at[1],
            shape.angle,
            shape.radius,
            shape.sensor,
            shape.collisionResponse,
            group,
            mask,
            shape.material?.id,
          ],
          result,
        );
        for (const corner of cornersOf(shape)) result = hash([corner[0], corner[1]], result);
      }
      return result;
    },
  };
}
