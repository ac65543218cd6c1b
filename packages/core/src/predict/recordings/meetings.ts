import type { Stepper } from "../../flight/stepper.js";
import { type Box, emptyBox, extend, overlap } from "../../math/box.js";
import type { GameView } from "../game-view.js";
import { channelsOf, islandsOf, type RecordedIsland } from "./islands.js";
import type { RecordedBody } from "./recorded-body.js";
import type { Recording } from "./recording.js";
import type { RecordingCache } from "./recording-cache.js";
import { enclosureOf, livelinessOf, rangeOf, regionAround, regionOf } from "./regions.js";
import type { SweptBounds } from "./swept-bounds.js";

/** What a prediction has done that recorded bodies might notice, or that might have noticed them. */
export interface Traces<B> {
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
  /** The speed at which one of its bodies may be thrown out of that. */
  liveliness?: number;
}

/** Some steps of a prediction, with a box around them and the bodies that it is found to have met in them. */
interface Stretch<B> {
  traces: Traces<B>;
  from: number;
  to: number;
  hull: Box;
  met: B[];
}

/** Holds the predictions of one call against the recordings. */
export class Meetings<B> {
  private readonly exposures = new Map<RecordedIsland<B>, Exposure>();
  /** Any active body's, for the gravity and the scheme. */
  private anyStepper?: Stepper;

  constructor(
    private readonly cache: RecordingCache<B>,
    private readonly game: GameView<B>,
  ) {}

  /** The recorded bodies that a prediction has had to do with in these steps, and does not simulate. */
  of(traces: Traces<B>, from: number, to: number): B[] {
    const { movers, sweptBounds, altered, channels } = traces;
    const { resting, recordings, members: recorded } = this.cache;
    const { now } = this.game;
    const hull = emptyBox();
    for (const swept of sweptBounds) swept.enclose(hull, from, to);
    const stretch: Stretch<B> = { traces, from, to, hull, met: [] };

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
      const byPlaceAlone =
        !altered.size && !recording.hasRuleReads && !writesAny(recording, channels, now);
      if (byPlaceAlone && !this.mayReach(recording, stretch) && !holdsAny(recording, movers))
        continue;
      for (const island of islandsOf(recording.members.values()))
        this.look(stretch, island, this.regionOf(recording, island, stretch));
    }
    return stretch.met;
  }

  private mayReach(recording: Recording<B>, { hull, from, to }: Stretch<B>): boolean {
    const { now } = this.game;
    const { channels, lastDoubt, end, topSpeed } = recording;
    if (end <= now || (!channels.anyRead && lastDoubt <= now))
      return recording.hull.meetsBox(hull, from, to);
    const region = regionAround(recording.hull.enclose(emptyBox(), now + 1, end));
    return overlap(rangeOf(region, topSpeed, to - now, this.stepperOf(recording)), hull);
  }

  private stepperOf({ members }: Recording<B>): Stepper {
    const { binding, view } = this.game;
    const isDynamic = (body: B) => binding.adapter.live?.controls.isDynamic(body) ?? true;
    const bodies = this.anyStepper ? [] : [...members.keys()];
    this.anyStepper ??= binding.stepper(
      bodies.find(isDynamic) ?? bodies[0],
      undefined,
      view.timestep,
    );
    return this.anyStepper;
  }

  private look(stretch: Stretch<B>, island: RecordedIsland<B>, region?: Box): void {
    const { movers } = stretch.traces;
    const { members } = island;
    const joined = movers.has(members[0].body);
    let wrong = !joined && !!region && enters(stretch, island, region);
    // A recording that has grown may have linked a simulated body to others.
    for (const member of members)
      wrong ||= movers.has(member.body) !== joined || (!joined && this.meets(stretch, member));
    if (wrong) for (const body of island) if (!movers.has(body)) stretch.met.push(body);
  }

  private meets({ traces, from, to, hull }: Stretch<B>, member: RecordedBody<B>): boolean {
    const { movers, sweptBounds, altered, channels, passesThrough } = traces;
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

  /** Where an island may get to by the end of a stretch, if its recording is not quite right. */
  private regionOf(
    recording: Recording<B>,
    island: RecordedIsland<B>,
    stretch: Stretch<B>,
  ): Box | undefined {
    const { game, cache } = this;
    const { now } = game;
    const { end, lastInexact, lastDoubt, channels } = recording;
    if (end <= now || (!channels.anyRead && lastDoubt <= now)) return undefined;
    let known = this.exposures.get(island);
    if (known?.end !== end) {
      known = { end, channels: channelsOf(island, now) };
      this.exposures.set(island, known);
    }
    // A shot in free flight reports no writes, and could make any but those to a body.
    const inUse = (channel: object) =>
      game.binding.adapter.toBody(channel) !== channel ||
      stretch.traces.written.has(channel) ||
      [...cache.recordings].some((each) => each.channels.writesAfter(channel, now)) ||
      cache.resting.writes(channel);
    const isOff = lastInexact > now || known.channels.some(inUse);
    if (!isOff && !island.members.some(({ doubt }) => doubt && doubt.step > now)) return undefined;
    known.region ??= regionOf(island, now, end);
    if (!isOff) return known.region;

    known.liveliness ??= livelinessOf(game, island);
    if (!known.liveliness) return known.region;
    const range = rangeOf(
      known.region,
      known.liveliness,
      stretch.to - now,
      this.stepperOf(recording),
    );
    if (!overlap(range, stretch.hull)) return known.region;
    if (!cache.enclosures.has(island))
      cache.enclosures.set(island, enclosureOf(game, island, known.region));
    const enclosure = cache.enclosures.get(island);
    if (enclosure) extend(known.region, ...enclosure);
    return enclosure ? known.region : range;
  }
}

function enters<B>(
  { traces, from, to, hull }: Stretch<B>,
  island: RecordedIsland<B>,
  region: Box,
): boolean {
  return (
    overlap(region, hull) &&
    !island.members.every(({ body }) => traces.passesThrough?.(body)) &&
    traces.sweptBounds.some((each) => each.meetsBox(region, from, to))
  );
}

function holdsAny<B>({ members }: Recording<B>, bodies: ReadonlySet<B>): boolean {
  for (const body of bodies) if (members.has(body)) return true;
  return false;
}

function writesAny<B>(
  recording: Recording<B>,
  channels: ReadonlySet<object>,
  now: number,
): boolean {
  for (const channel of channels) if (recording.channels.writesAfter(channel, now)) return true;
  return false;
}
