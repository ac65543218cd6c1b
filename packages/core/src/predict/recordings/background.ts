import type { Handle } from "../../handle/handle.js";
import { type Box, emptyBox, overlap } from "../../math/box.js";
import type { Deadline } from "../deadline.js";
import { MAX_KEPT_STEPS } from "../limits.js";
import type { Survey } from "../survey.js";
import { Extension } from "./extend.js";
import { isExposed, islandsOf, type RecordedIsland, regionAround, regionOf } from "./islands.js";
import { type LateJoin, lateJoin } from "./late-join.js";
import type { RecordedBody } from "./recorded-body.js";
import type { Recording } from "./recording.js";
import { RecordingCache } from "./recording-cache.js";
import type { Trail } from "./trail.js";

/** What a prediction has done that recorded bodies might notice, or that might have noticed them. */
export interface Footprint<B> {
  /** The bodies that it simulates. */
  readonly movers: ReadonlySet<B>;
  readonly trails: readonly Trail[];
  /** The fixed bodies that its rules have altered, and where they are. */
  readonly altered: ReadonlyMap<B, Box>;
  /** The side channels that it has read. */
  readonly channels: ReadonlySet<object>;
  /** Bodies that it passes through, if it has one mover. */
  readonly passesThrough?: (body: B) => boolean;
}

const backgrounds = new WeakMap<object, unknown>();

/**
 * The future of everything that a prediction does not simulate. Each active body is recorded once, in
 * a shadow that runs ahead of the live world. While the live body goes on matching its recording,
 * that only has to grow by a step for each live one. A prediction is checked against the recordings,
 * and simulates only the islands that it meets.
 */
export class Background<B> {
  /** True while a prediction is using it, so that one from inside a callback must not. */
  busy = false;
  private readonly cache = new RecordingCache<B>();
  private survey!: Survey<B>;
  private extension!: Extension<B>;
  /** The regions of exposed islands, for this survey, and the step up to which each holds. */
  private readonly regions = new Map<RecordedIsland<B>, { end: number; box?: Box }>();

  static of<B>(handle: Handle<B>): Background<B> {
    let background = backgrounds.get(handle) as Background<B> | undefined;
    if (!background) {
      const made = new Background<B>();
      handle.untilDisposed(() => made.cache.clear());
      backgrounds.set(handle, made);
      background = made;
    }
    return background;
  }

  /** Lends it, up to date with a survey. */
  use<T>(survey: Survey<B>, deadline: Deadline, work: () => T): T {
    this.busy = true;
    try {
      if (survey !== this.survey) {
        this.survey = survey;
        this.extension = new Extension(this.cache, survey);
        this.regions.clear();
        this.cache.sync(survey, deadline);
      }
      return work();
    } catch (error) {
      // A recording may have been left in mid-step.
      this.cache.clear();
      this.survey = undefined as never;
      throw error;
    } finally {
      this.busy = false;
    }
  }

  accountsFor(body: B): boolean {
    return this.cache.accountsFor(body);
  }

  /** Whether a body was at rest for good when it was last looked at. */
  wasResting(body: B): boolean {
    return !!this.cache.members.get(body)?.island.cycle;
  }

  readonly islandOf = (body: B): Iterable<B> | undefined => this.cache.members.get(body)?.island;

  /** False if it holds nothing but these bodies. */
  holdsMoreThan(movers: ReadonlySet<B>): boolean {
    const { members, unrecorded } = this.cache;
    if (members.size + unrecorded.size > movers.size) return true;
    return [...members.keys(), ...unrecorded].some((body) => !movers.has(body));
  }

  /** The bodies that it would take too much memory to record for this many steps. Usually none. */
  beyondLimit(steps: number, movers: ReadonlySet<B>): B[] {
    const { recordings, unrecorded } = this.cache;
    let weight = unrecorded.size;
    for (const recording of recordings) weight += recording.weight;
    if (weight * steps <= MAX_KEPT_STEPS) return [];
    const moving = [...unrecorded, ...[...recordings].flatMap((each) => [...each.members.keys()])];
    return moving.filter((body) => !movers.has(body));
  }

  /** Records all but `movers` up to a step, or as far as the deadline allows, and gives how far that is. */
  reach(to: number, movers: ReadonlySet<B>, deadline: Deadline): number {
    return this.extension.reach(to, movers, deadline);
  }

