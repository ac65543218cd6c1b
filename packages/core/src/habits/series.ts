import { lapOf, repeatsEdits } from "./cycle.js";
import { BY_SETTING, countBy, type Edit, type Habit } from "./habit.js";
import { ANGLE, FORCE, SETTINGS, VELOCITY } from "./reading.js";
import { FRAME_STEPS, Rhythm } from "./rhythm.js";
import { type Steady, steadyOf } from "./steady.js";

/** Edits that are within this ratio of each other are alike. */
const ALIKE = 1.25;

/** A force that is within this share of a body's weight holds it up. */
const WEIGHT = 1e-3;

/** A search for a cycle reads all steps, so it is made again only if the known one fails, or this share of them is new. */
const SEARCH_AFTER = 1 / 64;

/** One number of a body, such as its x or its spin, as each of the latest steps found it. */
export class Series {
  readonly rhythm = new Rhythm();
  /** These only grow, or are replaced, so that a habit can go on reading them. */
  private values: number[] = [];
  /** What the game had changed of each, since the step before. */
  changes: number[] = [];
  /** The last value that was not 0. */
  private lastValue = 0;
  /** The first step that has not been added. */
  private end = 0;
  /** The steps that it takes to go round its cycle, or 0, and the steps before which that was checked and searched for. */
  private lap = 0;
  private checked = 0;
  private searched = -Infinity;

  /** `index` is the number's place in a Reading. */
  constructor(private readonly index: number) {}

  /** Adds a step, and keeps about `limit` of them. */
  add(step: number, value: number, change: number, limit: number): void {
    const { values, changes } = this;
    this.end = step + 1;
    this.lastValue = value || this.lastValue;
    changes.push(change);
    if (values.push(value) <= limit + (limit >> 2)) return;
    this.values = values.slice(-limit);
    this.changes = changes.slice(-limit);
  }

  /**
   * What the game goes on doing to the number: going round a cycle, if `guide` does, or else the same as lately.
   * The last step left it at `left`, and the game has since changed it by `pending`. `weight` gives the force of
   * gravity on the body, along x or y.
   */
  habit(
    guide: Series,
    left: number,
    pending: number,
    weight: (axis: number) => number,
  ): Habit | undefined {
    const { index, rhythm, end } = this;
    const goesOn = rhythm.goesOn(end);
    // An edit now and then is no push that goes on: it is how a game launches a body, or holds it and lets it go.
    const push = rhythm.dense ? "push" : "steer";
    if (index === SETTINGS) {
      if (!goesOn) return undefined;
      const keepsChanging = rhythm.dense && end - rhythm.last <= FRAME_STEPS;
      return keepsChanging ? { index, kind: push, reason: BY_SETTING } : { index, kind: "steer" };
    }
    const cycle = this.cycle(guide);
    if (!goesOn && !cycle) return undefined;
    const steady = goesOn ? this.steady(left, pending) : undefined;
    const isSpeed = index >= VELOCITY && index < FORCE;
    const isPush = isSpeed && steady?.isPush;
    const habit: Habit = {
      index,
      kind: isPush ? push : "steer",
      isForce: index >= VELOCITY && !(isSpeed && steady?.isConstant),
      varies: !cycle && !(steady && this.isAlwaysAlike(isSpeed && !isPush)),
      value: steady?.value,
    };
    if (index >= FORCE) {
      const load = index < FORCE + ANGLE ? weight(index - FORCE) : 0;
      habit.kind = Math.abs(this.lastValue + load) < WEIGHT * Math.abs(load) ? "hold" : push;
      // Some engines keep a force from step to step, and a copy of the body has what stands.
      if (left && left === this.values.at(-1))
        return { ...habit, edit: steady && ((step) => steady.change * countBy(steady, step)) };
    } else if (steady?.isConstant && !(isSpeed && steady.value)) habit.kind = "hold";
    if (!steady || (cycle && !isPush)) return { ...habit, edit: cycle, from: end };

    const { value, change, stride } = steady;
    habit.pace = steady;
    if (index >= FORCE) return { ...habit, edit: () => change, key: [change] };
    if (isPush) return { ...habit, edit: (_, body) => body[index] + change, key: [0, change] };
    if (isSpeed || !stride) return { ...habit, edit: () => value, key: [value] };
    return { ...habit, edit: (step) => value + stride * countBy(steady, step) };
  }

  /** The most that it has changed by in a step, for some steps on end. A single jump does not count. */
  topPace(): number {
    const { values } = this;
    let top = 0;
    // A short span sees a body that darts about, and a long one a body that is moved once a frame.
    for (const span of [1, Math.min(FRAME_STEPS, (values.length - 1) >> 1) || 1]) {
      for (let i = 2 * span; i < values.length; i++) {
        const later = Math.abs(values[i] - values[i - span]) / span;
        if (later <= top) continue;
        const earlier = Math.abs(values[i - span] - values[i - 2 * span]) / span;
        top = Math.max(top, Math.min(later, earlier));
      }
    }
    return top;
  }

  /** Repeats the edits of the last lap. */
  private cycle(guide: Series): Edit | undefined {
    const { values, changes, end } = this;
    const lap = guide.currentLap();
    if (!lap || !repeatsEdits(changes, lap, this.rhythm.dense)) return undefined;
    const first = values.length - lap;
    return (step) => {
      const i = first + ((step - end) % lap);
      return changes[i] ? values[i] : undefined;
    };
  }

  private currentLap(): number {
    const { values, lap, end } = this;
    if (this.checked === end) return lap;
    this.checked = end;
    const isDue = end - this.searched > SEARCH_AFTER * values.length;
    if (!isDue && (!lap || lapOf(values, lap))) return lap;
    this.searched = end;
    this.lap = lapOf(values);
    return this.lap;
  }

  /** The latest edits, the pending one included, if they are steady and not overdue. */
  private steady(left: number, pending: number): Steady | undefined {
    const { values, changes, end } = this;
    values.push(left + pending);
    changes.push(pending);
    const steady = steadyOf(values, changes, end + 1);
    values.pop();
    changes.pop();
    return steady && end - steady.last <= Math.ceil(steady.gap) + 1 ? steady : undefined;
  }

  /** Whether all edits made much the same change, or with `byValue` set much the same value. */
  private isAlwaysAlike(byValue: boolean): boolean {
    const { changes } = this;
    const numbers = byValue ? this.values : changes;
    let [least, most] = [Infinity, -Infinity];
    for (let i = 0; i < changes.length; i++) {
      if (!changes[i]) continue;
      least = Math.min(least, numbers[i]);
      most = Math.max(most, numbers[i]);
      if (most > ALIKE * least && least < ALIKE * most) return false;
    }
    return true;
  }
}
