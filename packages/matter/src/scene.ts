import {
  type Activity,
  type Box,
  type Fingerprints,
  type Places,
  ranker,
  SpatialIndex,
  type WorldView,
} from "truearc/adapter";
import { allConstraints, type Roll } from "./composites.js";
import { hasLeftovers } from "./controls.js";
import { fingerprintOf, mix, settingsFingerprint, visitLinks } from "./fingerprints.js";
import type { Host } from "./host.js";
import { type Body, boxOf, type Constraint, type Engine, type Pair } from "./internals.js";
import { type Ends, LinkIndex } from "./link-index.js";
import { OrderWatch } from "./order-watch.js";

const NONE: never[] = [];

const otherIn = ({ collision: { parentA, parentB } }: Pair, body: Body) =>
  parentA === body ? parentB : parentB === body && parentA;

const PAIR_ENDS: Ends<Pair> = [
  ({ collision }) => collision.parentA,
  ({ collision }) => collision.parentB,
];
const CONSTRAINT_ENDS: Ends<Constraint> = [
  ({ bodyA }) => bodyA?.parent,
  ({ bodyB }) => bodyB?.parent,
];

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

/** What lasts from one survey of a world to the next. */
interface Kept {
  readonly index: SpatialIndex<Body>;
  readonly order: OrderWatch;
  /** By rank, a hash of each body's pairs and constraints. */
  linkHashes: Int32Array;
}

/** A scene, with the live order of things. */
export class MatterScene implements WorldView<Body> {
  readonly bodies: readonly Body[];
  readonly coupling: "contact" | "all";
  readonly slack = 0;
  readonly fingerprints: Fingerprints<Body>;
  /** Whether the game's code runs inside each update. */
  readonly runsGameCode: boolean;
  readonly order: OrderWatch;
  /** Whether the broadphase's order has been reset since the last survey. */
  readonly reordered: boolean;
  /** The place in the world's order of a body that a launch adds: between its own bodies and its composites'. */
  readonly addedRank: number;
  /** A body's place in the broadphase's own list, which decides ties. */
  readonly sweepRank: (body: Body) => number;
  private readonly ranks: ReadonlyMap<Body, number>;
  private readonly pairs: readonly Pair[];
  private readonly constraints: readonly Constraint[];
  private readonly touches: LinkIndex<Pair>;
  private readonly joints: LinkIndex<Constraint>;
  private found?: Places<Body>;

  private hashed = false;

  constructor(
    host: Host,
    roll: Roll,
    private readonly kept: Kept,
    readonly timestep: number,
    /** The engine's timestamp before the coming step. */
    readonly timestamp: number,
  ) {
    const { engine } = host;
    const { world } = engine;
    this.bodies = roll.bodies;
    this.ranks = roll.ranks;
    this.pairs = engine.pairs.list;
    this.constraints = allConstraints(world);
    this.touches = new LinkIndex(this.pairs, PAIR_ENDS);
    this.joints = new LinkIndex(this.constraints, CONSTRAINT_ENDS);
    this.runsGameCode = host.runsGameCode();
    this.coupling = this.runsGameCode || isIrregular(engine, roll, timestamp) ? "all" : "contact";
    this.order = kept.order;
    this.reordered = kept.order.update(roll.ranks, timestamp);
    this.addedRank = world.bodies.length - 0.5;
    // Matter puts the broadphase back in the world's order whenever something is added or removed.
    this.sweepRank = world.isModified
      ? (body) => this.bodyRank(body)
      : ranker(engine.detector.bodies);
    this.fingerprints = {
      settings: () => settingsFingerprint(host),
      of: (body) => {
        const links = mix(body.isStatic ? 0 : this.linkHash(body), kept.order.revisionOf(body));
        return fingerprintOf(body, links, engine.enableSleeping);
      },
    };
  }

  get places(): Places<Body> {
    this.found ??= this.kept.index.look(this.bodies, (body) => this.activity(body) === "active");
    return this.found;
  }

