import { MAX_STEPS } from "../../input/span.js";
import { lowestStep } from "../../math/roots.js";
import { across, dot, minus, plus, type Vec } from "../../math/vector.js";
import type { PathBuffer } from "../../predict/path.js";
import { SCRATCH, WIDE_GRID } from "./arc.js";
import { type Ballistics, LIMIT_SLACK } from "./ballistics.js";

/** A flight has peaked by this many times the expected step, or by more if the closed form is only a guess. */
const PAST_PEAK = 1.25;
const PAST_UNSURE_PEAK = 3;

/** A measured gain is believed if it is within this factor of the last. Beyond it, something was in the way. */
const SLOPE_RANGE = 8;

/** The upward launch speed that makes the engine's real steps peak at a height above its start. */
export class Peak {
  lift: number;
  /** The step of the peak. */
  readonly step: number;
  /** The height gained for each unit of lift, and the last flight that it was learnt from. */
  gain: number;
  private last?: { lift: number; run: number; error: number };

  constructor(
    launcher: Ballistics,
    readonly up: Vec,
    private readonly height: number,
    /** True if the closed form is only a guess at the flight. */
    private readonly bent: boolean,
  ) {
    const top = plus(launcher.start, up, height);
    // The least lift that is that high at some step is no higher at any other.
    const step = lowestStep((n) => dot(launcher.toward(top, n, SCRATCH, 0), up), WIDE_GRID);
    const arc = launcher.toward(top, step, SCRATCH, 0);
    this.step = step;
    this.lift = dot(arc, up);
    this.gain = arc.gain;
  }

  /** A number of steps by which a flight is sure to have peaked. */
  get past(): number {
    return Math.min(
      Math.ceil((this.bent ? PAST_UNSURE_PEAK : PAST_PEAK) * this.step) + 1,
      MAX_STEPS,
    );
  }

  /** `velocity` with its upward part replaced. */
  apply(velocity: Vec): Vec {
    return plus(velocity, this.up, this.lift - dot(velocity, this.up));
  }

  /** Corrects the lift by a real flight, and returns that flight's error. 0 if it ends still rising. */
  learn({ track, steps }: PathBuffer<unknown>, velocity: Vec): number {
    const step = track.highest(this.up, steps);
    if (step === steps) return 0;
    const error = this.height - dot(minus(track.get(step), track.get(0)), this.up);
    const { last, gain, up } = this;
    const [lift, run] = [dot(velocity, up), dot(velocity, across(up))];
    // Two flights measure the gain only if they differ in nothing but lift.
    const alike = last && Math.abs(run - last.run) <= LIMIT_SLACK * Math.abs(lift);
    const slope = alike ? (last.error - error) / (lift - last.lift) : gain;
    if (this.bent && slope > gain / SLOPE_RANGE && slope < gain * SLOPE_RANGE) this.gain = slope;
    this.last = { lift, run, error };
    this.lift = lift + error / this.gain;
    return Math.abs(error);
  }
}
