import { fly } from "../../flight/stepper.js";
import { Track } from "../../flight/track.js";
import { emptyBox, extend, grown } from "../../math/box.js";
import type { Prediction } from "../prediction.js";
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
  playsBack = false;

  /** The sleepers to simulate along with all that moves, or undefined to use recordings. */
  atOnce({ game, path, steps }: Request<B>, recent: ReadonlySet<B> | undefined): B[] | undefined {
    const { view, active } = game;
    if (!active.some((body) => body !== path.body)) return undefined;
    if (this.direct !== undefined)
      return this.direct ? [...(recent ?? [])].filter((body) => game.canMove(body)) : undefined;

    // The first call has nothing to go by but whether most of what moves is in the shot's range.
    fly(path.stepper, track, steps);
    const box = emptyBox();
    for (let i = 0; i <= 2 * steps; i += 2)
      extend(box, track.xy[i], track.xy[i + 1], track.xy[i], track.xy[i + 1]);
    const near = new Set<B>();
    view.near(grown(box, Math.max(box[2] - box[0], box[3] - box[1])), (body) => near.add(body));
    this.direct = 2 * active.filter((body) => near.has(body)).length > active.length;
    return this.direct ? [] : undefined;
  }

  /** Learns from a call that has recorded this many body steps. */
  learn({ request, method, run, work }: Prediction<B>, recorded: number): void {
    const { game, path } = request;
    const whole = Math.max(1, game.active.length) * path.steps;
    this.playsBack ||= !!run?.solved;
    if (!whole || !game.active.length) return;
    const share = () => {
      // Paths that are left alone are read from recordings, whatever they meet.
      if (!run || !request.launch) return 0;
      const { stirred, firstStir, readsChannels } = run.owner;
      if (firstStir > path.steps) return 0;
      const bodies = [...game.connect(new Set(), stirred)].filter(
        (body) => game.activity(body) === "active",
      );
      return (bodies.length * (readsChannels ? path.steps : path.steps - firstStir)) / whole;
    };
    if (!method.recordings) {
      this.wait--;
      const now = share();
      if (now < PROMISING && (this.wait <= 0 || now < this.lostAt / 4)) this.direct = false;
      return;
    }
    const sleepers = [...method.movers].filter((body) => game.activity(body) !== "active").length;
    this.losses =
      work + RECORDING_COST * recorded > whole + sleepers * path.steps ? this.losses + 1 : 0;
    if (this.losses < MOST_LOSSES) return;
    this.direct = true;
    this.losses = 0;
    this.lostAt = share();
    this.wait = this.nextWait;
    this.nextWait = Math.min(4 * this.nextWait, LONGEST_WAIT);
  }
}
