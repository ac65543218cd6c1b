import { fly } from "../../flight/stepper.js";
import { boundsOfTrack, Track } from "../../flight/track.js";
import { grown } from "../../math/box.js";
import { Deadline } from "../deadline.js";
import type { GameView } from "../game-view.js";
import type { RecordedPrediction } from "../recordings/recorded-prediction.js";
import type { Recordings } from "../recordings/recordings.js";
import type { Request } from "../request.js";

/** The milliseconds that tracing adds to a body's step, and twice that if it is recorded. */
const TRACING_TIME = 0.0004;

/** A body's step is taken to need this many milliseconds until one has been timed. */
const USUAL_STEP_TIME = 0.002;

/** Recordings are worth a try if tracing what the shot disturbs, and recording what the game steers, costs less than this share of simulating all. */
const PROMISING = 0.6;

/** A first call does without them if this share of the active bodies is in its range. */
const MUCH_IN_RANGE = 0.25;

/** A body in flight has its recording made in one call, if that then costs at most this many calls that simulate all that moves. */
const MOST_AT_ONCE = 1.5;

/** Otherwise, until they are ready, a call spends this share of its own time on them. They get this many calls. */
const PREPARING = 0.2;
const MOST_PREPARING = 60;

/** In calls that simulate all that moves: what recordings may lose before they are given up, and what their gains can count for. */
const MOST_DEBT = 1.5;
const MOST_CREDIT = 8;

/** Once given up, they are not tried for this many calls, and each further time for four times as many. */
const FIRST_WAIT = 64;
const LONGEST_WAIT = 1024;

const track = new Track();

/**
 * Chooses how to make a series of previews. Recordings pay where the shot leaves most of what moves alone. Where it
 * stirs up most of a small level, it is cheaper to simulate all of that at once.
 */
export class Economy<B> {
  /** True while all that moves is simulated at once. Undefined before the first call. */
  private direct?: boolean;
  /** True once a preview has needed the engine's solver, so that even a lone body is best read from its recording. */
  playsBack = false;
  /** The least time that a body's step has taken in such a call. */
  private stepTime?: number;
  private credit = 0;
  /** The calls that have been spent on making recordings, and the world's step count at the first. */
  private preparing = 0;
  private begunAt = 0;
  private hasBegun = false;
  private wait = 0;
  private nextWait = FIRST_WAIT;
  /** The share that the shot disturbed when recordings were last given up. */
  private lostAt = 0;

  constructor(private readonly recordings: Recordings<B>) {}

  /** Whether to simulate all that moves, in place of using recordings. */
  atOnce(request: Request<B>): boolean {
    const { recordings } = this;
    const { game, path, conditions } = request;
    if (!game.active.some((body) => body !== path.body)) return false;
    this.direct ??= isMuchInRange(request);
    // When the game has changed most of what moves, making those recordings anew is spread over calls. A budget does that itself.
    if (!conditions.deadline.limited)
      this.direct ||= recordings.use(game, conditions.deadline, () => this.lostMost(game));
    return this.direct;
  }

  /** Learns from a call that has taken some milliseconds, in which recordings have taken some body steps. */
  learn(prediction: RecordedPrediction<B>, time: number, recorded: number): void {
    const { request, movers, mayTakeAll, run, work } = prediction;
    const { game, path, conditions } = request;
    this.playsBack ||= !!run?.solved;
    if (!mayTakeAll || !path.steps || !game.active.length) return;
    if (this.direct && work) this.stepTime = Math.min(this.stepTime ?? Infinity, time / work);
    const tracing = TRACING_TIME / (this.stepTime ?? USUAL_STEP_TIME);
    if (this.direct) {
      const share = disturbedShare(prediction);
      const waits = --this.wait > 0 && share > this.lostAt - PROMISING / 2;
      const steered = this.recordings.cache.steeredIn(game).length / game.active.length;
      if (waits || share * (1 + tracing) + steered * (1 + 2 * tracing) >= PROMISING) return;
      // The first call is dear enough as it is, and only decides.
      if (this.hasBegun)
        this.prepare(prediction, Math.min(PREPARING * time, conditions.deadline.left));
      else if (!request.launch) this.direct = 1 + 2 * tracing > MOST_AT_ONCE;
      this.hasBegun = true;
      return;
    }
    const sleepers = [...movers].filter((body) => game.activity(body) !== "active").length;
    // What a call that was cut short has recorded is for later calls, if the recordings last.
    const isForLater = path.endedBy === "budget" && !this.lostMost(game);
    const cost = (1 + tracing) * work + (isForLater ? 0 : (1 + 2 * tracing) * recorded);
    const gain = 1 - cost / ((game.active.length + sleepers) * (conditions.delay + path.steps));
    // No one call can end them, as the first may have to make them all.
    this.credit = Math.min(this.credit + Math.max(gain, -MOST_DEBT / 2), MOST_CREDIT);
    if (this.credit === MOST_CREDIT) this.nextWait = FIRST_WAIT;
    if (this.credit < -MOST_DEBT) this.giveUp(prediction);
  }

  /** Records for some milliseconds, and turns to the recordings once they are long enough. That spreads their cost over calls. */
  private prepare(prediction: RecordedPrediction<B>, time: number): void {
    const { recordings } = this;
    const { game, path } = prediction.request;
    if (!this.preparing) this.begunAt = game.now;
    const record = () => recordings.prepare(prediction, new Deadline(time));
    // Under a budget that has run out, the next call shares its time out by itself.
    const ready = path.endedBy === "budget" || game.binding.predicting(record);
    // One great change says nothing of the next frames.
    const inVain = game.now > this.begunAt && this.lostMost(game);
    this.direct = !ready;
    this.preparing = ready ? 0 : this.preparing + 1;
    if (inVain || this.preparing === MOST_PREPARING) this.giveUp(prediction);
  }

  private lostMost(game: GameView<B>): boolean {
    return this.recordings.cache.lost > PROMISING * game.active.length;
  }

  private giveUp(prediction: RecordedPrediction<B>): void {
    this.direct = true;
    this.credit = this.preparing = 0;
    this.lostAt = disturbedShare(prediction);
    this.wait = this.nextWait;
    this.nextWait = Math.min(4 * this.nextWait, LONGEST_WAIT);
  }
}

/** Whether much of what moves is about as near as the shot would fly through open air. */
function isMuchInRange<B>({ game: { view, active }, path, steps }: Request<B>): boolean {
  fly(path.stepper, track, steps);
  const box = boundsOfTrack(track, 0, steps);
  const near = new Set<B>();
  view.near(grown(box, Math.max(box[2] - box[0], box[3] - box[1])), (body) => near.add(body));
  return active.filter((body) => near.has(body)).length > MUCH_IN_RANGE * active.length;
}

/** The share of all movers' steps that a prediction would have to simulate even with recordings. */
function disturbedShare<B>({ request, run }: RecordedPrediction<B>): number {
  const { game, path, launch, conditions } = request;
  // Paths that are left alone are read from recordings, whatever they meet.
  if (!run || !launch || run.owner.firstStir > path.steps) return 0;
  const { stirred, firstStir, readsChannels } = run.owner;
  const bodies = [...game.connect(new Set(), stirred)].filter(
    (body) => game.activity(body) === "active",
  );
  const joinsLate = run.simulation?.canAdopt && !readsChannels && !conditions.moved;
  return (bodies.length / game.active.length) * (joinsLate ? 1 - firstStir / path.steps : 1);
}