  /** The recorded bodies that a prediction has had to do with in these steps, and does not simulate. */
  metBy(footprint: Footprint<B>, from: number, to: number): B[] {
    const { movers, trails, altered, channels, passesThrough } = footprint;
    const { now } = this.survey;
    const hull = trails.reduce((box, trail) => trail.enclose(box, from, to), emptyBox());
    const met: B[] = [];
    const joinedAtRest = new Set<RecordedIsland<B>>();

    const meets = ({ body, trail, ties, writes, island }: RecordedBody<B>): boolean => {
      if (trail.meetsBox(hull, from, to) && trails.some((each) => each.meets(trail, from, to))) {
        // A rule's `near` finds even a body that is passed through.
        if (!passesThrough?.(body) || this.survey.rules.length) return true;
      }
      if (altered.size)
        for (const box of altered.values()) if (trail.meetsBox(box, from, to)) return true;
      if (ties.size)
        for (const each of ties) if (movers.has(each) || altered.has(each)) return true;
      if (!writes.size) return false;
      // An island at rest goes on writing whatever it wrote in its cycle.
      const since = island.cycle?.since ?? now;
      for (const each of channels) if ((writes.get(each) ?? since) > since) return true;
      return false;
    };
    const look = (island: RecordedIsland<B>, region?: Box) => {
      const { members } = island;
      const joined = movers.has(members[0].body);
      // A recording that has grown may have linked a simulated body to others.
      const wrong =
        members.some(
          (member) => movers.has(member.body) !== joined || (!joined && meets(member)),
        ) ||
        (!joined &&
          region &&
          overlap(region, hull) &&
          !members.every(({ body }) => passesThrough?.(body)) &&
          trails.some((each) => each.meetsBox(region, from, to)));
      if (wrong) for (const body of island) if (!movers.has(body)) met.push(body);
    };

    const { resting, members: recorded } = this.cache;
    for (const box of [hull, ...altered.values()]) resting.around(box, look);
    for (const mover of movers) {
      const member = recorded.get(mover);
      // A simulated body may have come to rest with others since the run began.
      if (member?.island.cycle && member.island.members.length > 1) joinedAtRest.add(member.island);
    }
    for (const island of joinedAtRest) look(island);
    for (const recording of this.cache.recordings) {
      const { hasTies, usesChannels, lastInexact, end } = recording;
      const byPlaceAlone = !altered.size && !channels.size && !hasTies;
      const mayStray = (usesChannels || lastInexact > now) && end > now;
      const apart =
        byPlaceAlone &&
        (mayStray
          ? !overlap(regionAround(recording.hull.enclose(emptyBox(), now + 1, end)), hull)
          : !recording.hull.meetsBox(hull, from, to));
      if (apart && !holdsAny(recording, movers)) continue;
      for (const island of islandsOf(recording.members.values()))
        look(island, this.regionOf(recording, island));
    }
    return met;
  }

  lateJoin(bodies: readonly B[], clear: number): LateJoin<B> | undefined {
    return lateJoin(this.cache, this.survey, bodies, clear);
  }

  /**
   * Whether recordings can themselves be the exact paths of bodies that are left alone. If not and
   * `insist` is true, all bodies go into one recording, in which they can.
   */
  vouches(bodies: readonly B[], insist: boolean): boolean {
    const { cache, survey } = this;
    const doubtful = (recording: Recording<B>) =>
      recording.usesChannels && (!recording.ownsChannels(survey) || cache.unrecorded.size > 0);
    const recordings = [...cache.recordings];
    if (recordings.some((each) => each.lastInexact > survey.now)) return false;
    if (recordings.some(doubtful)) {
      if (!insist) return false;
      const all = recordings.flatMap((each) => [...each.members.keys()]);
      this.extension.record([...all, ...cache.unrecorded, ...bodies], true);
    }
    const missing = bodies.filter((body) => !cache.members.has(body));
    if (missing.length) this.extension.record([...missing, ...cache.unrecorded], true);
    return true;
  }

  /** A recorded body, with its recording unless it is at rest. */
  find(body: B): { member: RecordedBody<B>; recording?: Recording<B> } | undefined {
    const member = this.cache.members.get(body);
    const recording = [...this.cache.recordings].find(({ members }) => members.has(body));
    return member && { member, recording };
  }

  /** Where an island may get to, if its recording may be off in the last bits. */
  private regionOf(recording: Recording<B>, island: RecordedIsland<B>): Box | undefined {
    const { now } = this.survey;
    const { end, lastInexact, usesChannels } = recording;
    if (end <= now || (!usesChannels && lastInexact <= now)) return undefined;
    let known = this.regions.get(island);
    if (known?.end !== end) {
      const exposed = lastInexact > now || isExposed(island, now);
      known = { end, box: exposed ? regionOf(island, now, end) : undefined };
      this.regions.set(island, known);
    }
    return known.box;
  }
}

function holdsAny<B>({ members }: Recording<B>, bodies: ReadonlySet<B>): boolean {
  for (const body of bodies) if (members.has(body)) return true;
  return false;
}
