import { type Box, emptyBox, overlap } from "../../math/box.js";
import type { GameView } from "../game-view.js";
import { channelsOf, islandsOf, type RecordedIsland, regionAround, regionOf } from "./islands.js";
import type { RecordedBody } from "./recorded-body.js";
import type { Recording } from "./recording.js";
import type { RecordingCache } from "./recording-cache.js";
import type { SweptBounds } from "./swept-bounds.js";

/** What a prediction has done that recorded bodies might notice, or that might have noticed them. */
export interface Footprint<B> {
  /** The bodies that it simulates. */
  readonly movers: ReadonlySet<B>;
  readonly sweptBounds: readonly SweptBounds[];
  /** The fixed bodies that its rules have altered, and where they are. */
  readonly altered: ReadonlyMap<B, Box>;
  /** The side channels that it has read. */
  readonly channels: ReadonlySet<object>;
  /** Those that it has written. */
  readonly written: ReadonlySet<object>;
  /** Bodies that it passes through, if it has one mover. */
  readonly passesThrough?: (body: B) => boolean;
}

/** What is known of an island whose recording may be off in the last bits. */
interface Exposure {
  /** The end of its recording when this was worked out. */
  end: number;
  channels: object[];
  region?: Box;
}

/** Some steps of a prediction, with a box around them and the bodies that it is found to have met in them. */
interface Stretch<B> {
  footprint: Footprint<B>;
  from: number;
  to: number;
  hull: Box;
  met: B[];
}

/** Holds the predictions of one call against the recordings. */
export class Meetings<B> {
  private readonly exposures = new Map<RecordedIsland<B>, Exposure>();

  constructor(
    private readonly cache: RecordingCache<B>,
    private readonly game: GameView<B>,
  ) {}

  /** The recorded bodies that a prediction has had to do with in these steps, and does not simulate. */
  of(footprint: Footprint<B>, from: number, to: number): B[] {
    const { movers, sweptBounds, altered, channels } = footprint;
    const { resting, recordings, members: recorded } = this.cache;
    const { now } = this.game;
    const hull = emptyBox();
    for (const swept of sweptBounds) swept.enclose(hull, from, to);
    const stretch: Stretch<B> = { footprint, from, to, hull, met: [] };

    if (resting.size) {
      const look = (island: RecordedIsland<B>) => this.look(stretch, island);
      resting.around(hull, look);
      for (const box of altered.values()) resting.around(box, look);
      // A simulated body may have come to rest with others since the run began.
      const joined = new Set<RecordedIsland<B>>();
      for (const mover of movers) {
        const island = recorded.get(mover)?.island;
        if (island?.cycle && island.members.length > 1) joined.add(island);
      }
      joined.forEach(look);
    }
    for (const recording of recordings) {
      const { hasRuleReads, usesChannels, lastInexact, end } = recording;
      const byPlaceAlone = !altered.size && !hasRuleReads && !writesAny(recording, channels, now);
      const mayStray = (usesChannels || lastInexact > now) && end > now;
      const apart =
        byPlaceAlone &&
        (mayStray
          ? !overlap(regionAround(recording.hull.enclose(emptyBox(), now + 1, end)), hull)
          : !recording.hull.meetsBox(hull, from, to));
      if (apart && !holdsAny(recording, movers)) continue;
      for (const island of islandsOf(recording.members.values()))
        this.look(stretch, island, this.regionOf(recording, island, footprint));
    }
    return stretch.met;
  }

  private look(stretch: Stretch<B>, island: RecordedIsland<B>, region?: Box): void {
    const { movers } = stretch.footprint;
    const { members } = island;
    const joined = movers.has(members[0].body);
    let wrong = !joined && !!region && enters(stretch, island, region);
    // A recording that has grown may have linked a simulated body to others.
    for (const member of members)
      wrong ||= movers.has(member.body) !== joined || (!joined && this.meets(stretch, member));
    if (wrong) for (const body of island) if (!movers.has(body)) stretch.met.push(body);
  }

  private meets({ footprint, from, to, hull }: Stretch<B>, member: RecordedBody<B>): boolean {
    const { movers, sweptBounds, altered, channels, passesThrough } = footprint;
    const { body, swept, ruleReads, writes, island } = member;
    // A rule's `near` finds even a body that is passed through.
    if (swept.meetsBox(hull, from, to) && (this.game.rules.length || !passesThrough?.(body)))
      for (const each of sweptBounds) if (each.meets(swept, from, to)) return true;
    if (altered.size)
      for (const box of altered.values()) if (swept.meetsBox(box, from, to)) return true;
    if (ruleReads.size)
      for (const each of ruleReads) if (movers.has(each) || altered.has(each)) return true;
    if (!writes.size) return false;
    // An island at rest goes on writing whatever it wrote in its cycle.
    const since = island.cycle?.since ?? this.game.now;
    for (const each of channels) if ((writes.get(each) ?? since) > since) return true;
    return false;
  }

  /** Where an island may get to, if its recording may be off in the last bits. */
  private regionOf(
    recording: Recording<B>,
    island: RecordedIsland<B>,
    footprint: Footprint<B>,
  ): Box | undefined {
    const { now } = this.game;
    const { end, lastInexact, usesChannels } = recording;
    if (end <= now || (!usesChannels && lastInexact <= now)) return undefined;
    let known = this.exposures.get(island);
    if (known?.end !== end) {
      known = { end, channels: channelsOf(island, now) };
      this.exposures.set(island, known);
    }
    // A shot in free flight reports no writes, and could make any but those to a body.
    const inUse = (channel: object) =>
      this.game.binding.adapter.toBody(channel) !== channel ||
      footprint.written.has(channel) ||
      [...this.cache.recordings].some(({ written }) => (written.get(channel) ?? now) > now) ||
      this.cache.resting.writes(channel);
    if (lastInexact <= now && !known.channels.some(inUse)) return undefined;
    known.region ??= regionOf(island, now, end);
    return known.region;
  }
}

function enters<B>(
  { footprint, from, to, hull }: Stretch<B>,
  island: RecordedIsland<B>,
  region: Box,
): boolean {
  return (
    overlap(region, hull) &&
    !island.members.every(({ body }) => footprint.passesThrough?.(body)) &&
    footprint.sweptBounds.some((each) => each.meetsBox(region, from, to))
  );
}

function holdsAny<B>({ members }: Recording<B>, bodies: ReadonlySet<B>): boolean {
  for (const body of bodies) if (members.has(body)) return true;
  return false;
}

function writesAny<B>(
  { written }: Recording<B>,
  channels: ReadonlySet<object>,
  now: number,
): boolean {
  for (const channel of channels) if ((written.get(channel) ?? now) > now) return true;
  return false;
}
