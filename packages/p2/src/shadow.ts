import {
  clone,
  deepClone,
  engineClass,
  gather,
  inOrder,
  insertByEdge,
  listen,
  placed,
  type Shadow,
  type ShadowHost,
  type Spot,
} from "truearc/adapter";
import { applyLaunch, controls } from "./controls.js";
import { copyBody, copyConstraint, copySpring } from "./copy.js";
import {
  type Body,
  type Broadphase,
  type ContactEquation,
  type Link,
  listenersOf,
  type Overlap,
  toVec,
  type World,
} from "./internals.js";
import { isSolid } from "./outlines.js";
import { boxOf, type P2Scene } from "./scene.js";

/** Fields of a World that are only read during a step, so that a shadow can share them. */
const SETTINGS = (
  "gravity frictionGravity useWorldGravityAsFrictionGravity useFrictionGravityOnZeroGravity applyGravity " +
  "applyDamping applySpringForces solveConstraints islandSplit sleepMode time defaultContactMaterial contactMaterials"
).split(" ") as "time"[];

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

function spotOf(equation: ContactEquation | undefined, first: Body): Spot | undefined {
  if (!equation) return undefined;
  const { bodyA, contactPointA: lever, normalA: normal } = equation;
  const sign = bodyA === first ? 1 : -1;
  return {
    point: placed(lever[0], lever[1], toVec(bodyA.position), 0),
    normal: { x: sign * normal[0], y: sign * normal[1] },
  };
}

export function createShadow(live: World, timestep: () => number): Shadow<Body> {
  const world = emptyWorld(live);
  const { narrowphase, overlapKeeper } = world;
  const copies = new Map<Body, Body>();
  const originals = new Map<Body, Body>();
  const original = (copy: Body) => originals.get(copy) as Body;
  const removed = new Set<Body>();
  let scene: P2Scene;
  let host: ShadowHost<Body>;
  let movers: Body[] = [];
  let disordered = false;
  let dt = 0;

  listen(listenersOf(world), [
    ["postBroadphase", "last", () => host.beforeStep(dt)],
    [
      "beginContact",
      "last",
      (event: Overlap & { contactEquations: ContactEquation[] }) => {
        const { bodyA, bodyB, shapeA, shapeB } = event;
        const equation = shapeA.sensor || shapeB.sensor ? undefined : event.contactEquations[0];
        const sensor = !isSolid(bodyA, shapeA) || !isSolid(bodyB, shapeB);
        host.began(original(bodyA), original(bodyB), sensor, () => spotOf(equation, bodyA));
      },
    ],
    ["preSolve", "last", findSilentContacts],
    ["preSolve", "last", applyRule],
  ]);

  /** A circle that lands on the face of a heightfield is pushed back, but fires no beginContact. */
  function findSilentContacts(): void {
    if (!host.beganSilently) return;
    for (const equation of narrowphase.contactEquations) {
      const { bodyA, bodyB, firstImpact, enabled } = equation;
      if (!firstImpact || !enabled || overlapKeeper.bodiesAreOverlapping(bodyA, bodyB)) continue;
      host.beganSilently(original(bodyA), original(bodyB), () => spotOf(equation, bodyA));
    }
  }

  function applyRule(): void {
    const { passes } = host;
    if (!passes) return;
    const { contactEquations, frictionEquations } = narrowphase;
    const subject = copies.get(host.subject as Body);
    const otherEnd = ({ bodyA, bodyB }: Link) =>
      bodyA === subject ? bodyB : bodyB === subject && bodyA;
    const asked = new Set<Body>();
    for (const equation of contactEquations) {
      const other = otherEnd(equation);
      if (!other || !equation.enabled || asked.has(other)) continue;
      asked.add(other);
      const { bodyA, bodyB } = equation;
      if (!passes(original(bodyA), original(bodyB), () => spotOf(equation, bodyA))) continue;
      for (const each of [...contactEquations, ...frictionEquations]) {
        if (otherEnd(each) === other) each.enabled = false;
      }
    }
  }

  /** The live broadphase, whatever its kind, over the shadow's bodies. */
  function copyBroadphase(): Broadphase {
    const source = live.broadphase;
    const copy = Object.assign(clone(source), { world, result: [] });
    const { subject, ignores } = host;
    if (source.axisList) copy.axisList = inOrder(movers, (each) => scene.sweepRank(original(each)));
    if (ignores) {
      copy.getCollisionPairs = () => {
        const pairs = source.getCollisionPairs.call(copy, world);
        for (let i = pairs.length - 2; i >= 0; i -= 2) {
          const [a, b] = [original(pairs[i]), original(pairs[i + 1])];
          if (a === subject ? ignores(b) : b === subject && ignores(a)) pairs.splice(i, 2);
        }
        return pairs;
      };
    }
    // Continuous collision detection casts a ray through this, in mid-step.
    copy.aabbQuery = (_world, box, result) => {
      scene.near(boxOf(box), host.meet);
      source.aabbQuery.call(copy, world, box, result);
      if (!ignores || !box.containsPoint(bodyOf(subject as Body).position)) return result;
      result.splice(
        0,
        Infinity,
        ...result.filter((each) => original(each) === subject || !ignores(original(each))),
      );
      return result;
    };
    return copy;
  }

  function copyIn(body: Body): Body {
    const copy = copyBody(body, world);
    copies.set(body, copy);
    originals.set(copy, body);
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
    ...controls,

    open(surveyed, bodies, owner) {
      scene = surveyed as P2Scene;
      host = owner;
      dt = timestep();
      for (const key of SETTINGS) world[key] = live[key];
      narrowphase.enableFrictionReduction = live.narrowphase.enableFrictionReduction;
      world.solver = deepClone(Object.assign(clone(live.solver), { equations: [] }));
      movers = bodies.map(copyIn);
      world.broadphase = copyBroadphase();
      world.constraints = gather(bodies, scene.constraintsOf, scene.linkRank).map((each) =>
        copyConstraint(each, bodyOf(each.bodyA), bodyOf(each.bodyB)),
      );
      world.springs = gather(bodies, scene.springsOf, scene.linkRank).map((each) =>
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
        insertByEdge(
          axisList,
          copy,
          (each) => each.aabb.lowerBound[axisIndex],
          (each) => scene.sweepRank(original(each)),
        );
    },

    copyOf: (body) => copies.get(body) as Body,
    launch: applyLaunch,
    push: (copy, { x, y }) => copy.applyForce([x, y]),

    release(copy, pointerOnly) {
      // p2 has no pointer joint of its own.
      if (pointerOnly) return;
      const kept = ({ bodyA, bodyB }: Link) => bodyA !== copy && bodyB !== copy;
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
      copies.clear();
      originals.clear();
      removed.clear();
    },
  };
}
