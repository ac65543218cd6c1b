import type { Binding } from "../../binding/binding.js";
import { fail } from "../../input/error.js";
import { emptyBox, grown } from "../../math/box.js";
import type { DataStore } from "../../rules/data.js";
import type { RuleData } from "../../rules/rule.js";
import { type Deadline, NO_DEADLINE } from "../deadline.js";
import type { GameView } from "../game-view.js";
import type { Ending, PathWriter } from "../path-writer.js";
import type { Prediction } from "../prediction.js";
import type { Request } from "../request.js";
import type { Footprint, RecordedFuture } from "../run/recorded-future.js";
import { Extension } from "./extend.js";
import { RunFootprint, type Verifier } from "./footprint.js";
import { Meetings, type Traces } from "./meetings.js";
import { Playback } from "./playback.js";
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
export class Recordings<B> implements RecordedFuture<B>, Verifier<B> {
  /** True while a prediction is using them, so that one from inside a callback must not. */
  busy = false;
  readonly cache = new RecordingCache<B>();
  private game?: GameView<B>;
  private extension!: Extension<B>;
  private meetings!: Meetings<B>;

  constructor(binding: Binding<B>) {
    binding.untilDisposed(() => this.cache.clear());
  }

  /** The body steps that have been recorded, ever. */
  get work(): number {
    return this.cache.work;
  }

  /** Brings them up to date with a view, and lends them for some work. */
  use<T>(game: GameView<B>, deadline: Deadline, work: () => T): T {
    const { cache } = this;
    this.busy = true;
    try {
      if (game !== this.game || deadline !== cache.deadline)
        this.extension = new Extension(cache, game);
      cache.deadline = deadline;
      if (game !== this.game) {
        this.game = game;
        this.meetings = new Meetings(cache, game);
        cache.sync(game);
      }
      return work();
    } catch (error) {
      // A recording may have been left in mid-step.
      cache.clear();
      this.game = undefined;
      throw error;
    } finally {
      this.busy = false;
    }
  }

  /** Records ahead of need, for paths like a prediction's. True once the recordings are long enough for those. */
  prepare({ request, run, movers }: Prediction<B>, deadline: Deadline): boolean {
    const { cache } = this;
    const { game, path, origin, launch, conditions } = request;
    const playsBack = !launch && !conditions.delay;
    if (playsBack && !cache.playsBack) cache.clear();
    cache.playsBack ||= playsBack;
    return this.use(game, deadline, () => {
      // Those of steered bodies last for one call, so they cannot be made ahead.
      const steered = new Set(cache.steeredIn(game));
      const end = origin + path.steps;
      // What a body in flight meets would otherwise be found bit by bit, each time from the start.
      if (playsBack && !cache.members.has(path.body) && !steered.has(path.body))
        this.extension.record(
          [...movers].filter((body) => !steered.has(body)),
          true,
          end,
        );
      cache.meeting = origin + (run?.owner.firstStir ?? Infinity);
      return this.reach(end, steered) >= end;
    });
  }

  get bodies(): B[] {
    return [...this.cache.members.keys(), ...this.cache.unrecorded];
  }

  accountsFor(body: B): boolean {
    return this.cache.accountsFor(body);
  }

  /** Whether a body was at rest for good when it was last looked at. */
  wasResting(body: B): boolean {
    return !!this.cache.members.get(body)?.island.cycle;
  }

  /** The bodies that a recorded one depends on. */
  readonly islandOf = (body: B): Iterable<B> | undefined => this.cache.members.get(body)?.island;

  footprintOf(
    request: Request<B>,
    movers: ReadonlySet<B>,
    passesThrough?: (body: B) => boolean,
  ): Footprint<B> | undefined {
    const { members, unrecorded } = this.cache;
    const holdsMore =
      members.size + unrecorded.size > movers.size || this.bodies.some((body) => !movers.has(body));
    return holdsMore ? new RunFootprint(this, request, movers, passesThrough) : undefined;
  }

  /** Reads the paths of bodies that are left alone straight from their recordings, if those can be trusted. */
  playBack(request: Request<B>, writer: PathWriter<B>, insist: boolean): Ending<B> | undefined {
    const { cache } = this;
    const { game } = request;
    const ending = new Playback(cache, this.extension, request, writer).read(insist);
    if (!ending || !game.rules.length) return ending;
    const end = game.now + ending.steps;
    const islands = writer.paths.map(({ body }) => this.islandOf(body));
    const removed = [...cache.recordings]
      // A recording keeps the removals of bodies that it has dropped.
      .flatMap(({ removed, members }) => removed.filter(({ body }) => members.has(body)))
      .filter(
        ({ step, body }) =>
          step >= game.now && step <= end && islands.includes(this.islandOf(body)),
      )
      .filter(({ body }) => game.binding.membership(body) === "in")
      .map(({ step, body }) => ({ step: step - game.now, body }));
    return { ...ending, outcome: { removed, dataOf: this.dataAt(game, end) } };
  }

  dataAt(game: GameView<B>, step: number): (body: B) => RuleData | undefined {
    const stores = new Map<object, DataStore<B> | undefined>();
    return (body) => {
      const recording = [...this.cache.recordings].find(({ members }) => members.has(body));
      if (!recording?.tapes) return undefined;
      if (game.binding.world.steps !== game.now)
        fail(
          "bad-input",
          "path.dataOf was called after the world had stepped on. Ask straight after predicting.",
        );
      if (!stores.has(recording))
        stores.set(recording, recording.tapes.replay(game, step, NO_DEADLINE, () => {}).data);
      return stores.get(recording)?.get(body);
    };
  }

  beyondLimit(steps: number, movers: ReadonlySet<B>): B[] {
    return this.cache.beyondLimit(steps, movers);
  }

  anticipate(swept: SweptBounds, from: number, to: number): void {
    const box = swept.enclose(emptyBox(), from, to);
    this.cache.approach = grown(box, LOOKOUT * Math.max(box[2] - box[0], box[3] - box[1]));
  }

  reach(to: number, movers: ReadonlySet<B>): number {
    return this.extension.reach(to, movers);
  }

  metBy(traces: Traces<B>, from: number, to: number): B[] {
    return this.meetings.of(traces, from, to);
  }
}
