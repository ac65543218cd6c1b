import { across, clamp, plus, type Vec, ZERO } from "../../math/vector.js";

/** The arguments of `vary`: a point of the unit interval, square or cube. */
export type Values = readonly number[];

export interface Sample {
  readonly at: Values;
  readonly score: number;
}

/** Work that yields the points to try, and is sent the score of each. */
export type Tries<Result> = Generator<Values, Result, number>;

/** The slope is taken over this share of the radius, so that it is the trend and not a ripple. */
const PROBE = 0.25;

/** The longest stride, in radii. */
const STRIDE = 2;

/** What becomes of the radius when a move finds nothing better. */
const SHRINK = 0.35;

/** A stride or a move pays if it takes this share off the score. */
const GAIN = 0.2;

/** Below this radius launches differ only by rounding. Above the other, a stride is the whole range. */
const FINEST = 1e-9;
const WIDEST = 1 / STRIDE;

/**
 * The axes turn by this between moves: a Pythagorean angle, which never comes round to the same.
 * It needs no `Math.cos`, whose last bit differs between browsers.
 */
const TURN: Vec = { x: -0.6, y: 0.8 };
const UNTURNED: Vec = { x: 1, y: 0 };

const pays = (from: Sample, to: Sample) => from.score - to.score > GAIN * Math.abs(from.score);

/**
 * Goes downhill from one sample, within a trust radius. A score is often a distance, so a stride
 * stops where the slope says that it reaches zero. Near an answer, that is Newton's method.
 */
export class Descent {
  private turn = UNTURNED;

  constructor(
    public best: Sample,
    private radius: number,
  ) {}

  get settled(): boolean {
    return this.radius < FINEST;
  }

  /** Moves until this many moves in a row have not paid. */
  *run(patience: number): Tries<void> {
    for (let idle = 0; idle < patience && !this.settled; )
      idle = (yield* this.move()) ? 0 : idle + 1;
  }

  /** Measures the slope, and strides down it for as long as that pays. Says whether the move paid. */
  *move(): Tries<boolean> {
    const origin = this.best;
    const slope = yield* this.slopeAt(origin);
    const steepness = Math.sqrt(slope.reduce((sum, each) => sum + each * each, 0));
    const downhill = slope.map((each) => -each / steepness);

    let from = origin;
    for (let fall = steepness; fall > 0; ) {
      const length = Math.min(STRIDE * this.radius, from.score > 0 ? from.score / fall : Infinity);
      const to = yield* this.visit(along(from.at, downhill, length));
      if (to.score >= from.score) {
        // If the stride went through a zero, that lies where the two scores balance.
        const share = from.score > 0 ? from.score / (from.score + to.score) : 0.5;
        if (from === origin && share > 0)
          yield* this.visit(along(from.at, downhill, share * length));
        this.radius = Math.min(this.radius, length);
        break;
      }
      fall = pays(from, to) ? (from.score - to.score) / length : 0;
      this.radius = Math.min(length, WIDEST);
      from = to;
    }
    if (from === origin) this.radius *= SHRINK;
    return pays(origin, this.best);
  }

  /** The gradient, less any part of it that leads out of the range. */
  private *slopeAt({ at, score }: Sample): Tries<number[]> {
    const slope = at.map(() => 0);
    const reach = PROBE * this.radius;
    const nearEdge = at.some((t) => t < reach || t > 1 - reach);
    const { turn } = this;
    this.turn = plus(plus(ZERO, turn, TURN.x), across(turn), TURN.y);
    for (const axis of axesOf(at.length, nearEdge ? UNTURNED : turn)) {
      const ahead = turn.x < 0 ? -reach : reach;
      const fits = at.every((t, i) => Math.abs(t + ahead * axis[i] - 0.5) <= 0.5);
      const length = fits ? ahead : -ahead;
      const rise = ((yield* this.visit(along(at, axis, length))).score - score) / length;
      if (Number.isFinite(rise)) for (const i of slope.keys()) slope[i] += rise * axis[i];
    }
    return slope.map((rise, i) => (at[i] === (rise > 0 ? 0 : 1) ? 0 : rise));
  }

  private *visit(at: Values): Tries<Sample> {
    const sample = { at, score: yield at };
    if (sample.score < this.best.score) this.best = sample;
    return sample;
  }
}

function along(from: Values, direction: Values, length: number): Values {
  return from.map((t, i) => clamp(t + length * direction[i], 0, 1));
}

/** Unit vectors at right angles to each other, turned by an angle. */
function axesOf(dimensions: number, { x: cos, y: sin }: Vec): Values[] {
  if (dimensions === 1) return [[1]];
  if (dimensions === 2)
    return [
      [cos, sin],
      [-sin, cos],
    ];
  return [
    [cos, sin * cos, sin * sin],
    [-sin, cos * cos, cos * sin],
    [0, -sin, cos],
  ];
}
