import {
  type Activity,
  type Box,
  byEnds,
  type Fingerprints,
  type Places,
  ranker,
  type SpatialIndex,
  type WorldView,
} from "truearc/adapter";
import { hasLeftovers } from "../engine/body-state.js";
import { allConstraints, type BodyList } from "../engine/composites.js";
import {
  type Body,
  boxOf,
  type Constraint,
  type Engine,
  otherIn,
  type Pair,
} from "../engine/internals.js";

const NONE: never[] = [];

const isLost = ({ isStatic, position, positionPrev, force }: Body) =>
  !isStatic && Number.isNaN(position.x + positionPrev.x + positionPrev.y + force.x + force.y);

/**
 * States in which pairs do not follow from where bodies are, so that no body can be left out: the broadphase
 * was cleared, holds a body twice or cannot sort one that is NaN, or time stands still, when 0.20 lets no pair expire.
 */
function isIrregular(
  { world, detector, pairs, timing }: Engine,
  bodyList: BodyList,
  timestamp: number,
): boolean {
  if (bodyList.ranks.size < bodyList.bodies.length || !timing.timeScale) return true;
  if (bodyList.bodies.some(isLost)) return true;
  if (!world.isModified && detector.bodies.length !== bodyList.bodies.length) return true;
  return pairs.list.some((pair) => pair.timeUpdated >= timestamp && !pair.activeContacts);
}

/** A world view, with the live order of things. */
export class MatterView implements WorldView<Body> {
  readonly bodies: readonly Body[];
  readonly coupling: "contact" | "all";
  readonly slack = 0;
  /** Only the full entries put these in. */
  fingerprints?: Fingerprints<Body>;
  /** The place in the world's order of a body that a launch adds: between its own bodies and its composites'. */
  readonly addedRank: number;
  /** A body's place in the broadphase's own list, which decides ties. */
  readonly broadphaseRank: (body: Body) => number;
  readonly ranks: ReadonlyMap<Body, number>;
  readonly pairs: readonly Pair[];
  readonly constraints: readonly Constraint[];
  private readonly touches: (body: Body) => readonly Pair[];
  readonly joints: (body: Body) => readonly Constraint[];
  private found?: Places<Body>;

  constructor(
    engine: Engine,
    bodyList: BodyList,
    private readonly index: SpatialIndex<Body>,
    readonly timestep: number,
    /** The engine's timestamp before the coming step. */
    readonly timestamp: number,
    /** Whether the game's code runs inside each update. */
    readonly runsGameCode: boolean,
  ) {
    const { world } = engine;
    bodyList.update();
    this.bodies = bodyList.bodies;
    this.ranks = bodyList.ranks;
    this.pairs = engine.pairs.list;
    this.constraints = allConstraints(world);
    this.touches = byEnds(this.pairs, ({ collision }) => [collision.parentA, collision.parentB]);
    this.joints = byEnds(this.constraints, ({ bodyA, bodyB }) => [bodyA?.parent, bodyB?.parent]);
    this.coupling = runsGameCode || isIrregular(engine, bodyList, timestamp) ? "all" : "contact";
    this.addedRank = world.bodies.length - 0.5;
    // Matter puts the broadphase back in the world's order whenever something is added or removed.
    this.broadphaseRank = world.isModified
      ? (body) => this.bodyRank(body)
      : ranker(engine.detector.bodies);
  }

  get places(): Places<Body> {
    this.found ??= this.index.look(this.bodies, (body) => this.activity(body) === "active");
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
    if (!body.isSleeping || this.joints(body).length) return "active";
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
    for (const pair of body.isStatic ? NONE : this.touches(body)) {
      const other = otherIn(pair, body);
      if (other && ranks.has(other)) visit(other);
    }
    if (!this.joints(body).length) return;
    for (const { bodyA, bodyB } of this.constraintsFrom(body)) {
      if (bodyA && ranks.has(bodyA.parent)) visit(bodyA.parent);
      if (bodyB && ranks.has(bodyB.parent)) visit(bodyB.parent);
    }
  }

  /** The pairs of these bodies, in the live order. */
  pairsOf(held: ReadonlyMap<Body, unknown>): readonly Pair[] {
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
    for (const constraint of this.joints(body)) {
      if (into.has(constraint)) continue;
      into.add(constraint);
      for (const end of [constraint.bodyA?.parent, constraint.bodyB?.parent])
        if (end && !end.isStatic && !this.ranks.has(end)) this.constraintsFrom(end, into);
    }
    return into;
  }
}
