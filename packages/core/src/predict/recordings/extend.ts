import { emptyBox, grown } from "../../math/box.js";
import type { GameView } from "../game-view.js";
import { settingsOf } from "./agreement.js";
import { enrol } from "./enrol.js";
import { islandsOf, type RecordedIsland } from "./islands.js";
import type { RecordedBody } from "./recorded-body.js";
import { Recording } from "./recording.js";
import { FEW_SLEEPERS, type RecordingCache } from "./recording-cache.js";
import { BLOCK } from "./swept-bounds.js";

/** A new recording is searched for islands at rest during this many steps. After that, once in each call. */
const SETTLING_STEPS = 5 * BLOCK;

/** A new recording takes this many steps whatever the deadline. With fewer, the next frame would overtake it, and it would be opened again. */
const LASTING_STEPS = 2;

/** After this many merges in one call, all recorded bodies go into one recording. */
const MOST_WIDENINGS = 12;

/** Makes recordings, and runs them on until they hold the future of every active body up to some step. */
export class Extension<B> {
  private restarts = 0;
  /** True once there has been no time to start a recording. */
  private stalled = false;

  constructor(
    private readonly cache: RecordingCache<B>,
    private readonly game: GameView<B>,
  ) {}

  /**
   * Gives the last step up to `to` that is recorded when the deadline has passed or the work is done.
   * The `joined` bodies are being simulated by the caller, so theirs is not needed.
   */
  reach(to: number, joined: ReadonlySet<B>): number {
    const { cache, game } = this;
    for (;;) {
      cache.discard(game, cache.trembling.outlastedBy(to - game.now));
      if (this.stalled || (cache.unrecorded.size && !this.start(joined))) return game.now;

      const needed = [...cache.recordings].filter((each) => hasOthers(each, joined));
      // The shortest goes first, or a deadline would leave it for the live world to overtake.
      if (cache.deadline.limited) needed.sort((a, b) => a.end - b.end);
      if (!needed.every((each) => this.extend(each, to))) continue;
      const reached = needed.reduce(
        (least, { end, replayed }) => Math.min(least, end, replayed),
        to,
      );
      if (!needed.every((each) => this.check(each, reached, joined))) continue;
      for (const each of needed) this.restEarly(each);
      cache.horizon = Math.max(cache.horizon, reached - game.now);
      return reached;
    }
  }

  /** Starts one recording of these bodies and of all that they depend on, in place of any that they have. They are known to have to do with each other `until` some step. */
  record(seeds: Iterable<B>, persistent: boolean, until = -1): void {
    const { cache, game } = this;
    const bodies = new Set<B>();
    const islandOf = (body: B) => cache.members.get(body)?.island;
    for (let more = this.withSleepers([...seeds], persistent); more.length; ) {
      game.connect(bodies, more, islandOf);
      const fixed = [...bodies].filter((body) => game.isFixed(body));
      const watches = (member: RecordedBody<B>) => fixed.some((body) => member.ruleReads.has(body));
      more = fixed.length
        ? [...cache.members.values()].filter(watches).map(({ body }) => body)
        : [];
      more = more.filter((body) => !bodies.has(body));
    }
    if (!bodies.size) return;
    if (!cache.members.size) cache.settings = settingsOf(game);
    if (!cache.stillBodies.known) cache.stillBodies.update(game, cache.accountsFor);
    cache.discard(
      game,
      [...bodies].flatMap((body) => islandOf(body) ?? []),
    );
    for (const body of bodies) {
      if (game.binding.membership(body) !== "foreign") continue;
      bodies.delete(body);
      cache.unrecorded.delete(body);
    }
    if (!cache.deadline.fitsOpening(bodies.size, game.view)) {
      if (persistent) cache.postponed = [...bodies];
      this.stalled = true;
      return;
    }
    // A persistent one may come to rest at once, and otherwise grows its buffers only in its first call.
    const steps = persistent ? 0 : cache.lastHorizon;
    const members = enrol(game, bodies, steps);
    for (const body of bodies) {
      cache.unrecorded.delete(body);
      cache.stillBodies.forget(body);
    }
    const recording = new Recording(game, members, persistent, cache, steps);
    recording.keepsAllUntil = until;
    for (const other of cache.recordings) other.channels.holdsAllMovers = false;
    recording.channels.holdsAllMovers = !cache.recordings.size && !cache.unrecorded.size;
    cache.recordings.add(recording);
    for (const [body, member] of recording.members) cache.members.set(body, member);
  }

  /** A body in flight that meets one of a few sleepers is likely to meet more. */
  private withSleepers(seeds: B[], persistent: boolean): B[] {
    const { cache, game } = this;
    const wanted = cache.keepsSleepers(game) || (cache.playsBack && seeds.some(game.sleeps));
    if (!wanted || !persistent || !seeds.length || cache.deadline.limited) return seeds;
    const sleepers = game.view.bodies.filter(game.sleeps);
    if (sleepers.length > FEW_SLEEPERS) return seeds;
    return seeds.concat(sleepers.filter((body) => !cache.members.has(body)));
  }

