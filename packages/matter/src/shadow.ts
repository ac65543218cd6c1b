import {
  type ContactPoint,
  collectLinks,
  inOrder,
  insertByEdge,
  type Shadow,
  type ShadowHost,
} from "truearc/adapter";
import { applyLaunch, bodyControls, hasLeftovers, weightOf } from "./controls.js";
import { copyConstraint, copyPair } from "./copy.js";
import {
  allBodies,
  allComposites,
  type Body,
  boxOf,
  type Engine,
  emptyEngine,
  type Host,
  type Pair,
} from "./internals.js";
import { Replica } from "./replica.js";
import type { MatterScene } from "./scene.js";
import { dozes } from "./sleep.js";

/** The labels of the constraints by which Matter's mouse and Phaser's pointer drag a body. */
const POINTER = /^(Mouse|Pointer) Constraint$/;

function contactPointOf({ collision }: Pair): ContactPoint {
  const { supports, supportCount = supports.length, normal } = collision;
  const [first, last] = [supports[0] ?? normal, supports[supportCount - 1] ?? normal];
  const point = { x: (first.x + last.x) / 2, y: (first.y + last.y) / 2 };
  return { point, normal: { x: -normal.x, y: -normal.y } };
}

export function createShadow(matter: Host, midStep: () => boolean): Shadow<Body> {
  const live = matter.engine;
  const engine: Engine = emptyEngine(live.gravity);
  const { world, pairs, detector, timing } = engine;
  const replica = new Replica(midStep);
  const { copies, copyOf, original } = replica;
  let scene: MatterScene;
  let host: ShadowHost<Body>;
  let movers: Body[] = [];
  let sweep: Body[] = [];
  let sweepRank: (body: Body) => number;
  let steps = 0;
  let detecting = false;

  // Engine.update has no event on either side of its collision detection in every version, so these
  // accessors stand in. It reads `detector.bodies` as detection starts, and `enableSleeping` as soon
  // as the pairs are known.
  Object.defineProperty(detector, "bodies", {
    get() {
      for (const mover of movers) {
        const box = boxOf(mover);
        scene.near(box, (body) => {
          host.meet(body);
          replica.reach(body, box);
        });
      }
      detecting = true;
      return sweep;
    },
  });
  Object.defineProperty(engine, "enableSleeping", {
    get() {
      if (detecting) {
        detecting = false;
        reviewPairs();
      }
      return live.enableSleeping;
    },
  });

  function reviewPairs(): void {
    const { ignores, solving } = host;
    const ends = ({ collision }: Pair) =>
      [original(collision.parentA), original(collision.parentB)] as const;
    for (const pair of ignores ? pairs.list : []) {
      if (ignores?.(...ends(pair))) pair.isActive = false;
    }
    for (const pair of pairs.collisionStart) {
      if (pair.isActive) host.began(...ends(pair), pair.isSensor, () => contactPointOf(pair));
    }
    for (const pair of solving ? pairs.list : []) {
      const [a, b] = ends(pair);
      if (!pair.isActive || pair.bodyA.isSensor || pair.bodyB.isSensor) continue;
      pair.isSensor = !!solving?.(a, b, () => contactPointOf(pair))?.pass;
    }
  }

  /** The copy of a live part. One whose body is neither in the shadow nor fixed stands where it is. */
  function partOf(part: Body): Body {
    const { parent } = part;
    if (scene.has(parent)) host.meet(parent);
    if (!copies.has(parent)) replica.copyBody(parent);
    return replica.partOf(part);
  }

  /** What adding or removing anything does to the live broadphase. */
  function resetOrder(): void {
    sweepRank = scene.bodyRank;
    sweep = inOrder(sweep, (copy) => sweepRank(original(copy)));
  }

  const own = bodyControls(matter, engine);
  const launch: Shadow<Body>["launch"] = (copy, given) => applyLaunch(matter, copy, given);

  return {
    read: own.read,
    simulatedSeconds: () => timing.lastDelta / 1000,

    open(surveyed, bodies, owner) {
      scene = surveyed as MatterScene;
      host = owner;
      steps = 0;
      detecting = false;
      engine.gravity = live.gravity;
      engine.positionIterations = live.positionIterations;
      engine.velocityIterations = live.velocityIterations;
      engine.constraintIterations = live.constraintIterations;
      timing.timestamp = live.timing.timestamp;
      // Stepping by 1 ms at this scale gives the very same delta, without the warning about long steps.
      timing.timeScale = timing.lastDelta = scene.timestep * live.timing.timeScale;

      sweepRank = scene.sweepRank;
      movers = inOrder(bodies, scene.bodyRank).map((body) => replica.copyBody(body));
      world.bodies = [...movers];
      sweep = inOrder(movers, (copy) => sweepRank(original(copy)));
      if (host.subject && !scene.has(host.subject)) resetOrder();
      world.constraints = collectLinks(bodies, scene.constraintsOf, scene.constraintRank).map(
        (each) => copyConstraint(each, partOf),
      );
      for (const pair of collectLinks(bodies, scene.pairsOf, scene.pairRank)) {
        if (![pair.bodyA, pair.bodyB].every((part) => part.parent.parts.includes(part))) continue;
        pairs.table[pair.id] = copyPair(pair, partOf);
        pairs.list.push(pairs.table[pair.id]);
      }
      const wrapping = (scene.coupling === "all" ? allComposites(live.world) : [])
        .filter((each) => each.wrapBounds)
        .map((each) => ({
          ...each,
          bodies: allBodies(each).map(partOf),
          composites: [],
          cache: undefined,
        }));
      world.cache = {
        allBodies: world.bodies,
        allConstraints: world.constraints,
        allComposites: wrapping,
      };
    },

    add(body) {
      const copy = replica.copyBody(body, true);
      // Static bodies count toward sleep too, and that decides how long a pair outlives its contact.
      const { x, y } = copy.position;
      const move: [number, number, number] = [
        x - copy.positionPrev.x,
        y - copy.positionPrev.y,
        copy.angle - copy.anglePrev,
      ];
      for (let step = 0; live.enableSleeping && step < steps && !copy.isSleeping; step++) {
        if (dozes(matter.sleep, copy, move, copy.deltaTime, timing.timeScale))
          matter.Body.set(copy, "isSleeping", true);
      }
      // With sleeping off, nothing in a step changes a static body, so only the broadphase needs it.
      if (live.enableSleeping) world.bodies.push(copy);
      insertByEdge(
        sweep,
        copy,
        (each) => each.bounds.min.x,
        (each) => sweepRank(original(each)),
      );
    },

    copyOf,
    launch,

    controls: {
      ...own,
      launch,
      bodies: () => movers.map(original),
      membership: (copy) => (sweep.includes(copy) ? "in" : "out"),

      release(copy, pointerOnly) {
        const kept = world.constraints.filter(
          ({ bodyA, bodyB, label }) =>
            (bodyA?.parent !== copy && bodyB?.parent !== copy) ||
            (pointerOnly && !POINTER.test(label)),
        );
        if (!pointerOnly && kept.length < world.constraints.length) resetOrder();
        world.constraints.splice(0, Infinity, ...kept);
      },

      remove(copy) {
        for (const list of [world.bodies, movers, sweep]) {
          if (list.includes(copy)) list.splice(list.indexOf(copy), 1);
        }
        copy.sleepCounter = 0;
        resetOrder();
      },
    },

    // Vertices are moved step by step and keep each step's rounding, so the engine has to move them.
    skipStep(copy) {
      if (
        pairs.list.length ||
        live.enableSleeping ||
        copy.isStatic ||
        copy.isSleeping ||
        hasLeftovers(copy) ||
        !timing.lastDelta
      )
        return false;
      matter.Body.applyForce(copy, copy.position, weightOf(matter, copy));
      matter.Body.update(copy, timing.lastDelta);
      copy.force.x = copy.force.y = copy.torque = 0;
      timing.timestamp += timing.lastDelta;
      return true;
    },

    step() {
      steps++;
      matter.update(engine, 1);
    },

    close() {
      replica.clear();
      pairs.table = {};
      pairs.list.length = 0;
    },
  };
}
