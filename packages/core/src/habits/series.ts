import { cycleOf, slackOf } from "./cycle.js";
import { FRAME_STEPS, Rhythm, SHOWN } from "./rhythm.js";
import { type Edit, type Law, Steady } from "./steady.js";

/** A steady habit's pace is the mean over this many edits. Most screens' frames fall into steps in a pattern that divides their 30 gaps. */
const RECENT_EDITS = 31;

/** An edit that takes more than this share of the speed stops the body, and is no friction. */
const STRONGEST_BRAKE = 0.15;

/** Friction takes the same share of any speed: its share varies by under this much of what the speed does. */
const IN_PROPORTION = 0.01;

/** Games stop braking a body that is slow. This share of the highest braked speed is not slow. */
const BRISK = 0.1;

/** Edits that are within this ratio of each other are alike. */
const ALIKE = 1.25;

/** One number of a body, such as its x or its spin, as each of the latest steps found it. */
export class Series {
  readonly rhythm = new Rhythm();
  readonly values: number[] = [];
  /** What the game had changed of each, since the step before. */
  readonly changes: number[] = [];
  /** Friction by hand, which cannot be seen on a body at rest. So it is remembered until the body moves without it. */
  brake?: { share: number; gap: number; topSpeed: number };
  /** The last value that was not 0. */
  lastValue = 0;
  private lastShare = 0;
  private lastSpeed = 0;
  private unbraked = 0;
  private found = { end: -1, lap: 0 };

  /** Adds a step, and keeps about `limit` of them. */
  add(value: number, change: number, limit: number): void {
    const { values, changes } = this;
    changes.push(change);
    this.lastValue = value || this.lastValue;
    if (values.push(value) <= limit + (limit >> 2)) return;
    values.splice(0, values.length - limit);
    changes.splice(0, changes.length - limit);
  }

  /** Looks for friction in a change of velocity, or a force, on a body that has this speed. */
  noteSpeed(step: number, change: number, speed: number, isForce: boolean): void {
    const { brake, lastShare, lastSpeed } = this;
    if (!change) {
      const brisk = brake && Math.abs(speed) > BRISK * brake.topSpeed;
      if (brisk && ++this.unbraked > FRAME_STEPS) this.brake = undefined;
      return;
    }
    const share = change / speed;
    const slows = share < 0 && (isForce || share > -STRONGEST_BRAKE);
    if (
      slows &&
      Math.abs(share / lastShare - 1) < IN_PROPORTION * Math.min(Math.abs(speed / lastSpeed - 1), 1)
    ) {
      const gap = Math.min(step - this.rhythm.last, FRAME_STEPS);
      this.brake = { share, gap, topSpeed: Math.max(Math.abs(speed), brake?.topSpeed ?? 0) };
      this.unbraked = 0;
    }
    this.lastShare = share;
    this.lastSpeed = speed;
  }

  /** Whether the last edit was friction. */
  get isBraking(): boolean {
    return this.brake?.share === this.lastShare;
  }

  /** The latest edits, if they are steady and going on. The series ends before step `end`. */
  steady(end: number, pending?: Edit): Steady | undefined {
    const { values, changes } = this;
    const edits = pending ? [pending] : [];
    for (let i = values.length - 1; i >= 0 && edits.length < RECENT_EDITS; i--) {
      if (changes[i])
        edits.push({ step: end - values.length + i, value: values[i], change: changes[i] });
    }
    const steady = Steady.of(edits);
    return steady && end - edits[0].step <= Math.ceil(steady.gap) + 1 ? steady : undefined;
  }

  /** Whether all edits made much the same change, or with `byValue` set much the same value. */
  isAlwaysAlike(byValue: boolean): boolean {
    const edits = (byValue ? this.values : this.changes).filter((_, i) => this.changes[i]);
    const [least, most] = [Math.min(...edits), Math.max(...edits)];
    return most <= ALIKE * least || least >= ALIKE * most;
  }

  /** The most that it has changed by in a step, for some steps on end. A single jump does not count. */
  topPace(): number {
    const { values } = this;
    let top = 0;
    // A short span sees a body that darts about, and a long one a body that is moved once a frame.
    for (const span of [1, Math.min(FRAME_STEPS, (values.length - 1) >> 1) || 1]) {
      const paceAt = (i: number) => Math.abs(values[i] - values[i - span]) / span;
      for (let i = 2 * span; i < values.length; i++)
        top = Math.max(top, Math.min(paceAt(i), paceAt(i - span)));
    }
    return top;
  }

  /** The law that repeats the edits of the last lap, if `guide` goes round a cycle. */
  cycle(end: number, guide: Series): Law | undefined {
    const lap = guide.lap(end);
    if (!lap || !this.repeatsEdits(lap)) return undefined;
    const [values, changes] = [this.values.slice(-lap), this.changes.slice(-lap)];
    return (step) => (changes[(step - end) % lap] ? values[(step - end) % lap] : undefined);
  }

  /** A body that is put back now and then goes the same way each time, but not at the same times. */
  private repeatsEdits(lap: number): boolean {
    const { changes, rhythm } = this;
    const { length } = changes;
    const slack = Math.ceil(slackOf(lap));
    let edits = 0;
    for (let i = length - 1; i >= 0 && !(rhythm.dense && edits >= SHOWN); i--) {
      if (!edits && i < length - lap) return false;
      if (!changes[i]) continue;
      edits++;
      if (rhythm.dense || i < Math.max(lap, length - 2 * lap)) continue;
      if (!changes.slice(Math.max(i - lap - slack, 0), i - lap + slack + 1).some(Boolean))
        return false;
    }
    return edits >= SHOWN;
  }

  private lap(end: number): number {
    if (this.found.end !== end) this.found = { end, lap: cycleOf(this.values) };
    return this.found.lap;
  }
}
