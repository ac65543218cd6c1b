import { MAX_STEPS } from "../../input/span.js";
import { distance, ZERO } from "../../math/vector.js";
import type { Hit } from "../../predict/path.js";
import type { Shot } from "../shot.js";
import { speedOf } from "../solve/arc.js";
import type { Clearance } from "./clearance.js";

/** Flight times are first tried in this ratio, then halfway between those, for this many rounds. */
const FIRST_RATIO = 1.25;
const ROUNDS = 7;

/** They go from this share of the best time to this many times it, or to this many seconds. */
const RANGE = 8;
const LONGEST_SECONDS = 12;

/** No two tries are nearer than this, in steps. */
const FINEST = 0.25;

/** The most arcs that are tried, and after the first few the most work, in body steps. */
const MAX_TRIES = 400;
const SURE_TRIES = 16;
const MAX_WORK = 150_000;

/** Tries spent on working back from a clear flight time toward the slowest one. */
const BISECTIONS = 3;

/**
 * The slowest clear shot among the flight times other than `best`, looked for from coarse to fine.
 * Arcs are nested by flight time, so nothing is tried between two that were stopped less than the
 * body's radius apart: it could not fit through.
 */
export function findClearArc<B>(clearance: Clearance<B>, best: number): Shot<B> | undefined {
  const { solver } = clearance;
  const { arcAt, limits, launcher } = solver;
  const { radius } = launcher;
  const surroundings = launcher.surroundings();
  // Null for an arc that breaks the limits.
  const stops = new Map<number, Hit<B | null> | null | undefined>([[best, clearance.blocker]]);
  const stays = ({ body }: Hit<B | null>) => !body || surroundings.isFixed(body);

  function mayHideGap(early: number, late: number): boolean {
    const [a, b] = [stops.get(early), stops.get(late)];
    if (late - early < 2 * FINEST || (a === null && b === null)) return false;
    if (!a || !b || distance(a.point, b.point) > radius) return true;
    return Math.abs(a.step - b.step) > 1 && !(stays(a) && stays(b));
  }

  function attempt(n: number): Shot<B> | undefined {
    const arc = arcAt(n);
    const allowed = limits.allow(arc);
    const shot = allowed ? clearance.attempt(arc, ZERO, true) : undefined;
    stops.set(n, allowed ? clearance.lastBlocker : null);
    return shot;
  }

  const middle = (a: number, b: number) =>
    Math.abs(a - b) >= 2 ? Math.round((a + b) / 2) : (a + b) / 2;
  const last = Math.min(Math.max(best * RANGE, solver.toSteps(LONGEST_SECONDS)), MAX_STEPS);
  let times: number[] = [];
  for (let n = Math.ceil(best / RANGE); n <= last; n = Math.ceil(n * FIRST_RATIO)) times.push(n);

  for (let round = 0; round < ROUNDS; round++) {
    const arcs = times.map(arcAt).sort((a, b) => (speedOf(a) || 0) - (speedOf(b) || 0));
    for (const { n } of arcs) {
      if (stops.size > (launcher.work > MAX_WORK ? SURE_TRIES : MAX_TRIES)) return undefined;
      let shot = attempt(n);
      if (!shot) continue;
      const nearer = [...stops.keys()].filter((other) => (other - n) * (best - n) > 0);
      let blocked = n < best ? Math.min(...nearer) : Math.max(...nearer);
      for (let i = 0; i < BISECTIONS && nearer.length && Math.abs(shot.steps - blocked) >= 2; i++) {
        const between = middle(shot.steps, blocked);
        const slower = attempt(between);
        if (slower) shot = slower;
        else blocked = between;
      }
      return shot;
    }
    const tried = [...stops.keys()].sort((a, b) => a - b);
    times = tried.flatMap((n, i) =>
      i && mayHideGap(tried[i - 1], n) ? middle(tried[i - 1], n) : [],
    );
  }
  return undefined;
}
