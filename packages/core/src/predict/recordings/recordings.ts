import type { Binding } from "../../binding/binding.js";
import { emptyBox, grown } from "../../math/box.js";
import type { Deadline } from "../deadline.js";
import type { GameView } from "../game-view.js";
import { MAX_KEPT_STEPS } from "../limits.js";
import { Extension } from "./extend.js";
import { type LateJoin, lateJoin } from "./late-join.js";
import { type Footprint, Meetings } from "./meetings.js";
import type { Pace } from "./pace.js";
import type { RecordedBody } from "./recorded-body.js";
import type { Recording } from "./recording.js";
import { RecordingCache } from "./recording-cache.js";
import type { SweptBounds } from "./swept-bounds.js";

/** A prediction is near what lies within this many times its last stretch. */
const LOOKOUT = 2;

/**
 * The future of everything that a prediction does not simulate. Each active body is recorded once, in
 * a shadow that runs ahead of the live world. While the live body goes on matching its recording,
 * that only has to grow by a step for each live one. A prediction is checked against the recordings,
 * and simulates only the islands that it meets.
 */
export class Recordings<B> {
  /** True while a prediction is using it, so that one from inside a callback must not. */
  busy = false;
  private readonly cache = new RecordingCache<B>();
  private game!: GameView<B>;
  private extension!: Extension<B>;
  private meetings!: Meetings<B>;

  constructor(binding: Binding<B>) {
    binding.untilDisposed(() => this.cache.clear());
  }

  /** Lends it, up to date with a view. */
  use<T>(game: GameView<B>, deadline: Deadline, work: () => T): T {
    this.busy = true;
    try {
      const { cache } = this;
      if (game !== this.game || deadline !== cache.pace.deadline) {
        this.extension = new Extension(cache, game);
        cache.pace.begin(deadline, game.active.length, game.now);
      }
      if (game !== this.game) {
        this.game = game;
        this.meetings = new Meetings(cache, game);
        cache.sync(game, deadline);
      }
      return work();
    } catch (error) {
      // A recording may have been left in mid-step.
      this.cache.clear();
      this.game = undefined as never;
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

  get pace(): Pace {
    return this.cache.pace;
  }

  /** Says where a prediction has got to, so that a new recording saves its state as that draws near. */
  anticipate(sweptBounds: readonly SweptBounds[], from: number, to: number): void {
    const box = emptyBox();
    for (const swept of sweptBounds) swept.enclose(box, from, to);
    this.cache.approach = grown(box, LOOKOUT * Math.max(box[2] - box[0], box[3] - box[1]));
  }

  /** Records all but `movers` up to a step, or as far as the deadline allows, and gives how far that is. */
  reach(to: number, movers: ReadonlySet<B>): number {
    return this.extension.reach(to, movers);
  }

  /** The recorded bodies that a prediction has had to do with in these steps, and does not simulate. */
  metBy(footprint: Footprint<B>, from: number, to: number): B[] {
    return this.meetings.of(footprint, from, to);
  }

  lateJoin(bodies: readonly B[], clear: number): LateJoin<B> | undefined {
    return lateJoin(this.cache, this.game, bodies, clear);
  }

  /**
   * Whether recordings can themselves be the exact paths of bodies that are left alone. If not and
   * `insist` is true, all bodies go into one recording, in which they can.
   */
  vouches(bodies: readonly B[], insist: boolean): boolean {
    const { cache, game } = this;
    const doubtful = (recording: Recording<B>) =>
      recording.usesChannels && (!recording.ownsChannels(game) || cache.unrecorded.size > 0);
    const recordings = [...cache.recordings];
    if (recordings.some((each) => each.lastInexact > game.now)) return false;
    const inDoubt = recordings.some(doubtful);
    if (inDoubt && !insist) return false;
    const lackTouches = !cache.playsBack && recordings.length > 0;
    cache.playsBack = true;
    if (inDoubt || lackTouches) {
      const all = recordings.flatMap((each) => [...each.members.keys()]);
      this.extension.record([...all, ...cache.unrecorded, ...bodies], true);
    }
    cache.trembling.keepExact(bodies, game.now);
    const missing = bodies.filter((body) => {
      const member = cache.members.get(body);
      return !member || member.tremor;
    });
    if (missing.length) this.extension.record([...missing, ...cache.unrecorded], true);
    return true;
  }

  /** A recorded body, with its recording unless it is at rest. */
  find(body: B): { member: RecordedBody<B>; recording?: Recording<B> } | undefined {
    const member = this.cache.members.get(body);
    const recording = [...this.cache.recordings].find(({ members }) => members.has(body));
    return member && { member, recording };
  }
}
