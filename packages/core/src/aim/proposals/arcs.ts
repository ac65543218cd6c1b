// Shots with no bounce, each along an arc to some mark.
import { evenly } from "../../math/sampling.js";
import { clamp, distance, plus, ZERO } from "../../math/vector.js";
import { type Arc, speedOf, timeGrid } from "../arcs/arc.js";
import { meets } from "../arcs/constraint.js";
import { HORIZONS, nearestAllowed, type Solver } from "../arcs/solver.js";
import type { Course, Proposals, Trial } from "../course.js";
import { ifAffordable } from "../effort.js";
import { tried } from "../judge.js";
import type { Stop } from "./barriers.js";

/** The most flights that refining one arc may take. */
const REFINING_RUNS = 12;

/** Refining stops at this share of the allowed noise, or after a flight that leaves this share of the last one's gap. */
const REFINED = 1 / 16;
const SLOW_GAIN = 0.7;

/** A correction that shortens the flight this many times has lost the arc that it was for. */
const SAME_ARC = 4;

/** Flight times are first tried in this ratio, and then halfway between those. */
const FIRST_RATIO = 1.25;

/** No two tries are nearer than this many steps, or than this share of the time where nothing stops them. */
const FINEST = 1 / 4;
const FINEST_UNSTOPPED = 0.03;

/** The most arcs that are tried for one mark. */
const MAX_TRIES = 400;

/** Tries spent on working back from a clear flight time toward the slowest one. */
const BISECTIONS = 3;

/** Arcs are drawn from this share of the slowest one's time to this many times it, or to this many seconds. */
const DRAWN_RANGE = 4;
const DRAWN_SECONDS = 6;
const MAX_DRAWS = 1000;

/** Flies an arc, aims off by what it missed, and solves again, until only rounding is left. */
export function* refine<B>(
  course: Course<B>,
  solver: Solver<B>,
  first: Arc,
  asked = false,
  off = ZERO,
): Proposals<B, Trial<B>> {
  const { launcher, goal, constraint } = course;
  const { mark } = solver;
  const launchOf = (arc: Arc) => nearestAllowed(course, arc, mark.at(arc.n));
  const fly = (arc: Arc) =>
    tried(course, { velocity: launchOf(arc), way: "arc", mark, n: arc.n, asked });
  const plain = yield* fly(first);
  let best = plain;
  for (let run = 1, arc = first, bias = off; run < REFINING_RUNS; run++) {
    const { gap, verdict, error, attempt } = best;
    if (verdict === "stopped" || gap === Infinity) break;
    if (gap <= REFINED * launcher.noise(attempt.velocity, arc.point, arc.n)) break;
    // What the ground takes from a launch is velocity, which holds for any flight time nearby.
    bias = plus(bias, error, 1 / arc.gain);
    arc = solver.arcNear(arc.n, bias);
    if (!(speedOf(arc) < Infinity && arc.n > first.n / SAME_ARC)) break;
    // Cutting a launch down to a limit may turn it.
    if (constraint.project && !meets(constraint, launchOf(arc), arc.point)) break;
    const next = yield* fly(arc);
    if (verdict === "missed" || (next.verdict === "arrived" && next.gap < gap)) best = next;
    if (next.gap > SLOW_GAIN * gap || best !== next) break;
  }
  if (best.verdict === "arrived" || goal.size || !plain.hit?.body || plain.hit.step < first.n)
    return best;
  const brush = yield* tried(course, { ...plain.attempt, way: "brush" });
  return brush.verdict === "arrived" ? brush : best;
}

/** Flies an arc, unless it breaks a limit or a known barrier stops it. */
function* attempt<B>(
  course: Course<B>,
  solver: Solver<B>,
  arc: Arc,
  asked = false,
): Proposals<B, { trial?: Trial<B>; stop?: Stop }> {
  const { barriers, limits } = course;
  if (!limits.allow(arc, arc.point)) return {};
  const stop = asked ? undefined : barriers.stopOf(arc, arc.n);
  if (stop) return { stop };
  const trial = yield* refine(course, solver, arc, asked);
  const hit = trial.verdict === "stopped" && trial.hit;
  return { trial, stop: hit ? ifAffordable(() => barriers.learn(hit, arc, arc.n)) : undefined };
}

/** A target with a size may be reached beside an arc that only grazes what stops it. */
function rulesOut<B>({ goal }: Course<B>, stop?: Stop): boolean {
  return !!stop && (stop.deep || !goal.size);
}

/** The solver's own arcs. `asked` is true if its mark is the one that the options name. */
export function* direct<B>(course: Course<B>, solver: Solver<B>, asked = false): Proposals<B> {
  let covered = true;
  for (const arc of solver.allowedArcs) {
    const { trial, stop } = yield* attempt(course, solver, arc, asked);
    yield trial;
    covered &&= rulesOut(course, stop);
  }
  return covered;
}

const halfway = (a: number, b: number) =>
  Math.abs(a - b) < 2 ? (a + b) / 2 : Math.round((a + b) / 2);

