// Shots with no bounce, each along an arc to some mark.
import { evenly } from "../../math/sampling.js";
import { clamp, distance, plus, ZERO } from "../../math/vector.js";
import { type Arc, speedOf, timeGrid } from "../arcs/arc.js";
import { HORIZONS, nearestAllowed, type Solver } from "../arcs/solver.js";
import { ifAffordable } from "../effort.js";
import { type Course, judge, type Trial } from "../judge.js";
import type { Barriers, Stop } from "./barriers.js";

/** Yields what came of each launch that it proposes, and returns whether it has ruled out all of its kind. */
export type Proposals<B> = Generator<Trial<B>, boolean>;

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
const FINEST = 1 / 8;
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
export function refine<B>(
  course: Course<B>,
  solver: Solver<B>,
  first: Arc,
  asked = false,
  off = ZERO,
): Trial<B> {
  const { launcher, goal } = course;
  const { mark } = solver;
  const fly = (arc: Arc) => {
    const velocity = nearestAllowed(course, arc, mark.at(arc.n));
    return judge(course, { velocity, way: "arc", mark, n: arc.n, asked });
  };
  const plain = fly(first);
  let best = plain;
  for (let run = 1, arc = first, bias = off; run < REFINING_RUNS; run++) {
    const { gap, verdict, error, attempt } = best;
    if (verdict === "stopped" || gap === Infinity) break;
    if (gap <= REFINED * launcher.noise(attempt.velocity, arc.point, arc.n)) break;
    // What the ground takes from a launch is velocity, which holds for any flight time nearby.
    bias = plus(bias, error, 1 / arc.gain);
    arc = solver.arcNear(arc.n, bias);
    if (!(speedOf(arc) < Infinity && arc.n > first.n / SAME_ARC)) break;
    const next = fly(arc);
    if (verdict === "missed" || (next.verdict === "arrived" && next.gap < gap)) best = next;
    if (next.gap > SLOW_GAIN * gap || best !== next) break;
  }
  if (best.verdict === "arrived" || goal.size || !plain.hit?.body || plain.hit.step < first.n)
    return best;
  const brush = judge(course, { ...plain.attempt, way: "brush" });
  return brush.verdict === "arrived" ? brush : best;
}

/** Proposes the arcs of one call, and keeps what their flights show to be in the way. */
export class Arcs<B> {
  /** True if the constraint leaves the flight time free. */
  readonly anyTime: boolean;

  constructor(
    private readonly course: Course<B>,
    readonly barriers: Barriers<B>,
  ) {
    this.anyTime = !course.constraint.steps && !course.constraint.residual;
  }

  /** The solver's own arcs. `asked` is true if its mark is the one that the options name. */
  *direct(solver: Solver<B>, asked = false): Proposals<B> {
    let covered = true;
    for (const arc of solver.allowedArcs) {
      const { trial, stop } = this.attempt(solver, arc, asked);
      if (trial) yield trial;
      covered &&= this.rulesOut(stop);
    }
    return covered;
  }

