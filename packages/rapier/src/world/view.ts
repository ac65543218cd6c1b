import { type Box, boxTree, type Fingerprints, grown, type WorldView } from "truearc/adapter";
import { type Body, FIXED } from "../engine/internals.js";
import { hasSoftBodies } from "../engine/step.js";
import type { Query } from "./body-index.js";
import type { BodyRef, Fixture } from "./body-ref.js";
import type { Live } from "./live.js";
import type { WorldRef } from "./world-ref.js";

/** A snapshot and its restoring cost this much for each rigid body and each collider, in the core's bodies copied. */
const SNAPSHOT_LOAD = 1 / 8;

export interface RapierView extends WorldView<Body> {
  /** The live world's snapshot, taken on first use. */
  snapshot(): Uint8Array;
  readonly movers: readonly BodyRef[];
  readonly fixturesIn: Query<Fixture>;
  /** Finds the bodies that are not of the fixed type, by their live places. */
  readonly moversIn: Query<BodyRef>;
  /** The same for just those that sleep. */
  readonly sleepersIn: Query<BodyRef>;
}

/**
 * 0.19 goes on solving the contacts of a body that was disabled while it touched something, on whichever
 * body has taken its place in the solver.
 */
export function hasLeftContact(worldRef: WorldRef, ref: BodyRef): boolean {
  return !worldRef.build.modern && !ref.enabled && worldRef.touching(ref).length > 0;
}

/** Whether a body's steps depend on bodies that it never comes near. */
export function couplesAll(live: Live): boolean {
  const { world, build, index } = live;
  // An impact anywhere splits the step for all. 0.19 also solves small islands together.
  if (world.maxCcdSubsteps > 1) return true;
  return (
    !build.modern &&
    index
      .update()
      .movers.some((each) => each.rigid?.additionalSolverIterations() || hasLeftContact(live, each))
  );
}

/** Whether the world has something that a copy cannot leave out. */
function isIndivisible({ world }: Live): boolean {
  return world.multibodyJoints.len() > 0 || hasSoftBodies(world);
}

function lazyTree(refs: readonly BodyRef[], wanted: (ref: BodyRef) => boolean): Query<BodyRef> {
  let tree: Query<BodyRef> | undefined;
  return (box, visit) => {
    tree ??= boxTree(refs.filter(wanted), (ref) => ref.measure());
    tree(box, visit);
  };
}

export function viewOf(
  live: Live,
  timestep: number,
  fingerprints?: Fingerprints<Body>,
): RapierView {
  const index = live.index.update();
  const { bodies, movers } = index;
  const { slack } = live;
  const fixturesIn = index.fixturesIn();
  let snapshot: Uint8Array | undefined;
  let disturbed: Set<BodyRef> | undefined;

  const moversIn = lazyTree(movers, (ref) => ref.enabled);
  const sleepersIn = lazyTree(movers, (ref) => ref.enabled && !ref.awake);

  /** An edit wakes the body, and whatever the broadphase pairs it with before or after. */
  function isDisturbed(sleeper: BodyRef): boolean {
    if (live.journal.mayHaveEditedAny) return true;
    if (!disturbed) {
      disturbed = new Set(live.journal.edited);
      const add = (other: BodyRef) => disturbed?.add(other);
      for (const ref of live.journal.edited) {
        if (ref.movable) continue;
        live.links(ref, add);
        if (!ref.removed && ref.enabled) sleepersIn(grown(ref.box, slack), add);
      }
    }
    return disturbed.has(sleeper);
  }

  return {
    timestep,
    bodies,
    movers,
    slack,
    openingLoad: SNAPSHOT_LOAD * (live.world.bodies.len() + live.world.colliders.len()),
    fingerprints,
    fixturesIn,
    moversIn,
    sleepersIn,
    coupling: couplesAll(live) || isIndivisible(live) ? "all" : "contact",

    snapshot() {
      snapshot ??= live.world.takeSnapshot();
      return snapshot;
    },

    activity(body) {
      const ref = live.refOf(body);
      if (!ref.movable) return "fixed";
      return ref.awake || isDisturbed(ref) ? "active" : "asleep";
    },

    bounds(body): Box {
      const ref = live.refOf(body);
      return grown(ref.type === FIXED && !ref.removed ? ref.box : ref.measure(), slack);
    },

    near(box, visit) {
      fixturesIn(box, ({ ref }) => visit(ref.body));
      moversIn(box, (ref) => visit(ref.body));
    },

    links: (body, visit) => live.links(live.refOf(body), (other) => visit(other.body)),
  };
}
