import { distance } from "../math/vector.js";
import type { Hit } from "../predict/path.js";
import { speedOf } from "./arcs/arc.js";
import { explain } from "./arcs/explain.js";
import { Solver } from "./arcs/solver.js";
import type { Course, Proposals, Trial } from "./course.js";
import { ifAffordable, OUT_OF_BUDGET } from "./effort.js";
import { judge, survives } from "./judge.js";
import type { Spread } from "./options.js";
import { type Earlier, hinted } from "./proposals/hint.js";
import { type Notes, proposals } from "./proposals/proposals.js";
import { onlyRolls } from "./proposals/rolls.js";
import { type Refusal, stoppedBy, TOO_WEAK, UNSURE } from "./refuse.js";
import type { Closest, Shot } from "./shot.js";
import { steadiest } from "./steady.js";
import { mayAvoid, PREFERRING_FLIGHTS } from "./vouch.js";

const nearer = <B>(best: Trial<B> | undefined, next: Trial<B>) =>
  next.gap < (best?.gap ?? Infinity) ? next : best;

/** Has the judge try one proposal after another, and gives the Shot or the reason why there is none. */
export class Finder<B> {
  /** True if the call has given up between two proposals or after the last, so that a later one can go on from there. */
  isPaused = false;
  /** True if an earlier call's arrival no longer holds, so that the search has to begin again. */
  isRefuted = false;
  private readonly notes: Notes<B> = {};
  private proposals?: Proposals<B>;
  // The trials that an answer is made from. Each is the first of its kind, or the nearest.
  private arrived?: Trial<B>;
  private stopped?: Trial<B>;
  private barred?: Trial<B>;
  private slid?: Trial<B>;
  private banked?: Trial<B>;
  private rolled?: Trial<B>;

  constructor(readonly course: Course<B>) {}

  find(hint?: Earlier, spread?: Required<Spread>): Shot<B> | Refusal<B> {
    const { course } = this;
    const { launcher } = course;
    const isResumed = !!this.proposals;
    this.isPaused = false;
    const proved = ifAffordable(() => {
      if (hint && !isResumed) this.take(hinted(course, hint), false);
      if (this.arrived || hint?.only) return undefined;
      this.proposals ??= proposals(course, this.notes);
      const isCovered = this.take(this.proposals, true, isResumed);
      this.isPaused = isCovered === undefined && !this.arrived;
      // What an earlier call has ruled out may have become possible since.
      return isCovered && !isResumed;
    });
    if (this.arrived && !this.confirm(this.arrived)) return OUT_OF_BUDGET;
    if (!this.arrived) return hint?.only ? launcher.effort.spent() : this.whyNot(proved);

    const { trial, chance } = spread
      ? steadiest(course, this.arrived, spread)
      : { trial: this.arrived };
    const shot = this.draft(trial);
    if (chance !== undefined) shot.chance = chance;
    const vouch = () => launcher.vouch(shot, (each) => survives(course, trial, each));
    const answer = spread && chance === undefined ? undefined : ifAffordable(vouch);
    // The next call then has all its time for the checks.
    this.isPaused = !answer;
    return answer ?? { ...launcher.effort.spent(), closest: shot };
  }

  /** Whether an arrival holds in the world as it is now. One that an earlier call has flown is flown again. */
  private confirm({ effort, attempt }: Trial<B>): boolean {
    const { course } = this;
    if (effort === course.launcher.effort) return true;
    const again = ifAffordable(() => judge(course, attempt));
    this.isPaused = !again;
    this.isRefuted = !!again && again.verdict !== "arrived";
    this.arrived = again ?? this.arrived;
    return !this.isPaused && !this.isRefuted;
  }

