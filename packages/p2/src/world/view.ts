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
import {
  BODY_SLEEPING,
  type Body,
  type Constraint,
  DYNAMIC,
  type Link,
  NO_SLEEPING,
  SLEEPING,
  STATIC,
  type World,
} from "../engine/internals.js";
import type { Overrides } from "../engine/overrides.js";
import { endsOf, isEs, sleepsByIsland } from "../engine/version.js";
import { boxLags, boxOf } from "./boxes.js";

const NONE: never[] = [];

/** A world view, with the live order of things. */
export class P2View implements WorldView<Body> {
  readonly bodies: readonly Body[];
  readonly coupling: "contact" | "all";
  readonly slack = 0;
  fingerprints?: Fingerprints<Body>;
  /** Whether the game's code runs in a step. */
  readonly overridden: boolean;
  /** Whether some constraint has no dynamic end. p2-es solves those with the body of index 0. */
  readonly hasIdleConstraint: boolean;
  readonly bodyRank: (body: Body) => number;
  /** A body's place in the broadphase's own list, which decides ties. */
  readonly sweepRank: (body: Body) => number;
  readonly constraintsOf: (body: Body) => readonly Constraint[];
  readonly springsOf: (body: Body) => readonly Link[];
  private found?: Places<Body>;
  private islands?: Map<unknown, Body[]>;

  constructor(
    readonly world: World,
    readonly timestep: number,
    readonly overrides: Overrides,
    private readonly index: SpatialIndex<Body>,
    readonly removalsOf: (body: Body) => number,
  ) {
    const { bodies, constraints, broadphase } = world;
    this.bodies = bodies;
    this.bodyRank = ranker(bodies);
    this.sweepRank = ranker(broadphase.axisList ?? bodies);
    this.constraintsOf = byEnds(constraints, endsOf);
    this.springsOf = byEnds(world.springs, endsOf);
    this.overridden = overrides.anywhere();
    this.hasIdleConstraint = constraints.some((each) =>
      endsOf(each).every(({ type }) => type !== DYNAMIC),
    );
    this.coupling =
      this.overridden || overrides.ignoresBoxes() || this.isOneSystem() ? "all" : "contact";
  }

  bounds(body: Body): Box {
    return boxOf(body);
  }

  near(box: Box, visit: (body: Body) => void): void {
    this.still.near(box, visit);
    this.places.active(box, visit);
  }

  get still(): Places<Body>["still"] {
    return this.places.still;
  }

  get places(): Places<Body> {
    this.found ??= this.index.look(this.bodies, (body) => this.activity(body) === "active");
    return this.found;
  }

  activity(body: Body): Activity {
    const { type, velocity, force } = body;
    const { sleepMode } = this.world;
    if (velocity[0] || velocity[1] || body.angularVelocity) return "active";
    // A static body that has kept its mass takes up speed from whatever hits it.
    if (type === STATIC)
      return body.invMass || body.invInertia || boxLags(body) ? "active" : "fixed";
    const pushed = force[0] || force[1] || body.angularForce || this.springsOf(body).length;
    if (type !== DYNAMIC) {
      const still = sleepMode === NO_SLEEPING && !(body.invMass && pushed);
      return still && !boxLags(body) ? "fixed" : "active";
    }
    if (body.sleepState !== SLEEPING || pushed || this.constraintsOf(body).length) return "active";
    // p2 puts a sleeper to sleep anew in every step, if it has been idle for long enough.
    const stays =
      sleepMode === BODY_SLEEPING && body.idleTime > body.sleepTimeLimit && body.sleepSpeedLimit;
    return stays && !boxLags(body) ? "asleep" : "active";
  }

  links(body: Body, visit: (body: Body) => void): void {
    for (const link of this.constraintsOf(body)) for (const end of endsOf(link)) visit(end);
    for (const link of this.springsOf(body)) for (const end of endsOf(link)) visit(end);
    for (const mate of this.islandOf(body)) if (mate.world === this.world) visit(mate);
  }

  /**
   * The bodies that this one will fall asleep with. p2 works out islands only in steps with a contact
   * somewhere, so they may have parted long ago.
   */
  islandOf(body: Body): readonly Body[] {
    if (!sleepsByIsland(this.world)) return NONE;
    this.islands ??= islandsOf(this.world);
    return this.islands.get(body.islandId ?? body) ?? NONE;
  }

  /** Whether a setting makes every body's steps depend on all the others. */
  private isOneSystem(): boolean {
    const { world } = this;
    // Without islands, the solver stops when all the world's equations together are near enough.
    if (!world.islandSplit) return true;
    // p2-es then sorts its bodies by island, and a naive broadphase goes by that order.
    if (sleepsByIsland(world))
      return this.hasIdleConstraint || (isEs(world) && !world.broadphase.axisList);
    return this.hasIdleConstraint && isEs(world) && world.bodies[0].type !== STATIC;
  }
}

/** A world's last islands: by their id in p2-es, and by each of their bodies in p2 0.7. */
export function islandsOf({ bodies, islandManager }: World): Map<unknown, Body[]> {
  const islands = new Map<unknown, Body[]>();
  for (const island of islandManager?.islands ?? NONE) {
    for (const body of island.bodies) islands.set(body, island.bodies);
  }
  for (const body of islandManager ? NONE : bodies) {
    if (body.islandId !== -1 && !islands.get(body.islandId)?.push(body))
      islands.set(body.islandId, [body]);
  }
  return islands;
}
