import {
  BodyMap,
  clone,
  collectLinks,
  deepClone,
  engineClass,
  inOrder,
  insertByEdge,
  type Shadow,
  type ShadowHost,
} from "truearc/adapter";
import { copyBroadphase } from "./broadphase.js";
import { reportContacts } from "./contacts.js";
import { applyLaunch, bodyControls } from "./controls.js";
import { copyBody, copyConstraint, copySpring } from "./copy.js";
import { AWAKE, type Body, endsOf, type Link, setPair, type World } from "./internals.js";
import { boxOf, type P2Scene } from "./scene.js";

/** Fields of a World that are only read during a step, so that a shadow can share them. */
const SETTINGS = [
  "gravity",
  "frictionGravity",
  "useWorldGravityAsFrictionGravity",
  "useFrictionGravityOnZeroGravity",
  "applyGravity",
  "applyDamping",
  "applySpringForces",
  "solveConstraints",
  "islandSplit",
  "sleepMode",
  "time",
  "defaultContactMaterial",
  "contactMaterials",
] as const;

/** A new World makes a default material and contact material. Their id counters are put back. */
function emptyWorld(live: World): World {
  const classes = [live.defaultMaterial, live.defaultContactMaterial].map(
    (each) => each.constructor as unknown as { idCounter: number },
  );
  const counts = classes.map((each) => each.idCounter);
  const world = new (engineClass(live, "internalStep"))();
  for (const [i, each] of classes.entries()) each.idCounter = counts[i];
  return world;
}

export function createShadow(live: World): Shadow<Body> {
  const world = emptyWorld(live);
  const { narrowphase, overlapKeeper } = world;
  const bodyMap = new BodyMap<Body>();
  const { copies, copyOf, original } = bodyMap;
  const removed = new Set<Body>();
  let scene: P2Scene;
  let host: ShadowHost<Body>;
  let movers: Body[] = [];
  let disordered = false;
  let dt = 0;

  reportContacts(world, original, () => host);

  const sweepRank = (copy: Body) => scene.sweepRank(original(copy));

  function copyIn(body: Body): Body {
    const copy = bodyMap.add(body, copyBody(body, world));
    world.bodies.push(copy);
    disordered = true;
    return copy;
  }

  /** The copy of a body at the end of a link. One that is not in the world stands where it is. */
  function bodyOf(body: Body): Body {
    if (body.world === live) host.meet(body);
    return copies.get(body) ?? copyBody(body, world);
  }

  /** p2-es takes island 0 for no island, so only the live world's first body may have index 0. */
  function restoreOrder(): void {
    const first = removed.size
      ? live.bodies.find((body) => !removed.has(body))
      : live.bodies.find((body) => body.index === 0);
    world.bodies = inOrder(world.bodies, (copy) => scene.bodyRank(original(copy)));
    let index = 0;
    if (world.unionFind)
      for (const copy of world.bodies)
        copy.index = original(copy) === (first ?? host.subject) ? 0 : ++index;
    disordered = false;
  }

  return {
    read: bodyControls.read,

    open(surveyed, bodies, owner) {
      scene = surveyed as P2Scene;
      host = owner;
      dt = scene.timestep;
      for (const key of SETTINGS) Reflect.set(world, key, Reflect.get(live, key));
      narrowphase.enableFrictionReduction = live.narrowphase.enableFrictionReduction;
      world.solver = deepClone(Object.assign(clone(live.solver), { equations: [] }));
      movers = bodies.map(copyIn);
      world.broadphase = copyBroadphase(live.broadphase, world, scene, bodyMap, host);
      world.broadphase.axisList &&= inOrder(movers, sweepRank);
      world.constraints = collectLinks(bodies, scene.constraintsOf, scene.linkRank).map((each) =>
        copyConstraint(each, endsOf(each).map(bodyOf)),
      );
      world.springs = collectLinks(bodies, scene.springsOf, scene.linkRank).map((each) =>
        copySpring(each, bodyOf(each.bodyA), bodyOf(each.bodyB)),
      );
      const disabled = live.disabledBodyCollisionPairs;
      const involved = disabled.filter(
        (body, i) => copies.has(body) || copies.has(disabled[i ^ 1]),
      );
      world.disabledBodyCollisionPairs = involved.map((body) =>
        scene.activity(body) === "fixed" || copies.has(body) ? bodyOf(body) : body,
      );

      // p2 0.7 puts islands to sleep by its last list of them, which it renews only while something touches.
      if (world.islandManager) {
        world.islandManager.islands = [...new Set(bodies.flatMap(scene.islandsOf))].map((island) =>
          Object.assign(clone(island), {
            equations: [],
            bodies: island.bodies.flatMap((body) => copies.get(body) ?? []),
          }),
        );
      }

      // Restitution and beginContact depend on what touched in the last step. Only the ids are read.
      for (const body of bodies) {
        for (const { bodyA, bodyB } of scene.contactsOf(body)) {
          narrowphase.contactEquations.push(
            Object.assign(narrowphase.contactEquationPool.get(), { bodyA, bodyB }),
          );
        }
        for (const { bodyA, shapeA, bodyB, shapeB } of scene.overlapsOf(body)) {
          overlapKeeper.setOverlapping(bodyA, shapeA, bodyB, shapeB);
        }
      }
    },

    add(body) {
      const copy = copyIn(body);
      const { axisList, axisIndex } = world.broadphase;
      if (copy.aabbNeedsUpdate) copy.updateAABB();
      if (axisList)
        insertByEdge(axisList, copy, (each) => each.aabb.lowerBound[axisIndex], sweepRank);
    },

    copyOf,
    launch: applyLaunch,

    controls: {
      ...bodyControls,
      launch: applyLaunch,
      bodies: () => inOrder(movers.map(original), scene.bodyRank),
      membership: (copy) => (removed.has(original(copy)) ? "out" : "in"),

      release(copy, pointerOnly) {
        // p2 has no pointer joint of its own.
        if (pointerOnly) return;
        const kept = (link: Link) => !endsOf(link).includes(copy);
        world.constraints = world.constraints.filter(kept);
        world.springs = world.springs.filter(kept);
      },

      remove(copy) {
        this.release(copy, false);
        for (const list of [world.bodies, movers, world.broadphase.axisList]) {
          if (list?.includes(copy)) list.splice(list.indexOf(copy), 1);
        }
        removed.add(original(copy));
        disordered = true;
      },
    },

    skipStep(copy, next) {
      const touched =
        narrowphase.contactEquations.length ||
        overlapKeeper.overlappingShapesCurrentState.keys.length;
      if (touched || copy.sleepState !== AWAKE) return false;
      setPair(copy.position, next.x, next.y);
      setPair(copy.velocity, next.vx, next.vy);
      setPair(copy.force, 0, 0);
      copy.angle = next.angle;
      copy.angularVelocity = next.spin;
      copy.angularForce = copy.idleTime = 0;
      copy.aabbNeedsUpdate = true;
      return true;
    },

    step() {
      for (const mover of movers) {
        if (mover.aabbNeedsUpdate) mover.updateAABB();
        scene.near(boxOf(mover.aabb), host.meet);
      }
      if (disordered) restoreOrder();
      world.step(dt);
    },

    close() {
      narrowphase.reset();
      overlapKeeper.tick();
      world.bodies = [];
      bodyMap.clear();
      removed.clear();
    },
  };
}