  /**
   * The other flight times to a mark, from coarse to fine and slowest first. Arcs are nested by flight
   * time, so nothing is tried between two that one barrier has stopped.
   */
  *otherTimes(solver: Solver<B>): Proposals<B> {
    const { launcher, limits } = this.course;
    const { mark, stepped } = solver;
    const longest = launcher.toSteps(HORIZONS[stepped || mark.moves ? 1 : 2]);
    const spans = (stepped ? [[1, longest]] : solver.allowedSpans())
      .filter(([from]) => from <= longest)
      .map((span) => span.map((n) => clamp(n, Math.min(1, span[1]), longest)));
    const spanOf = (n: number) => spans.find(([from, to]) => n >= from && n <= to);
    // Null for an arc that breaks the limits.
    const stops = new Map<number, Stop | null | undefined>();
    const attempt = (n: number) => {
      const arc = solver.arcAt(n);
      const outcome = limits.allow(arc, arc.point) ? this.attempt(solver, arc) : undefined;
      stops.set(n, outcome ? outcome.stop : null);
      return outcome?.trial;
    };
    const middle = (a: number, b: number) =>
      Math.abs(a - b) < 2 ? (a + b) / 2 : Math.round((a + b) / 2);
    // The closed form orders them well enough, and costs no flight.
    const speedAt = (n: number) => speedOf(launcher.toward(mark.at(n), n)) || 0;
    const mayHideGap = (early: number, late: number) => {
      const [a, b] = [stops.get(early), stops.get(late)];
      if (spanOf(early) !== spanOf(late) || late - early < 2 * FINEST) return false;
      if (!a && !b) return a !== null && late > early * (1 + FINEST_UNSTOPPED);
      return !a || !b || mark.moves ? late - early > 1 : !this.barriers.join(a, b);
    };

    let times = [...new Set([...timeGrid(longest, FIRST_RATIO).filter(spanOf), ...spans.flat()])];
    while (times.length) {
      const speeds = new Map(times.map((n) => [n, speedAt(n)]));
      for (const n of times.sort((a, b) => (speeds.get(a) ?? 0) - (speeds.get(b) ?? 0))) {
        if (stops.size > MAX_TRIES) return false;
        let trial = attempt(n);
        if (trial?.verdict === "arrived") {
          const best = (solver.allowedArcs[0] ?? { n }).n;
          const slower = [...stops.keys(), best].filter((other) => (other - n) * (best - n) > 0);
          let blocked = n < best ? Math.min(...slower) : Math.max(...slower);
          for (
            let i = 0;
            i < BISECTIONS && slower.length && Math.abs(trial.n - blocked) >= 2;
            i++
          ) {
            const time = middle(trial.n, blocked);
            const next: Trial<B> | undefined = ifAffordable(() => attempt(time));
            if (next?.verdict === "arrived" && next.doubts.length <= trial.doubts.length)
              trial = next;
            else blocked = time;
          }
        }
        if (trial) yield trial;
      }
      const tried = [...stops.keys()].sort((a, b) => a - b);
      times = tried.flatMap((n, i) =>
        i && mayHideGap(tried[i - 1], n) ? middle(tried[i - 1], n) : [],
      );
    }
    // Longer flights may still get by, unless the last ones were all stopped at one place.
    const [last, before] = [...stops.keys()].sort((a, b) => b - a).map((n) => stops.get(n));
    const isOpen =
      stops.has(longest) &&
      !(last && before && distance(last.point, before.point) <= launcher.radius);
    return (
      !isOpen && !stepped && !mark.moves && [...stops.values()].every((stop) => this.rulesOut(stop))
    );
  }

  /** Arcs to places and at times that are drawn evenly, until some number of flights has been made. */
  *drawn(solvers: Solver<B>[], flights: number): Generator<Trial<B>> {
    const { launcher, limits } = this.course;
    const spans = new Map<Solver<B>, number[][]>();
    const end = launcher.effort.flights + flights;
    for (
      let i = 0;
      i < (this.anyTime ? MAX_DRAWS : solvers.length) && launcher.effort.flights < end;
      i++
    ) {
      const solver = solvers[this.anyTime ? Math.floor(evenly(i) * solvers.length) : i];
      const [best] = solver.allowedArcs;
      if (!this.anyTime) yield* this.direct(solver);
      if (!this.anyTime || !best) continue;
      const longest = Math.max(DRAWN_RANGE * best.n, launcher.toSteps(DRAWN_SECONDS));
      const allowed =
        spans.get(solver) ?? (solver.stepped ? [[1, longest]] : solver.allowedSpans());
      spans.set(solver, allowed);
      const [from, to] = (allowed[i % allowed.length] ?? [best.n, best.n]).map((n) =>
        clamp(n, best.n / DRAWN_RANGE, longest),
      );
      const arc = solver.arcAt(from * (to / from) ** evenly(i, 3));
      const trial = limits.allow(arc, arc.point) && this.attempt(solver, arc).trial;
      if (trial) yield trial;
    }
  }

  /** Flies an arc, unless a known barrier stops it. */
  attempt(solver: Solver<B>, arc: Arc, asked = false): { trial?: Trial<B>; stop?: Stop } {
    const { barriers, course } = this;
    const stop = asked ? undefined : barriers.stopOf(arc, arc.n);
    if (stop) {
      course.launcher.effort.checkTime();
      return { stop };
    }
    const trial = refine(course, solver, arc, asked);
    const hit = trial.verdict === "stopped" && trial.hit;
    return { trial, stop: hit ? ifAffordable(() => barriers.learn(hit, arc, arc.n)) : undefined };
  }

  /** A target with a size may be reached beside an arc that only grazes what stops it. */
  private rulesOut(stop?: Stop | null): boolean {
    return !!stop && (stop.deep || !this.course.goal.size);
  }
}