  get still(): Places<Body>["still"] {
    return this.places.still;
  }

  has(body: Body): boolean {
    return this.ranks.has(body);
  }

  /** A body's place in the world's order. */
  bodyRank(body: Body): number {
    return this.ranks.get(body) ?? this.addedRank;
  }

  activity(body: Body): Activity {
    if (body.wrapBounds) return "active";
    if (body.isStatic) return body.positionImpulse.x || body.positionImpulse.y ? "active" : "fixed";
    if (!body.isSleeping || this.joints.of(body).length) return "active";
    return body.force.x || body.force.y || hasLeftovers(body) ? "active" : "asleep";
  }

  bounds(body: Body): Box {
    return boxOf(body);
  }

  near(box: Box, visit: (body: Body) => void): void {
    this.still.near(box, visit);
    this.places.active(box, visit);
  }

  links(body: Body, visit: (body: Body) => void): void {
    const { ranks } = this;
    // Whether a pair outlives its contact depends on the sleep of both its bodies, wherever they are.
    for (const pair of body.isStatic ? NONE : this.touches.of(body)) {
      const other = otherIn(pair, body);
      if (other && ranks.has(other)) visit(other);
    }
    if (!this.joints.of(body).length) return;
    for (const { bodyA, bodyB } of this.constraintsFrom(body)) {
      if (bodyA && ranks.has(bodyA.parent)) visit(bodyA.parent);
      if (bodyB && ranks.has(bodyB.parent)) visit(bodyB.parent);
    }
  }

  /** The pairs of these bodies, in the live order. */
  pairsOf(held: ReadonlyMap<Body, unknown>): readonly Pair[] {
    const [only] = held.keys();
    if (held.size === 1) return this.touches.of(only);
    return this.pairs.filter(
      ({ collision }) => held.has(collision.parentA) || held.has(collision.parentB),
    );
  }

  /** The same for constraints, with those that reach them through bodies which have left the world. */
  constraintsOf(held: Iterable<Body>): Constraint[] {
    if (!this.constraints.length) return NONE;
    const found = new Set<Constraint>();
    for (const body of held) this.constraintsFrom(body, found);
    return found.size ? this.constraints.filter((each) => found.has(each)) : NONE;
  }

  /** Matter goes on solving the constraints of a body that was removed, so such a body ties others together. */
  private constraintsFrom(body: Body, into = new Set<Constraint>()): Set<Constraint> {
    for (const constraint of this.joints.of(body)) {
      if (into.has(constraint)) continue;
      into.add(constraint);
      for (const end of [constraint.bodyA?.parent, constraint.bodyB?.parent])
        if (end && !end.isStatic && !this.ranks.has(end)) this.constraintsFrom(end, into);
    }
    return into;
  }

  private linkHash(body: Body): number {
    if (!this.hashed) this.hashLinks();
    const rank = this.ranks.get(body);
    return rank === undefined ? 0 : this.kept.linkHashes[rank];
  }

  private hashLinks(): void {
    const { kept, bodies, ranks } = this;
    this.hashed = true;
    if (kept.linkHashes.length < bodies.length) kept.linkHashes = new Int32Array(2 * bodies.length);
    const hashes = kept.linkHashes.fill(0);
    visitLinks(this.pairs, this.constraints, (end, hash) => {
      const rank = ranks.get(end);
      if (rank !== undefined) hashes[rank] = mix(hashes[rank], hash);
    });
  }
}

/** Gives the function that surveys a host's world. */
export function surveyor(
  host: Host,
  roll: Roll,
  clock: () => number,
): (timestep: number) => MatterScene {
  const index = new SpatialIndex<Body>(boxOf);
  const kept = { index, order: new OrderWatch(host.engine), linkHashes: new Int32Array(0) };
  return (timestep) => {
    roll.update();
    return new MatterScene(host, roll, kept, timestep, clock());
  };
}
