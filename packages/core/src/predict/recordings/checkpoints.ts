import type { Checkpoint, Recorder } from "../../adapter/shadow.js";
import { type Box, overlap } from "../../math/box.js";
import type { Deadline } from "../deadline.js";

/** A recording that shots keep meeting saves its state once in this many steps. */
const SAVED_EVERY = 8;

/** It goes on saving for this many live steps after a shot has last met it. */
const WANTED_FOR = 120;

/** One of up to this many bodies also saves before any shot has met it, as one draws near. */
const MOST_SAVED_UNASKED = 200;

/** What decides whether a step is worth saving. */
export interface Prospect {
  /** The region that the prediction under way is about to reach. */
  readonly approach: Box;
  readonly meeting: number;
  readonly deadline: Deadline;
}

/** The recording whose states they are. */
interface Saved {
  readonly end: number;
  readonly members: { readonly size: number };
  /** Whether it is a persistent one in its first call. */
  readonly isNew: boolean;
}

/** Copies of a recording's state at some of its steps, from which a shot can take its bodies in late. */
export class Checkpoints {
  readonly byStep = new Map<number, Checkpoint>();
  private wantedUntil = -1;

  constructor(
    private readonly recording: Saved,
    private readonly prospect: Prospect,
  ) {}

  /** Notes that a shot has met the recording. */
  want(now: number): void {
    this.wantedUntil = now + WANTED_FOR;
  }

  /** Saves the step that has just been recorded, in which `hull` holds all members, if that is worth it. */
  offer<B>(recorder: Recorder<B>, hull: Box, now: number): void {
    const { end, members, isNew } = this.recording;
    const { approach, meeting, deadline } = this.prospect;
    if (!recorder.save || end % SAVED_EVERY) return;
    const isNear = (isNew && overlap(hull, approach)) || end > meeting - 2 * SAVED_EVERY;
    const approached = isNear && members.size <= MOST_SAVED_UNASKED;
    if (!approached && now > this.wantedUntil) return;
    if (deadline.fitsOpening(members.size)) this.byStep.set(end, recorder.save());
  }
}
