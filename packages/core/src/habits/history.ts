import type { Vec } from "../math/vector.js";
import type { Habit } from "./habit.js";
import { changeOf, FORCE, isChanged, POSE, type Reading, SETTINGS, VELOCITY } from "./reading.js";
import { Brake, Wrap } from "./reflexes.js";
import { FRAME_STEPS } from "./rhythm.js";
import { Series } from "./series.js";

/** In seconds: edits further apart than these have nothing to do with each other. Bodies are often put back. */
const PATIENCE = 5;
const PATIENCE_WITH_PLACING = 1;

/** A body may yet go this many times as fast as it has been seen to. */
const SPURT = 1.5;

/** What the game has done to one body between the latest steps. */
export class History {
  /** The body as the last step left it. */
  left?: Reading;
  /** True if the last edit put it elsewhere, other than by taking it round the screen. */
  placed = false;
  /** The body as the last step found it. */
  private found?: Reading;
  /** These are in the order of a Reading, for the numbers that have been edited. */
  private readonly series: (Series | undefined)[] = [];
  private readonly brakes: (Brake | undefined)[] = [];
  private readonly wraps = [new Wrap(POSE), new Wrap(POSE + 1)];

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
    return this.brakes.some((brake) => brake?.habit);
  }

  /** Adds a step, which finds the body so. */
  add(step: number, found: Reading, stepsPerSecond: number, limit: number): void {
    const { left = found, series, brakes } = this;
    const moved = isChanged(left, found, POSE);
    this.placed = moved;
    for (let axis = 0; axis < 2 && this.found && !isChanged(left, found, VELOCITY); axis++) {
      const jump = changeOf(left, found, axis);
      if (this.wraps[axis].note(left[axis], left[axis] - this.found[axis], jump))
        this.placed = !!changeOf(left, found, 1 - axis);
    }
    this.found = found;
    for (let i = SETTINGS; i >= 0; i--) {
      const change = changeOf(left, found, i);
      if (change && !series[i]) {
        series[i] = new Series(i);
        if (step - this.first <= FRAME_STEPS) series[i]?.rhythm.note(this.first, 0);
        if (i >= VELOCITY && i < SETTINGS) brakes[i] = new Brake(i);
      }
      // Where the body gets to shows its cycle, and how far it may roam.
      if (change && i < SETTINGS) series[i % 3] ??= new Series(i % 3);
      const each = series[i];
      if (!each) continue;
      each.add(step, found[i], change, limit);
      brakes[i]?.note(step, change, left[VELOCITY + (i % 3)]);
      if (!change) continue;
      const patience = moved && !each.rhythm.dense ? PATIENCE_WITH_PLACING : PATIENCE;
      each.rhythm.note(step, patience * stepsPerSecond);
      this.lastEdit = step;
    }
  }

  /**
   * The body's habits before step `now`. `found` is the body at present, between steps: what the game has already
   * done for the coming step is not to be done again. `weight` gives the force of gravity on it, along x or y.
   */
  habits(now: number, found: Reading | undefined, weight: (axis: number) => number): Habit[] {
    const { left = found, series } = this;
    const habits: Habit[] = [];
    for (let i = 0; left && i <= SETTINGS; i++) {
      const [own, brake, wrap] = [series[i], this.brakes[i], this.wraps[i]?.habit];
      if (wrap) habits.push(wrap);
      if (wrap || !own) continue;
      const pending = found ? changeOf(left, found, i) : 0;
      const guide = (i < FORCE && series[i % 3]) || own;
      // A velocity may have two habits: friction, and a hold for as long as that lasts.
      const other =
        brake?.habit && brake.acted ? undefined : own.habit(guide, left[i], pending, weight);
      for (const habit of [brake?.habit, other])
        if (habit) habits.push(pending ? { ...habit, from: now + 1 } : habit);
    }
    return habits;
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

  /** Forgets all that a launch ends. With `byGame`, the launch was the last edit. */
  launched(now: number, byGame: boolean, weight: (axis: number) => number): void {
    const { series, brakes } = this;
    for (const each of byGame ? series : []) each?.changes.fill(0, -1);
    const habits = this.habits(now, undefined, weight);
    this.found = undefined;
    for (let i = 0; i < series.length; i++) {
      if (!habits.some(({ index, kind }) => index === i && kind === "push"))
        series[i] = brakes[i] = undefined;
    }
  }
}