/** Flies an arc at once, where there is already an arrival in hand. Undefined unless it arrives too. */
export function arrivalOf<B>(course: Course<B>, solver: Solver<B>, arc: Arc): Trial<B> | undefined {
  const next = ifAffordable(() => attempt(course, solver, arc).next());
  return next?.done && next.value.trial?.verdict === "arrived" ? next.value.trial : undefined;
}

/** Works back from an arrival toward the slowest arc, as far as the nearest of the times that have `failed`. */
function gentlest<B>(course: Course<B>, solver: Solver<B>, first: Trial<B>, failed: number[]) {
  const slowest = solver.allowedArcs[0]?.n ?? first.n;
  const slower = [...failed, slowest].filter((n) => (n - first.n) * (slowest - first.n) > 0);
  let [best, blocked] = [first, first.n < slowest ? Math.min(...slower) : Math.max(...slower)];
  for (let i = 0; i < BISECTIONS && slower.length && Math.abs(best.n - blocked) >= 2; i++) {
    const n = halfway(best.n, blocked);
    const trial = arrivalOf(course, solver, solver.arcAt(n));
    if (trial && trial.doubts.length <= best.doubts.length) best = trial;
    else blocked = n;
  }
  return best;
}

/**
 * The other flight times to a mark, from coarse to fine and slowest first. Arcs are nested by flight
 * time, so nothing is tried between two that one barrier has stopped.
 */
export function* otherTimes<B>(course: Course<B>, solver: Solver<B>): Proposals<B> {
  const { launcher, barriers } = course;
  const { mark, stepped } = solver;
  const longest = launcher.toSteps(HORIZONS[stepped || mark.moves ? 1 : 2]);
  const spans = solver.spansUpTo(longest);
  const spanOf = (n: number) => spans.find(([from, to]) => n >= from && n <= to);
  const outcomes = new Map<number, { trial?: Trial<B>; stop?: Stop }>();
  const timesTried = () => [...outcomes.keys()].sort((a, b) => a - b);
  // The closed form orders them well enough, and costs no flight.
  const speedAt = (n: number) => speedOf(launcher.toward(mark.at(n), n)) || 0;

  function mayHideGap(early: number, late: number): boolean {
    const [a, b] = [outcomes.get(early)?.stop, outcomes.get(late)?.stop];
    if (spanOf(early) !== spanOf(late) || late - early < FINEST) return false;
    if (!a && !b) return !!outcomes.get(early)?.trial && late > early * (1 + FINEST_UNSTOPPED);
    return !a || !b || mark.moves ? late - early > 1 : !barriers.join(a, b);
  }

  let times = [...new Set([...timeGrid(longest, FIRST_RATIO).filter(spanOf), ...spans.flat()])];
  while (times.length) {
    for (const n of times.sort((a, b) => speedAt(a) - speedAt(b))) {
      if (outcomes.size > MAX_TRIES) return false;
      const outcome = yield* attempt(course, solver, solver.arcAt(n));
      const { trial } = outcome;
      outcomes.set(n, outcome);
      yield trial?.verdict === "arrived" ? gentlest(course, solver, trial, timesTried()) : trial;
    }
    times = timesTried().flatMap((n, i, all) =>
      i && mayHideGap(all[i - 1], n) ? halfway(all[i - 1], n) : [],
    );
  }
  // Longer flights may still get by, unless the last ones were all stopped at one place.
  const stops = timesTried().map((n) => outcomes.get(n)?.stop);
  const [before, last] = stops.slice(-2);
  const isClosed = before && last && distance(last.point, before.point) <= launcher.radius;
  if (stepped || mark.moves || (outcomes.has(longest) && !isClosed)) return false;
  return stops.every((stop) => rulesOut(course, stop));
}

/** Arcs to places that are drawn evenly, at times round the slowest, until some number has been flown. */
export function* drawn<B>(
  course: Course<B>,
  solvers: Solver<B>[],
  flights: number,
): Proposals<B, void> {
  const { launcher, constraint } = course;
  const left = new Set(solvers);
  for (let i = 1, flown = 0; i < MAX_DRAWS && left.size && flown < flights; i++) {
    const solver = solvers[Math.floor(evenly(i) * solvers.length)];
    if (!left.has(solver)) continue;
    const [best] = solver.allowedArcs;
    if (!best || !constraint.anyTime) {
      left.delete(solver);
      yield* direct(course, solver);
      continue;
    }
    const longest = Math.max(DRAWN_RANGE * best.n, launcher.toSteps(DRAWN_SECONDS));
    const spans = solver.spansUpTo(longest);
    const [from, to] = spans[i % spans.length] ?? [best.n, best.n];
    const slowest = clamp(best.n, from, to);
    // A third of the draws are quicker than the slowest arc, and the first is that arc itself.
    const draw = 3 * evenly(i, 3) - 1;
    const [far, share] = draw < 0 ? [Math.max(from, slowest / DRAWN_RANGE), draw] : [to, draw / 2];
    const arc = solver.arcAt(slowest * (far / slowest) ** (share * share));
    const { trial } = yield* attempt(course, solver, arc);
    if (trial) flown++;
    yield trial;
  }
}
