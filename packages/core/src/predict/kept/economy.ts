import { fly } from "../../flight/stepper.js";
import { Track } from "../../flight/track.js";
import { emptyBox, extend, grown } from "../../math/box.js";
import { Deadline } from "../deadline.js";
import type { Prediction } from "../prediction.js";
import type { Recordings } from "../recordings/recordings.js";
import type { Request } from "../request.js";

/** A recorded step costs about this many plain ones. */
const RECORDING_COST = 1.5;

/** Recordings have lost if this many calls in a row cost more than simulating all that moves. The first has to make them. */
const MOST_LOSSES = 3;

/** They are worth a try if the shot disturbs less than this share of the body steps. */
const PROMISING = 0.6;

/** After they have lost, they are not tried for this many calls, and each further time for four times as many. */
const FIRST_WAIT = 64;
const LONGEST_WAIT = 1024;

/** Until recordings are ready, a call spends this share of its own time on them. They get this many calls. */
const PREPARING = 0.35;
const MOST_PREPARING = 32;

const track = new Track();

/**
 * Chooses how to make one body's previews. Recordings pay where the shot leaves most of what moves alone. Where it
 * stirs up most of a small level, it is cheaper to simulate all of that at once.
 */
export class Economy<B> {
  /** Undefined before the first call. */
  private direct?: boolean;
  private losses = 0;
  private wait = 0;
  private nextWait = FIRST_WAIT;
  /** The share that the shot disturbed when recordings last lost. */
  private lostAt = 0;
  /** True once a preview has needed the engine's solver, which a recording would spare it. */
  private needsSolver = false;
  /** The milliseconds that a step took when all was last simulated at once. */
  private directTime = 0;
  private preparing = 0;

  constructor(private readonly recordings: Recordings<B>) {}

  /** Whether even a body that meets no other mover is best read from its recording. */
  get playsBack(): boolean {
    return this.needsSolver && !this.direct;
  }

  /** Whether to simulate all that moves, in place of using recordings. */
  atOnce({ game, path, steps }: Request<B>): boolean {
    const { view, active } = game;
    if (!active.some((body) => body !== path.body)) return false;
    if (this.direct !== undefined) return this.direct;

    // The first call has nothing to go by but whether most of what moves is in the shot's range.
    fly(path.stepper, track, steps);
    const box = emptyBox();
    for (let i = 0; i <= 2 * steps; i += 2)
      extend(box, track.xy[i], track.xy[i + 1], track.xy[i], track.xy[i + 1]);
    const near = new Set<B>();
    view.near(grown(box, Math.max(box[2] - box[0], box[3] - box[1])), (body) => near.add(body));
    this.direct = 2 * active.filter((body) => near.has(body)).length > active.length;
    return this.direct;
  }

  /** Learns from a call that has taken some milliseconds, in which recordings have taken some body steps. */
  learn(prediction: Prediction<B>, time: number, recorded: number): void {
    const { request, method, run, work } = prediction;
    const { game, path, conditions } = request;
    this.needsSolver ||= !!run?.solved;
    if (!method.mayTakeAll || !path.steps || !game.active.length) return;
    if (this.direct) {
      this.directTime = time / path.steps;
      this.wait--;
      const share = disturbedShare(prediction);
      if (share < PROMISING && (this.wait <= 0 || share < this.lostAt / 4))
        this.prepare(prediction, Math.min(PREPARING * time, conditions.deadline.left));
      return;
    }
    const sleepers = [...method.movers].filter((body) => game.activity(body) !== "active").length;
    const lost = this.directTime
      ? time > this.directTime * path.steps
      : work + RECORDING_COST * recorded > (game.active.length + sleepers) * path.steps;
    this.losses = lost ? this.losses + 1 : 0;
    if (this.losses === MOST_LOSSES) this.giveUp(prediction);
  }

  /** Records for some milliseconds, and turns to the recordings once they are long enough. That spreads their cost over calls. */
  private prepare(prediction: Prediction<B>, time: number): void {
    const { game, path, conditions, origin, launch } = prediction.request;
    const { recordings } = this;
    // Under a budget that has run out, the next call shares its time out by itself.
    const ready =
      path.endedBy === "budget" ||
      game.binding.predicting(() =>
        recordings.prepare(
          game,
          origin + path.steps,
          new Deadline(time),
          !launch && !conditions.delay,
        ),
      );
    this.direct = !ready;
    this.preparing = ready ? 0 : this.preparing + 1;
    if (this.preparing === MOST_PREPARING) this.giveUp(prediction);
  }

  private giveUp(prediction: Prediction<B>): void {
    this.direct = true;
    this.losses = this.preparing = 0;
    this.lostAt = disturbedShare(prediction);
    this.wait = this.nextWait;
    this.nextWait = Math.min(4 * this.nextWait, LONGEST_WAIT);
  }
}

/** The share of all movers' steps that a prediction would have to simulate even with recordings. */
function disturbedShare<B>({
  request: { game, path, launch, conditions },
  run,
}: Prediction<B>): number {
  // Paths that are left alone are read from recordings, whatever they meet.
  if (!run || !launch || run.owner.firstStir > path.steps) return 0;
  const { stirred, firstStir, readsChannels } = run.owner;
  const bodies = [...game.connect(new Set(), stirred)].filter(
    (body) => game.activity(body) === "active",
  );
  const joinsLate = !readsChannels && !conditions.moved;
  return (bodies.length / game.active.length) * (joinsLate ? 1 - firstStir / path.steps : 1);
}
