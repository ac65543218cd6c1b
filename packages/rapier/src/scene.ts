import {
  type Box,
  boxTree,
  type Fingerprints,
  fingerprint,
  grown,
  type WorldView,
} from "truearc/adapter";
import type { Fixture, Query } from "./body-index.js";
import { type Body, FIXED } from "./engine.js";
import type { Entry } from "./entry.js";
import type { Live } from "./live.js";
import { crowdingOf, hasLeftContact } from "./side-channels.js";
import { hasSoftBodies } from "./snapshot.js";

export interface RapierScene extends WorldView<Body> {
  /** The live world's snapshot, taken on first use. */
  snapshot(): Uint8Array;
  readonly fingerprints: Fingerprints<Body>;
  readonly movers: readonly Entry[];
  readonly fixturesIn: Query<Fixture>;
  /** Finds the bodies that are not of the fixed type, by their live places. */
  readonly moversIn: Query<Entry>;
  /** The same for just those that sleep. */
  readonly sleepersIn: Query<Entry>;
}

/** Whether a body's steps depend on bodies that it never comes near. */
export function couplesAll(live: Live): boolean {
  const { world, engine, index } = live;
  // An impact anywhere splits the step for all. 0.19 also solves small islands together.
  if (world.maxCcdSubsteps > 1) return true;
  return (
    !engine.modern &&
    index
      .update()
      .movers.some((each) => each.rigid?.additionalSolverIterations() || hasLeftContact(live, each))
  );
}

/** Whether the world has something that a copy cannot leave out. */
export function isIndivisible({ world }: Live): boolean {
  return world.multibodyJoints.len() > 0 || hasSoftBodies(world);
}

function settingsOf(live: Live): number {
  const { world, journal, usesHooks, index } = live;
  const crowding = crowdingOf(live, index.movers.length);
  const parameters = world.integrationParameters;
  return fingerprint
    .add(world.gravity.x)
    .add(world.gravity.y)
    .add(parameters.lengthUnit)
    .add(parameters.normalizedAllowedLinearError)
    .add(parameters.normalizedPredictionDistance)
    .add(parameters.numSolverIterations)
    .add(parameters.numInternalPgsIterations)
    .add(parameters.maxCcdSubsteps)
    .add(journal.settings)
    .flag(crowding.contacts)
    .flag(crowding.joints)
    .flag(usesHooks && journal.hooked.size)
    .take();
}

function lazyTree(entries: readonly Entry[], wanted: (entry: Entry) => boolean): Query<Entry> {
  let tree: Query<Entry> | undefined;
  return (box, visit) => {
    tree ??= boxTree(entries.filter(wanted), (entry) => entry.measure());
    tree(box, visit);
  };
}

export function survey(live: Live, timestep: number): RapierScene {
  const index = live.index.update();
  const { bodies, movers } = index;
  const { slack } = live;
  const fixturesIn = index.fixturesIn();
  let snapshot: Uint8Array | undefined;
  let disturbed: Set<Entry> | undefined;

  const moversIn = lazyTree(movers, (entry) => entry.enabled);
  const sleepersIn = lazyTree(movers, (entry) => entry.enabled && !entry.awake);

  /** An edit wakes the body, and whatever the broadphase pairs it with before or after. */
  function isDisturbed(sleeper: Entry): boolean {
    if (!live.known) return true;
    if (!disturbed) {
      disturbed = new Set(live.journal.edited);
      const add = (other: Entry) => disturbed?.add(other);
      for (const entry of live.journal.edited) {
        if (entry.movable) continue;
        live.links(entry, add);
        if (!entry.removed && entry.enabled) sleepersIn(grown(entry.box, slack), add);
      }
    }
    return disturbed.has(sleeper);
  }

  return {
    timestep,
    bodies,
    movers,
    slack,
    fixturesIn,
    moversIn,
    sleepersIn,
    coupling: couplesAll(live) || isIndivisible(live) ? "all" : "contact",

    snapshot() {
      snapshot ??= live.world.takeSnapshot();
      return snapshot;
    },

    activity(body) {
      const entry = live.entryOf(body);
      if (!entry.movable) return "fixed";
      return entry.awake || isDisturbed(entry) ? "active" : "asleep";
    },

    bounds(body): Box {
      const entry = live.entryOf(body);
      return grown(entry.type === FIXED && !entry.removed ? entry.box : entry.measure(), slack);
    },

    near(box, visit) {
      fixturesIn(box, ({ entry }) => visit(entry.body));
      moversIn(box, (entry) => visit(entry.body));
    },

    links: (body, visit) => live.links(live.entryOf(body), (other) => visit(other.body)),

    fingerprints: {
      settings: () => settingsOf(live),
      of(body) {
        const entry = live.entryOf(body);
        if (entry.type !== FIXED) entry.read();
        return entry.fingerprint();
      },
    },
  };
}
