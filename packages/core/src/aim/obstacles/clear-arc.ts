import { MAX_STEPS } from "../../input/span.js";
import { distance, ZERO } from "../../math/vector.js";
import type { Hit } from "../../predict/path.js";
import { ifAffordable } from "../effort.js";
import type { Arrival } from "../launcher.js";
import { speedOf } from "../solve/arc.js";
import type { Clearance } from "./clearance.js";

/** Flight times are first tried in this ratio, and then halfway between those. */
const FIRST_RATIO = 1.25;

/** They go from this share of the best time to this many times it, or to this many seconds. */
const RANGE = 8;
const LONG_SECONDS = 12;

/** Beyond that they go on in this ratio, up to this many seconds, while arcs still climb an obstacle. */
const FAR_RATIO = 2;
const LONGEST_SECONDS = 60;

/** No two tries are nearer than this, in steps. */
const FINEST = 0.25;

/** The most arcs that are tried for one goal. */
const MAX_TRIES = 400;

/** Tries spent on working back from a clear flight time toward the slowest one. */
const BISECTIONS = 3;

const middle = (a: number, b: number) =>
  Math.abs(a - b) >= 2 ? Math.round((a + b) / 2) : (a + b) / 2;

/**
 * The slowest clear shot among the flight times other than `best`, looked for from coarse to fine.
 * Arcs are nested by flight time, so nothing is tried between two that one barrier has stopped.
 */
export function findClearArc<B>(clearance: Clearance<B>, best: number): Arrival<B> | undefined {
  const { solver } = clearance;
  const { limits, launcher } = solver;
  const { barriers } = clearance.finish;
  // Null for an arc that breaks the limits.
  const stops = new Map<number, Hit<B | null> | null | undefined>([[best, clearance.blocker]]);

  function mayHideGap(early: number, late: number): boolean {
    const [a, b] = [stops.get(early), stops.get(late)];
    if (late - early < 2 * FINEST || (a === null && b === null)) return false;
    return !a || !b || !barriers.join(solver.goal, a, early, b, late);
  }

  function attempt(n: number): Arrival<B> | undefined {
    // An arc that a known barrier stops takes no flight.
    launcher.effort.checkTime();
    const arc = solver.arcAt(n);
    const allowed = limits.allow(arc, arc.point);
    const arrival = allowed ? clearance.attempt(arc, ZERO, true) : undefined;
    stops.set(n, allowed ? clearance.lastBlocker : null);
    return arrival;
  }

  function slowestFrom(clear: Arrival<B>, n: number): Arrival<B> {
    const nearer = [...stops.keys()].filter((other) => (other - n) * (best - n) > 0);
    let blocked = n < best ? Math.min(...nearer) : Math.max(...nearer);
    let arrival = clear;
    for (let i = 0; i < BISECTIONS && Math.abs(arrival.n - blocked) >= 2 && nearer.length; i++) {
      const between = middle(arrival.n, blocked);
      const slower = ifAffordable(() => attempt(between));
      if (slower) arrival = slower;
      else blocked = between;
    }
    return arrival;
  }

  /** The next time beyond an end of those tried, if arcs there are still stopped at changing places. */
  function beyond(end: number, inner: number, next: number): number[] {
    const [a, b] = [stops.get(end), stops.get(inner)];
    if (!a || (b && distance(a.point, b.point) <= launcher.radius / 2)) return [];
    if (next > longest) clearance.conclusive = false;
    return next >= 1 && next <= longest ? [next] : [];
  }

  const last = Math.min(Math.max(best * RANGE, launcher.toSteps(LONG_SECONDS)), MAX_STEPS);
  const longest = Math.max(last, launcher.toSteps(LONGEST_SECONDS));
  let times: number[] = [];
  for (let n = Math.ceil(best / RANGE); n <= last; n = Math.ceil(n * FIRST_RATIO)) times.push(n);

  while (times.length) {
    // The closed form orders them well enough, and costs no flight.
    const speedAt = (n: number) => speedOf(launcher.toward(solver.goal.at(n), n)) || 0;
    for (const n of times.sort((a, b) => speedAt(a) - speedAt(b))) {
      if (stops.size > MAX_TRIES) {
        clearance.conclusive = false;
        return undefined;
      }
      const arrival = attempt(n);
      if (arrival) return slowestFrom(arrival, n);
    }
    const tried = [...stops.keys()].sort((a, b) => a - b);
    const [first, end] = [tried[0], tried[tried.length - 1]];
    times = [
      ...tried.flatMap((n, i) => (i && mayHideGap(tried[i - 1], n) ? middle(tried[i - 1], n) : [])),
      ...beyond(first, tried[1], Math.floor(first / FAR_RATIO)),
      ...beyond(end, tried[tried.length - 2], end * FAR_RATIO),
    ];
  }
  return undefined;
}
