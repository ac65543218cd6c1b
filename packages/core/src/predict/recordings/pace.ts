import { clock, type Deadline, NO_DEADLINE } from "../deadline.js";

/** Keeping the recordings ahead of the game may take a call to this many times its budget. */
const USUAL_SHARE = 1.35;

/**
 * Starting a recording costs more than keeping it up. So after this many calls in a row that had no time for them,
 * one may take a larger share, and the next such call comes after an ever longer gap.
 */
const PATIENCE = 8;
const RARE_SHARE = 4;
const FIRST_GAP = 128;
const LONGEST_GAP = 1024;

/** After that, recording is tried once in this many calls, or as soon as each body has this much more time. */
const RETRY_EVERY = 64;
const MORE_TIME = 1.25;

/** Recordings keep pace with a world that takes up to this many steps between calls. */
const MOST_STRIDE = 16;

/** A run's copying and its first step take this many times the copying alone. */
const RUN_START = 1.5;

/** Each refusal of a run leaves this share of the time that it is expected to take. */
const DOUBT = 0.9;

/** What is paced: a recording. */
interface Paced {
  readonly end: number;
  readonly persistent: boolean;
  readonly members: { readonly size: number };
  /** The milliseconds that its last two timed steps took. The lesser is free of any collection. */
  readonly stepTimes: number[];
  step(): void;
}

/** Cold code is many times slower, and warms only by running. So a program keeps pace at any cost until one of these is used up. */
const warmUp = { bodySteps: 30_000, lateCalls: 120 };

const isCold = () => warmUp.bodySteps > 0 && warmUp.lateCalls > 0;

/**
 * Recordings are of use only while they run ahead of the game, so a call goes past its deadline to start one or to
 * give it a step or two. This says how far, and stops the tries where a budget proves too small.
 */
export class Pace {
  /** True if this call is to record nothing. */
  paused = false;
  deadline = NO_DEADLINE;
  private share = USUAL_SHARE;
  /** Whether this call has lacked the time to keep up, or would have but for cold code. */
  private behind = false;
  private callsBehind = 0;
  private callsToRare = 0;
  private gap = FIRST_GAP;
  private timePerBody = 0;
  /** The milliseconds for each body that the last run of several took to copy them in. */
  private openingTime = 0;
  private now = -1;
  /** The steps that the live world took before the last call that followed any. */
  private stride = 1;
  /** The step at which each recording has kept pace with the game in this call. */
  private floors = new Map<Paced, number>();

  /** To be called as each call begins. */
  begin(deadline: Deadline, bodies: number, now: number): void {
    if (this.now >= 0 && now > this.now) this.stride = Math.min(now - this.now, MOST_STRIDE);
    this.now = now;

    if (this.floors.size) this.floors = new Map();
    const timePerBody = deadline.budget / bodies;
    if (this.behind && isCold()) warmUp.lateCalls--;
    else this.callsBehind = this.behind || this.paused ? this.callsBehind + 1 : 0;
    if (timePerBody > MORE_TIME * this.timePerBody) this.callsBehind = 0;
    if (!this.callsBehind) this.timePerBody = timePerBody;
    const rare = this.callsBehind >= PATIENCE && this.callsToRare <= 0;
    this.callsToRare = rare ? this.gap : Math.max(0, this.callsToRare - 1);
    if (rare) this.gap = Math.min(2 * this.gap, LONGEST_GAP);
    this.share = rare ? RARE_SHARE : USUAL_SHARE;
    this.paused = !rare && this.callsBehind > PATIENCE && this.callsBehind % RETRY_EVERY > 0;
    this.deadline = deadline;
    this.behind = false;
  }

  /** Whether a recording that is wanted up to `to` is to take another step. One that the game caught up with would be lost. */
  hasStepFor(recording: Paced, to: number): boolean {
    const { end, persistent, stepTimes } = recording;
    if (!this.deadline.limited) return end < to;
    const floor = this.floors.get(recording) ?? end + this.stride;
    this.floors.set(recording, floor);
    const nextCall = this.now + this.stride;
    const gains = persistent && end <= Math.min(floor, Math.max(to - 1, nextCall));
    if (!gains && end >= to) return false;
    // It is asked at each step, or it would take several for one piece of work and pass too early.
    if (this.deadline.passed() && !gains) return false;
    const work = Math.min(stepTimes[0], stepTimes[1]);
    return gains && (end < floor || end <= nextCall || isCold())
      ? this.claim(work)
      : this.affords(work);
  }

  step(recording: Paced): void {
    const { stepTimes, members } = recording;
    if (isCold()) warmUp.bodySteps -= members.size;
    const start = this.deadline.limited && clock();
    recording.step();
    if (start === false) return;
    stepTimes[recording.end & 1] = clock() - start;
  }

  /** Whether there is time for a run to copy in this many bodies and to step them. */
  claimRun(bodies: number): boolean {
    if (isCold() || this.affords(RUN_START * bodies * this.openingTime)) return true;
    // Only a run can show that it was timed in cold code or in a collection.
    this.openingTime *= DOUBT;
    return false;
  }

  timeRun(bodies: number, milliseconds: number): void {
    if (bodies > 1) this.openingTime = milliseconds / bodies;
  }

  /** Whether there is time for some milliseconds of work that a recording could do without. */
  affords(work: number): boolean {
    return this.deadline.fits(work, USUAL_SHARE);
  }

  /** Asks for time without which a recording falls behind the game. A refusal counts toward a pause. */
  claim(work: number): boolean {
    if (this.deadline.fits(work, this.share)) return true;
    this.behind = true;
    return isCold();
  }
}