  /** Takes trials until one will do. Says whether all launches are ruled out, unless the call gives up. */
  private take(
    trials: Proposals<B, unknown>,
    choosy: boolean,
    isResumed = false,
  ): boolean | undefined {
    const { launcher, goal } = this.course;
    const { effort } = launcher;
    for (let last = Infinity; effort.flights < last; ) {
      const { done, value: trial } = trials.next();
      if (done) return trial === true;
      if (!trial && effort.isSpent()) return undefined;
      effort.hasGained = isResumed;
      if (!trial) continue;
      const { verdict, attempt, bar, hit, doubts } = trial;
      if (verdict === "arrived") {
        const goesOn = choosy && mayAvoid(doubts, goal.body);
        if (!this.arrived || doubts.length < this.arrived.doubts.length) this.arrived = trial;
        last = goesOn ? Math.min(last, effort.flights + PREFERRING_FLIGHTS) : 0;
      } else if (!choosy) continue;
      else if (bar) this.barred ??= trial;
      else if (attempt.way === "bank") this.banked = nearer(this.banked, trial);
      else if (attempt.way === "roll" && !goal.stay) this.rolled = nearer(this.rolled, trial);
      else if (verdict === "stopped" && attempt.way === "arc") this.stopped ??= trial;
      else if (goal.stay && hit) this.slid ??= trial;
      // There is no way round code that acts from the first step.
      if (bar?.step === 1) break;
    }
    return false;
  }

  private draft({ attempt, n, error, hit, doubts }: Trial<B>): Closest<B> {
    const { launcher, goal, constraint } = this.course;
    const { velocity, way, mark } = attempt;
    // An arc that touches first is reported as if nothing stopped it.
    const miss =
      way === "arc" && hit ? distance(launcher.endOf(velocity, n), mark.at(n)) : speedOf(error);
    // An engine may report the touch of a body some steps after the arc has got there.
    const isLate = !!hit && !!goal.body && hit.step > Math.ceil(n) && !constraint.steps;
    return launcher.draft(velocity, {
      n: isLate ? hit.step : n,
      miss,
      doubts,
      hit: hit?.body ? (hit as Hit<B>) : undefined,
    });
  }

  /** `proved` is undefined if the call gave up. */
  private whyNot(proved?: boolean): Refusal<B> {
    const { course, notes, barred, banked, rolled } = this;
    const { launcher, goal, bounces, minBounces } = course;
    const hit = this.stopped?.hit;
    const solver = (proved !== undefined && notes.solver) || new Solver(course, goal.mark, false);
    const nearest = ifAffordable(() => solver.closest());
    const closest = banked
      ? this.draft({ ...banked, hit: undefined })
      : nearest && launcher.draft(nearest.velocity, nearest);
    const base = { reason: "not-found", closest, hit } as const;

    if (barred) return { ...base, message: UNSURE, closest: this.draft(barred) };
    if (proved === undefined) return { ...base, ...launcher.effort.spent() };
    if (notes.enclosed) {
      const message = hit ? stoppedBy(hit).message : "Walls enclose the target.";
      return { ...base, reason: "blocked", message, proved };
    }
    if (this.slid) {
      const cause = `slide, roll or bounce off${launcher.ruled ? ", or a rule takes them away" : ""}`;
      const message = `No shot was found that lands on the target and stays. Those that land on it ${cause}.`;
      return { ...base, message, hit: undefined };
    }
    // What an arc along the ground would need says nothing of a roll.
    if (rolled && !bounces && onlyRolls(course)) {
      const why = rolled.hit ? stoppedBy(rolled.hit) : TOO_WEAK;
      return {
        ...why,
        proved,
        closest: this.draft({ ...rolled, hit: undefined }),
        distance: rolled.gap,
      };
    }
    const direct = hit && (solver.allowedArcs.length || !proved) ? stoppedBy(hit) : explain(solver);
    if (bounces) {
      const message = `No bank shot was found that gets there.${minBounces ? "" : ` With no bounce: ${direct.message}`}`;
      return { ...(!minBounces && direct), ...base, message, distance: banked?.gap };
    }
    // A launch that gets there by breaking the constraint has no distance to tell of.
    const shortfall = nearest && !direct.hit ? solver.shortfall() : 0;
    return { ...direct, proved, closest, distance: shortfall || undefined };
  }
}