  /** Stops a new recording from simulating what has come to rest. */
  private restEarly(recording: Recording<B>): void {
    const { cache, game } = this;
    // A body in flight is likely to come to them.
    if (cache.playsBack && recording.members.size <= FEW_SLEEPERS) return;
    if (recording.born === game.id && recording.end <= game.now + SETTLING_STEPS)
      cache.retire(recording, game);
  }

  /** Starts the recordings that are missing. False if there is no time for that. */
  private start(joined: ReadonlySet<B>): boolean {
    const { unrecorded, postponed, steered, deadline } = this.cache;
    const waiting = [...unrecorded].filter((body) => !joined.has(body));
    if (!waiting.length) return true;
    if (deadline.passed() || !deadline.fitsOpening(waiting.length)) return false;
    this.record(
      [...waiting.filter((body) => !steered.has(body as object)), ...postponed.splice(0)],
      true,
    );
    if (!this.stalled)
      this.record(
        waiting.filter((body) => unrecorded.has(body)),
        false,
      );
    return !this.stalled;
  }

  /** False if something had to be recorded anew. */
  private extend(recording: Recording<B>, to: number): boolean {
    const { cache } = this;
    recording.need(to);
    // Its rules' data is not known at its end, so it cannot go on from there.
    if (recording.replayed < Infinity) return true;
    const least = recording.isNew ? this.game.now + LASTING_STEPS : -Infinity;
    while (recording.end < to && (recording.end < least || !cache.deadline.passed())) {
      if (!recording.open) {
        this.record(recording.members.keys(), true);
        return false;
      }
      recording.step();
      cache.work += recording.members.size;
      if (recording.missing.size) {
        this.supply(recording);
        return false;
      }
    }
    return true;
  }

  /** Records again the islands that have reached bodies which their recording does not hold, with those. */
  private supply(recording: Recording<B>): void {
    const { cache, game } = this;
    const { view } = game;
    const { missing, members, end } = recording;
    const bodies = game.widen(missing.keys(), this.restarts++, (body) => !cache.accountsFor(body));
    // Islands that share side channels stay right only together, and a new recording has little to lose.
    const whole = recording.channels.anyRead && recording.born === game.id;
    for (const [body, mover] of missing) {
      const place = grown(view.bounds(body), view.slack);
      const near = [...members.values()].filter(({ swept }) => swept.meetsBox(place, end, end));
      const culprits = mover ? [mover] : near.map((member) => member.body);
      for (const each of whole || !culprits.length ? members.keys() : culprits) bodies.add(each);
    }
    missing.clear();
    this.record(bodies, recording.persistent, end);
  }

  /** Looks for bodies of other recordings that a recording's bodies meet. False if there were any. */
  private check(recording: Recording<B>, to: number, joined: ReadonlySet<B>): boolean {
    const { cache, game } = this;
    const alone = cache.members.size === recording.members.size;
    while (!alone && recording.checked < to) {
      const from = recording.checked + 1;
      const last = Math.min(to, from | (BLOCK - 1));
      const met = this.meetings(recording, from, last);
      // An island that the caller simulates for itself need not be recorded again for this call.
      const spare = met.filter(({ members }) => members.every(({ body }) => joined.has(body)));
      if (spare.length) cache.discard(game, spare);
      else if (met.length) this.merge(met, last);
      if (met.length) return false;
      recording.checked = last;
    }
    recording.checked = Math.max(recording.checked, to);
    return true;
  }

  private merge(islands: RecordedIsland<B>[], step: number): void {
    const { cache, game } = this;
    const met = islands.flatMap((island) => [...island]);
    const persistent = !met.some((body) => cache.steered.has(body as object));
    // Two islands that meet are the usual case, and widening for them would take in bystanders.
    const restarts = Math.max(0, this.restarts++ - 2);
    // Widening does not find bodies that are out of the world, and two could take turns for ever.
    if (restarts > MOST_WIDENINGS) this.record(cache.members.keys(), persistent, step);
    else this.record(game.widen(met, restarts, cache.accountsFor), persistent, step);
  }

  private meetings(recording: Recording<B>, from: number, to: number): RecordedIsland<B>[] {
    const { cache } = this;
    const hull = recording.hull.enclose(emptyBox(), from, to);
    const met = new Set<RecordedIsland<B>>();
    const compare = (other: RecordedBody<B>, last: number) => {
      if (!other.swept.meetsBox(hull, from, last)) return;
      for (const { swept, island } of recording.members.values()) {
        if (swept.meets(other.swept, from, last)) met.add(island).add(other.island);
      }
    };
    for (const { members } of cache.resting) for (const other of members) compare(other, to);
    for (const each of cache.recordings) {
      const last = Math.min(to, each.end);
      if (each === recording || !each.hull.meets(recording.hull, from, last)) continue;
      for (const other of each.members.values()) compare(other, last);
    }
    return [...met];
  }
}

function hasOthers<B>({ members }: Recording<B>, joined: ReadonlySet<B>): boolean {
  if (members.size > joined.size) return true;
  return islandsOf(members.values()).some((island) =>
    island.members.some(({ body }) => !joined.has(body)),
  );
}
