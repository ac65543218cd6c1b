// What the game does only in answer to a body's state. It cannot be seen in between, so it is remembered until the
// body is in that state and the game lets it be.
import type { Habit } from "./habit.js";
import { FORCE, VELOCITY } from "./reading.js";
import { FRAME_STEPS } from "./rhythm.js";

/** An edit that takes more than this share of the speed stops the body, and is no friction. */
const STRONGEST_BRAKE = 0.15;

/** Friction takes the same share of any speed: its share varies by under this much of what the speed does. */
const IN_PROPORTION = 0.01;

/** Games stop braking a body that is slow. This share of the highest braked speed is not slow. */
const BRISK = 0.1;

/** Friction by hand: a change of one velocity, or a force, that is in proportion to the speed. */
export class Brake {
  habit?: Habit;
  /** True if the last edit was friction. */
  acted = false;
  private last = { step: 0, share: 0, speed: 0 };
  private topSpeed = 0;
  private unbraked = 0;

  constructor(private readonly index: number) {}

  /** Notes the game's change to a body that has this speed. */
  note(step: number, change: number, speed: number): void {
    const { index, last } = this;
    if (!change) {
      if (Math.abs(speed) > BRISK * this.topSpeed && ++this.unbraked > FRAME_STEPS)
        this.habit = undefined;
      return;
    }
    const share = change / speed;
    const slack = IN_PROPORTION * Math.min(Math.abs(speed / last.speed - 1), 1);
    const slows = share < 0 && (index >= FORCE || share > -STRONGEST_BRAKE);
    this.last = { step, share, speed };
    this.acted = slows && Math.abs(share / last.share - 1) < slack;
    if (!this.acted) return;
    const gap = Math.min(step - last.step, FRAME_STEPS);
    const factor = index < FORCE ? 1 + share : share;
    this.topSpeed = Math.max(Math.abs(speed), this.habit ? this.topSpeed : 0);
    this.unbraked = 0;
    this.habit = {
      index,
      kind: "push",
      isForce: true,
      pace: { last: step, gap },
      edit: (_, body) => factor * body[VELOCITY + (index % 3)] || undefined,
      key: [factor],
    };
  }
}

/** A move back by this many steps' travel is a jump across the screen. */
const ACROSS = 10;

/** Places agree to within this many steps' travel. A frame may take several. */
export const SAME_PLACE = 4;

/** A body that leaves by one edge of the screen and comes back by the other, along one axis. */
export class Wrap {
  habit?: Habit;
  /** The upper edge, and how far the lower is from it. */
  private edge = 0;
  private span = 0;

  constructor(private readonly index: number) {}

  /** Notes a step that took the body `stride` on to `at`, from where the game moved it by `jump`. Says if that was a wrap. */
  note(at: number, stride: number, jump: number): boolean {
    const { index } = this;
    const slack = SAME_PLACE * Math.abs(stride);
    if (!stride || jump / stride >= -ACROSS) {
      const isBeyond = at > this.edge + slack || at < this.edge - this.span - slack;
      if (!jump && isBeyond) [this.habit, this.span] = [undefined, 0];
      return false;
    }
    const [span, edge] = [Math.abs(jump), Math.max(at, at + jump) - stride / 2];
    const isAgain = Math.abs(span - this.span) <= slack && Math.abs(edge - this.edge) <= slack;
    const edit: Habit["edit"] = (_, { [index]: place }) =>
      place > edge ? place - span : place < edge - span ? place + span : undefined;
    this.habit = isAgain ? { index, kind: "push", edit, key: [edge, span] } : undefined;
    this.span = span;
    this.edge = edge;
    return true;
  }
}
