import { type Activity, type Places, ranker, type Scene, SpatialIndex } from "truearc/adapter";
import { allConstraints, type Roll } from "./composites.js";
import { hasLeftovers } from "./controls.js";
import { BodyFingerprints, mix, settingsFingerprint, visitLinks } from "./fingerprints.js";
import type { Host } from "./host.js";
import { type Body, boxOf, type Constraint, type Engine, type Pair } from "./internals.js";
import { OrderWatch } from "./order-watch.js";

/** Look-ups of a body's pairs that are made by scanning, before an index is built. Most calls need fewer. */
const SCANS_BEFORE_INDEX = 6;

/** A scene, with the live order of things. */
export interface MatterScene extends Scene<Body> {
  /** Whether the game's code runs inside each update. */
  readonly runsGameCode: boolean;
  /** The engine's timestamp before the coming step. */
  readonly timestamp: number;
  readonly order: OrderWatch;
  readonly hashes: BodyFingerprints;
  /** Whether the broadphase's order has been reset since the last survey. */
  readonly reordered: boolean;
  places(): Places<Body>;
  has(body: Body): boolean;
  /** A body's place in the world's order. One that a launch adds comes between its own bodies and its composites'. */
  bodyRank(body: Body): number;
  readonly addedRank: number;
  /** A body's place in the broadphase's own list, which decides ties. */
  sweepRank(body: Body): number;
  /** The pairs of these bodies, in the live order. */
  pairsOf(bodies: ReadonlyMap<Body, unknown>): Pair[];
  /** The same for constraints, with those that reach them through bodies which have left the world. */
  constraintsOf(bodies: Iterable<Body>): Constraint[];
}

const NONE: never[] = [];

const otherIn = ({ collision: { parentA, parentB } }: Pair, body: Body) =>
  parentA === body ? parentB : parentB === body && parentA;

/** Like `byEnds`, but with no list made for each item, which costs a tenth of a preview among many pairs. */
function indexBy<T>(
  items: readonly T[],
  ...ends: ((item: T) => Body | undefined)[]
): Map<Body, T[]> {
  const index = new Map<Body, T[]>();
  for (const item of items) {
    for (const end of ends) {
      const body = end(item);
      if (body && !index.get(body)?.push(item)) index.set(body, [item]);
    }
  }
  return index;
}

const isLost = ({ isStatic, position, positionPrev, force }: Body) =>
  !isStatic && Number.isNaN(position.x + positionPrev.x + positionPrev.y + force.x + force.y);

/**
 * States in which pairs do not follow from where bodies are, so that no body can be left out: the broadphase
 * was cleared, holds a body twice or cannot sort one that is NaN, or time stands still, when 0.20 lets no pair expire.
 */
function isIrregular(
  { world, detector, pairs, timing }: Engine,
  roll: Roll,
  timestamp: number,
): boolean {
  if (roll.ranks.size < roll.bodies.length || !timing.timeScale) return true;
  if (roll.bodies.some(isLost)) return true;
  if (!world.isModified && detector.bodies.length !== roll.bodies.length) return true;
  return pairs.list.some((pair) => pair.timeUpdated >= timestamp && !pair.activeContacts);
}

