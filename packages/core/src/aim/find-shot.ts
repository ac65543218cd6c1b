import { distance } from "../math/vector.js";
import type { Hit } from "../predict/path.js";
import { speedOf } from "./arcs/arc.js";
import { explain } from "./arcs/explain.js";
import { Solver } from "./arcs/solver.js";
import { ifAffordable } from "./effort.js";
import { type Course, judge, type Proposals, type Trial } from "./judge.js";
import type { Spread } from "./options.js";
import { type Earlier, hinted } from "./proposals/hint.js";
import { type Notes, proposals } from "./proposals/proposals.js";
import { type Refusal, stoppedBy, UNSURE } from "./refuse.js";
import type { Closest, Shot } from "./shot.js";
import { steadiest } from "./steady.js";
import { mayAvoid, PREFERRING_FLIGHTS } from "./vouch.js";

/** The trials that an answer is made from. Each is the first of its kind, or the nearest. */
interface Findings<B> extends Notes<B> {
  arrived?: Trial<B>;
  stopped?: Trial<B>;
  barred?: Trial<B>;
  slid?: Trial<B>;
  banked?: Trial<B>;
}

/** Has the judge try one proposal after another, and gives the Shot or the reason why there is none. */
export function findShot<B>(
  course: Course<B>,
  hint?: Earlier,
  spread?: Required<Spread>,
): Shot<B> | Refusal<B> {
  const { launcher, goal } = course;
  const { effort } = launcher;
  const found: Findings<B> = {};

  /** Takes trials until one will do. Returns whether all launches are ruled out. */
  function take(trials: Proposals<B, unknown>, choosy: boolean): boolean | undefined {
    for (let last = Infinity; effort.flights < last; ) {
      const { done, value: trial } = trials.next();
      if (done) return trial === true;
      if (!trial && effort.isSpent()) return undefined;
      if (!trial) continue;
      const { verdict, attempt, bar, hit, gap, doubts } = trial;
      if (verdict === "arrived") {
        const goesOn = choosy && mayAvoid(doubts, goal.body);
        if (!found.arrived || doubts.length < found.arrived.doubts.length) found.arrived = trial;
        last = goesOn ? Math.min(last, effort.flights + PREFERRING_FLIGHTS) : 0;
      } else if (!choosy) continue;
      else if (bar) found.barred ??= trial;
      else if (attempt.way === "bank")
        found.banked = gap < (found.banked?.gap ?? Infinity) ? trial : found.banked;
      else if (verdict === "stopped" && attempt.way === "arc") found.stopped ??= trial;
      else if (goal.stay && hit) found.slid ??= trial;
      // There is no way round code that acts from the first step.
      if (bar?.step === 1) break;
    }
    return false;
  }

  const proved = ifAffordable(() => {
    if (hint) take(hinted(course, hint), false);
    return !found.arrived && !hint?.only && take(proposals(course, found), true);
  });
  if (!found.arrived) return hint?.only ? effort.spent() : whyNot(course, found, proved);

  const { trial, chance } = spread
    ? steadiest(course, found.arrived, spread)
    : { trial: found.arrived };
  const shot = draftOf(course, trial);
  if (spread && chance === undefined) return { ...effort.spent(), closest: shot };
  if (spread) shot.chance = chance;
  const attempt = { ...trial.attempt, n: trial.n };
  const answer = ifAffordable(() =>
    launcher.vouch(shot, (each) => judge(course, attempt, each).verdict === "arrived"),
  );
  return answer ?? { ...effort.spent(), closest: shot };
}

function draftOf<B>(
  { launcher }: Course<B>,
  { attempt, n, error, hit, doubts }: Trial<B>,
): Closest<B> {
  const { velocity, way, mark } = attempt;
  // An arc that touches first is reported as if nothing stopped it.
  const end =
    way === "arc" &&
    hit &&
    (ifAffordable(() => launcher.free(velocity, n).track.get(n)) ?? launcher.at(velocity, n));
  const miss = end ? distance(end, mark.at(n)) : speedOf(error);
  return launcher.draft(velocity, {
    n,
    miss,
    doubts,
    hit: hit?.body ? (hit as Hit<B>) : undefined,
  });
}

/** `proved` is undefined if the call gave up. */
function whyNot<B>(course: Course<B>, found: Findings<B>, proved?: boolean): Refusal<B> {
  const { launcher, goal, bounces, minBounces } = course;
  const { stopped, barred, slid, banked } = found;
  const hit = stopped?.hit;
  const solver = (proved !== undefined && found.solver) || new Solver(course, goal.mark, false);
  const nearest = ifAffordable(() => solver.closest());
  const closest = banked
    ? draftOf(course, { ...banked, hit: undefined })
    : nearest && launcher.draft(nearest.velocity, nearest);
  const base = { reason: "not-found", closest, hit } as const;

  if (barred) return { ...base, message: UNSURE, closest: draftOf(course, barred) };
  if (proved === undefined) return { ...base, ...launcher.effort.spent() };
  if (found.enclosed) {
    const message = hit ? stoppedBy(hit).message : "Walls enclose the target.";
    return { ...base, reason: "blocked", message, proved };
  }
  if (slid) {
    const cause = `slide, roll or bounce off${launcher.ruled ? ", or a rule takes them away" : ""}`;
    const message = `No shot was found that lands on the target and stays. Those that land on it ${cause}.`;
    return { ...base, message, hit: undefined };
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
