import { boxTree, byEnds, ranker, type Scene } from "truearc/adapter";
import { hasLeftovers } from "./controls.js";
import {
  allBodies,
  allComposites,
  allConstraints,
  type Body,
  boxOf,
  type Constraint,
  type Host,
  type Pair,
} from "./internals.js";

/** A scene, with the live order of things. */
export interface MatterScene extends Scene<Body> {
  has(body: Body): boolean;
  bodyRank(body: Body): number;
  /** A body's place in the broadphase's own list, which decides ties. */
  sweepRank(body: Body): number;
  pairRank(pair: Pair): number;
  constraintRank(constraint: Constraint): number;
  pairsOf(body: Body): readonly Pair[];
  constraintsOf(body: Body): readonly Constraint[];
}

/** True if something acts at a distance: a plugin, or Phaser's attractors and wrapping composites. */
export function isCoupled(host: Host): boolean {
  if (host.gravity === "shared") return host.hasPlugins();
  const { world } = host.engine;
  return (
    host.hasPlugins() ||
    allBodies(world).some((body) => body.attractors?.length) ||
    allComposites(world).some((composite) => composite.wrapBounds)
  );
}

const isFixed = ({ isStatic, positionImpulse: shove, wrapBounds }: Body) =>
  isStatic && !shove.x && !shove.y && !wrapBounds;

export function survey(host: Host, timestep: number): MatterScene {
  const { engine } = host;
  const { world } = engine;
  const bodies = allBodies(world);
  const constraints = allConstraints(world);
  const constraintsOf = byEnds(constraints, ({ bodyA, bodyB }) => [bodyA?.parent, bodyB?.parent]);
  const bodyRank = ranker(bodies);
  const has = (body: Body) => bodyRank(body) < bodies.length;
  // A body that a launch adds goes after the world's own bodies, and before those of its composites.
  const rankInWorld = (body: Body) => (has(body) ? bodyRank(body) : world.bodies.length - 0.5);

  return {
    bodies,
    coupling: isCoupled(host) ? "all" : "contact",
    slack: 0,
    timestep,
    bounds: boxOf,
    near: boxTree(bodies, boxOf),
    has,
    bodyRank: rankInWorld,
    // Matter puts the broadphase back in the world's order whenever something is added or removed.
    sweepRank: world.isModified ? rankInWorld : ranker(engine.detector.bodies),
    pairRank: ranker(engine.pairs.list),
    constraintRank: ranker(constraints),
    pairsOf: byEnds(engine.pairs.list, ({ collision }) => [collision.parentA, collision.parentB]),
    constraintsOf,

    activity(body) {
      if (body.isStatic) return isFixed(body) ? "fixed" : "active";
      if (constraintsOf(body).length || body.wrapBounds) return "active";
      if (!body.isSleeping) return "active";
      return body.force.x || body.force.y || hasLeftovers(body) ? "active" : "asleep";
    },

    links(body, visit) {
      for (const { bodyA, bodyB } of constraintsOf(body)) {
        if (bodyA && has(bodyA.parent)) visit(bodyA.parent);
        if (bodyB && has(bodyB.parent)) visit(bodyB.parent);
      }
    },
  };
}
