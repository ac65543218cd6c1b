import type { Vec } from "../math/vector.js";
import { type Habit, habitsOf } from "./habit.js";
import { changeOf, FORCE, POSE, type Reading, SETTINGS, VELOCITY } from "./reading.js";
import { FRAME_STEPS } from "./rhythm.js";
import { Series } from "./series.js";
import { Wrap } from "./wrap.js";

/** In seconds: edits further apart than these have nothing to do with each other. Bodies are often put back. */
const PATIENCE = 5;
const PATIENCE_WITH_PLACING = 1;

/** A body may yet go this many times as fast as it has been seen to. */
const SPURT = 1.5;

/** What the game has done to one body between the latest steps. */
export class History {
  /** The body as the last step left it. */
  left?: Reading;
  /** True if the last edit only took it round the screen. */
  wrapped = false;
  private readonly wraps = [new Wrap(), new Wrap()];
  /** The body as the last step found it. */
  private found?: Reading;
  private readonly series: (Series | undefined)[] = [];
  /** The first step that has not been added. */
  private end = 0;

  constructor(
    /** The step that the last edit, or the launch, came before. */
    public lastEdit: number,
    /** The same for the edit that it starts with, of which no more is known. */
    private readonly first = lastEdit,
  ) {}

  get isEmpty(): boolean {
    return !this.series.length;
  }

  get remembersFriction(): boolean {
    return this.series.some((series) => series?.brake);
  }

  /** Adds a step, which finds the body so. */
  add(step: number, found: Reading, stepsPerSecond: number, limit: number): void {
    const { left = found, series } = this;
    const placed = changeOf(left, found, POSE) || changeOf(left, found, POSE + 1);
    const isSteered = changeOf(left, found, VELOCITY) || changeOf(left, found, VELOCITY + 1);
    this.wrapped = false;
    for (let axis = 0; axis < 2 && this.found && !isSteered; axis++) {
      const jump = changeOf(left, found, axis);
      if (this.wraps[axis].note(left[axis], left[axis] - this.found[axis], jump))
        this.wrapped = !changeOf(left, found, 1 - axis);
    }
    this.found = found;
    this.end = step + 1;
    for (let i = SETTINGS; i >= 0; i--) {
      const change = changeOf(left, found, i);
      if (change && !series[i]) {
        series[i] = new Series();
        if (step - this.first <= FRAME_STEPS) series[i]?.rhythm.note(this.first, 0);
      }
      // Where the body gets to shows its cycle, and how far it may roam.
      if (change && i < SETTINGS) series[i % 3] ??= new Series();
      const each = series[i];
      if (!each) continue;
      each.add(found[i], change, limit);
      if (i >= VELOCITY && i < SETTINGS)
        each.noteSpeed(step, change, left[VELOCITY + (i % 3)], i >= FORCE);
      if (!change) continue;
      const patience = placed && !each.rhythm.dense ? PATIENCE_WITH_PLACING : PATIENCE;
      each.rhythm.note(step, patience * stepsPerSecond);
      this.lastEdit = step;
    }
  }

  /**
   * The body's habits. `found` is the body now, between steps: what the game has already done for the coming step
   * is not to be done again. `weight` gives the force of gravity on it, along x or y.
   */
  habits(found: Reading | undefined, weight: (axis: number) => number): Habit[] {
    const { left = found, end } = this;
    const wraps = this.wraps.flatMap(({ law }, index): Habit[] =>
      law ? [{ index, kind: "push", law }] : [],
    );
    const others = this.series.flatMap((series, index): Habit[] => {
      if (!series || !left || wraps.some((each) => each.index === index)) return [];
      const change = found ? changeOf(left, found, index) : 0;
      const pending = change ? { step: end, value: left[index] + change, change } : undefined;
      const guide = (index < FORCE && this.series[index % 3]) || series;
      const habits = habitsOf({ index, series, guide, end, left: left[index], pending, weight });
      if (!pending) return habits;
      return habits.map((habit) => ({
        ...habit,
        law: (step, ...now) => (step > end ? habit.law?.(step, ...now) : undefined),
      }));
    });
    return [...wraps, ...others];
  }

  /** How far the body may go in a step, along the axes on which its habits vary. */
  roaming(habits: Habit[]): Vec | undefined {
    const [x, y] = [0, 1].map((axis) =>
      habits.some(({ index, varies }) => varies && index % 3 === axis)
        ? SPURT * (this.series[axis]?.topPace() ?? 0)
        : 0,
    );
    return x || y ? { x, y } : undefined;
  }

  forgetLastEdit(): void {
    for (const series of this.series) series?.changes.fill(0, -1);
  }

  /** Forgets all that the game has done, but for some habits. */
  keepOnly(habits: Habit[]): void {
    this.found = undefined;
    for (let i = 0; i < this.series.length; i++)
      if (!habits.some(({ index }) => index === i)) this.series[i] = undefined;
  }
}