/** Gives the function that surveys a host's world. What lasts from one survey to the next is kept here. */
export function surveyor(
  host: Host,
  roll: Roll,
  clock: () => number,
): (timestep: number) => MatterScene {
  const { engine } = host;
  const index = new SpatialIndex<Body>(boxOf);
  const order = new OrderWatch(engine);
  const hashes = new BodyFingerprints(engine);
  let linkHashes = new Int32Array(0);

  return (timestep) => {
    roll.update();
    const timestamp = clock();
    const { bodies, ranks } = roll;
    const { world } = engine;
    const pairs = engine.pairs.list;
    const constraints = allConstraints(world);
    const joints = indexBy(
      constraints,
      ({ bodyA }) => bodyA?.parent,
      ({ bodyB }) => bodyB?.parent,
    );
    const runsGameCode = host.runsGameCode();
    const addedRank = world.bodies.length - 0.5;
    const bodyRank = (body: Body) => ranks.get(body) ?? addedRank;
    let places: Places<Body> | undefined;
    let touches: Map<Body, Pair[]> | undefined;
    let scans = 0;
    let hashed = false;

    function activity(body: Body): Activity {
      if (body.wrapBounds) return "active";
      if (body.isStatic)
        return body.positionImpulse.x || body.positionImpulse.y ? "active" : "fixed";
      if (!body.isSleeping || (joints.size && joints.has(body))) return "active";
      return body.force.x || body.force.y || hasLeftovers(body) ? "active" : "asleep";
    }

    function pairsAround(body: Body): readonly Pair[] {
      if (++scans <= SCANS_BEFORE_INDEX) return pairs;
      touches ??= indexBy(
        pairs,
        ({ collision }) => collision.parentA,
        ({ collision }) => collision.parentB,
      );
      return touches.get(body) ?? NONE;
    }

    /** Matter goes on solving the constraints of a body that was removed, so such a body ties others together. */
    function constraintsFrom(body: Body, into = new Set<Constraint>()): Set<Constraint> {
      for (const constraint of joints.get(body) ?? NONE) {
        if (into.has(constraint)) continue;
        into.add(constraint);
        for (const end of [constraint.bodyA?.parent, constraint.bodyB?.parent])
          if (end && !end.isStatic && !ranks.has(end)) constraintsFrom(end, into);
      }
      return into;
    }

    function linkHash(body: Body): number {
      if (!hashed) {
        hashed = true;
        if (linkHashes.length < bodies.length) linkHashes = new Int32Array(2 * bodies.length);
        linkHashes.fill(0);
        visitLinks(pairs, constraints, (end, hash) => {
          const rank = ranks.get(end);
          if (rank !== undefined) linkHashes[rank] = mix(linkHashes[rank], hash);
        });
      }
      const rank = ranks.get(body);
      return rank === undefined ? 0 : linkHashes[rank];
    }

    const scene: MatterScene = {
      bodies,
      coupling: runsGameCode || isIrregular(engine, roll, timestamp) ? "all" : "contact",
      slack: 0,
      timestep,
      runsGameCode,
      timestamp,
      order,
      hashes,
      reordered: order.update(ranks, timestamp),
      activity,
      bounds: boxOf,
      has: (body) => ranks.has(body),
      bodyRank,
      addedRank,
      // Matter puts the broadphase back in the world's order whenever something is added or removed.
      sweepRank: world.isModified ? bodyRank : ranker(engine.detector.bodies),

      places() {
        places ??= index.look(bodies, (body) => activity(body) === "active");
        return places;
      },

      near(box, visit) {
        const { still, active } = scene.places();
        still(box, visit);
        active(box, visit);
      },

      links(body, visit) {
        // Whether a pair outlives its contact depends on the sleep of both its bodies, wherever they are.
        for (const pair of body.isStatic ? NONE : pairsAround(body)) {
          const other = otherIn(pair, body);
          if (other && ranks.has(other)) visit(other);
        }
        if (!joints.has(body)) return;
        for (const { bodyA, bodyB } of constraintsFrom(body)) {
          if (bodyA && ranks.has(bodyA.parent)) visit(bodyA.parent);
          if (bodyB && ranks.has(bodyB.parent)) visit(bodyB.parent);
        }
      },

      pairsOf(held) {
        const [only] = held.keys();
        if (held.size === 1) return pairsAround(only).filter((pair) => otherIn(pair, only));
        return pairs.filter(
          ({ collision }) => held.has(collision.parentA) || held.has(collision.parentB),
        );
      },

      constraintsOf(held) {
        if (!joints.size) return NONE;
        const found = new Set<Constraint>();
        for (const body of held) constraintsFrom(body, found);
        return found.size ? constraints.filter((each) => found.has(each)) : NONE;
      },

      fingerprints: {
        settings: () => settingsFingerprint(host),
        of(body) {
          const links = mix(body.isStatic ? 0 : linkHash(body), order.revisionOf(body));
          return hashes.of(body, body, links);
        },
      },
    };
    return scene;
  };
}
