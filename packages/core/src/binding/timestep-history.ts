/** Two changes of timestep within this many steps mean that it varies. One is a new setting. */
const VARIATION_WINDOW = 600;

/** The steps that "lately" covers. */
const RECENT_STEPS = 64;

/** The share of recent steps, at either end, that is put down to odd frames. */
const ODD_SHARE = 1 / 16;

/** A step this many times longer or shorter than the one before is an odd frame until it repeats. */
const ODD_RATIO = 5;

/** The typical step is revised once the mean is this share away, so that a preview does not flicker. */
const STEADY_WITHIN = 0.005;

/** Chance hardly ever gives this many equal steps of a new length, or this many changes the same way. */
const DELIBERATE = 8;

/** A length that under this share of the recent steps had is a new one. */
const NEW_SHARE = 1 / 4;

/** Timesteps that differ by less than this share differ only by rounding. */
const SAME_TIMESTEP = 1e-12;

export function sameTimestep(a: number, b: number): boolean {
  return Math.abs(a - b) <= SAME_TIMESTEP * a;
}

/** What the timesteps that a world has taken say about its next ones. */
export class TimestepHistory {
  private readonly ring = new Float64Array(RECENT_STEPS);
  private count = 0;
  /** The step that the game keeps to, and an odd one that has just been taken in its place. */
  private setting = 0;
  private odd = 0;
  private lastChange = -Infinity;
  private variesUntil = 0;
  private steady = 0;
  /** Counts the changes in a row that made the step longer, or below 0 shorter. */
  private trend = 0;
  /** True if the last change looked like a game's choice, and not like the length of a frame. */
  private chosen = false;

  constructor(private readonly unitsPerSecond: number) {}

  add(timestep: number): void {
    this.ring[this.count++ % RECENT_STEPS] = timestep;
    const { setting, odd } = this;
    this.odd = 0;
    if (!setting || timestep === setting || timestep === odd) {
      this.setting = timestep;
      if (this.count - this.lastChange === DELIBERATE - 1) this.settle();
      return;
    }
    if (this.count - this.lastChange < VARIATION_WINDOW) {
      this.variesUntil = this.count + VARIATION_WINDOW;
    }
    this.lastChange = this.count;
    const way = Math.sign(timestep - setting);
    this.trend = way * this.trend > 0 ? this.trend + way : way;
    this.chosen =
      Math.abs(this.trend) >= DELIBERATE || (this.isRate(setting) && this.isRate(timestep));
    if (timestep > ODD_RATIO * setting || setting > ODD_RATIO * timestep) this.odd = timestep;
    else this.setting = timestep;
  }

  /** A step that has changed and then stayed is the new setting, unless the game has only come back from a slow frame. */
  private settle(): void {
    const earlier = this.ring.filter((each) => each === this.setting).length - DELIBERATE;
    if (earlier < NEW_SHARE * Math.min(this.count, RECENT_STEPS)) this.variesUntil = 0;
  }

  /** Whether a whole number of these steps make a second. */
  private isRate(timestep: number): boolean {
    return sameTimestep(timestep, this.unitsPerSecond / Math.round(this.unitsPerSecond / timestep));
  }

  get varies(): boolean {
    return this.count < this.variesUntil;
  }

  /** Whether it varies by chance about a usual length, and not because the game has chosen another. */
  get wobbles(): boolean {
    return this.varies && !this.chosen;
  }

  /** Whether the coming steps can be trusted to have this length. */
  keeps(timestep: number): boolean {
    return !this.varies && !this.odd && sameTimestep(timestep, this.setting || timestep);
  }

  /** The timestep to predict with, once a step has been seen. */
  typical(): number | undefined {
    if (!this.wobbles) return this.setting || undefined;
    const usual = this.recent();
    const median = usual[usual.length >> 1];
    const mean = usual.reduce((sum, each) => sum + each) / usual.length;
    if (median === usual[0] && median === usual.at(-1)) this.steady = median;
    else if (Math.abs(mean - this.steady) > STEADY_WITHIN * mean) this.steady = mean;
    return this.steady;
  }

  /** The timesteps to expect, shortest first: those lately seen, less odd frames. */
  recent(): number[] {
    if (!this.varies) return this.setting ? [this.setting] : [];
    const sorted = [...this.ring.slice(0, this.count).sort()];
    const odd = Math.min(Math.ceil(ODD_SHARE * sorted.length), (sorted.length - 1) >> 1);
    return sorted.slice(odd, sorted.length - odd);
  }
}
