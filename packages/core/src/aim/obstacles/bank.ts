import { velocityOf } from "../../flight/track.js";
import {
  atMost,
  between,
  distance,
  dot,
  minus,
  nearestShare,
  plus,
  type Vec,
  ZERO,
} from "../../math/vector.js";
import type { Arrival } from "../launcher.js";
import { speedOf } from "../solve/arc.js";
import { meets } from "../solve/constraint.js";
import { fanSeed, mirrorSeeds } from "./bank-seeds.js";
import { type Clearance, deflects } from "./clearance.js";
import { tunnelled } from "./tunnel.js";

/** Seeds are flown in batches of this many, and the best that is left is refined after each. */
const BATCH = 12;
const MAX_SEEDS = 1000;
const NEWTON_ITERATIONS = 10;

/** Refining stops after two rounds that each leave more than this share of the miss, or one if it is far off. */
const SLOW_SHARE = 0.9;

/** Seeds that are this share of the top speed apart, or less, are one. */
const SAME_SEED = 0.02;

/**
 * The flights after which the search gives up, if its nearest pass is still further off than a share of
 * the way to the target. Most shots that exist are found in the first few dozen.
 */
const PATIENCE = [
  { flights: 45, share: 0.3 },
  { flights: 240, share: 0.1 },
  { flights: 480, share: 0 },
];

/** Those are for each bounce allowed, up to this many. */
const PATIENT_BOUNCES = 4;

/** A bank shot is followed for this long, or for twice the time of the slowest direct one. */
const BANK_SECONDS = 4;

/** The nudge that measures slopes, as a share of the speed. Contacts are too rough for less. */
const NUDGE = 4e-3;

interface Pass<B> {
  velocity: Vec;
  /** From the target to the nearest point of the path. */
  offset: Vec;
  arrival: Arrival<B>;
}

/**
 * Finds a shot that passes the goal after `fewest` to `most` bounces. Mirror images in nearby
 * surfaces give the first guesses and an even fan of launches the rest; the engine's own bounces
 * then correct them. Returns the nearest pass, good or not.
 */
export function bank<B>(
  clearance: Clearance<B>,
  fewest: number,
  most: number,
  tolerance: number,
): Arrival<B> | undefined {
  const { solver } = clearance;
  const { launcher, goal, constraint, limits } = solver;
  const { start, scheme } = launcher.stepper;
  const { peak } = constraint;
  const slowest = solver.slowest();
  const target = goal.at(constraint.steps ?? (launcher.up ? slowest.n : 0));
  const way = distance(start, target);
  const range = way + 20 * launcher.radius;
  const horizon =
    constraint.steps ?? Math.max(launcher.toSteps(BANK_SECONDS), launcher.up ? 2 * slowest.n : 0);
  const brisk = range / Math.abs(scheme.c) / launcher.toSteps(1 / 3);
  const top = Math.min(limits.maxSpeed, Math.max(3 * speedOf(slowest) || 0, brisk));

  // A bank shot may set off away from the target, so limits within the vertical hold on either side.
  const facing = limits.angles.some((angle) => Math.abs(angle) > Math.PI / 2) ? target : undefined;

  function allowed(guess: Vec): Vec | undefined {
    const wanted = atMost(guess, 2 * top);
    const velocity = limits.enforce(constraint.project?.(wanted, target) ?? wanted, facing);
    return limits.allow(velocity, facing) && meets(constraint, velocity, target)
      ? velocity
      : undefined;
  }

  function fly(guess: Vec): Pass<B> | undefined {
    const velocity = allowed(guess);
    if (!velocity) return undefined;
    const path = launcher.real(
      velocity,
      horizon,
      (hit, hits) => clearance.touches(hit) || hit === hits.filter(deflects)[most],
    );
    const { exactSteps } = path;
    const bounces = path.hits.filter(deflects);
    // A shot that bounces on its way up never reaches the apex that was asked for.
    if (peak && bounces[0]?.step <= peak.step) return undefined;
    const last = path.hits.at(-1);
    const wall = clearance.finish.terrain?.firstHit(path, path.steps)?.step ?? Infinity;
    if (last && last.step < wall && clearance.arrives(last, path)) {
      if (bounces.filter((hit) => hit !== last).length < fewest) return undefined;
      // A touch comes before the time that was asked for, by which the centres are to meet.
      const n = constraint.steps ?? last.step;
      const before = path.track.get(last.step - 1);
      // A sweep may have cut the last move short, so that only the velocity tells the pace.
      const onward = launcher.stepper.sweeps
        ? plus(before, velocityOf(before), scheme.c * (n - last.step + 1))
        : between(path.track.get(Math.max(last.step - 2, 0)), before, n - last.step + 2);
      const offset = constraint.steps ? minus(onward, goal.at(n)) : ZERO;
      return {
        velocity,
        offset,
        arrival: { velocity, n, miss: speedOf(offset), exactSteps, hit: last },
      };
    }
    const from = bounces[Math.max(fewest, 1) - 1]?.step ?? Infinity;
    const to = Math.min(path.steps, (bounces[most]?.step ?? Infinity) - 1, wall - 1);
    const offsetAt = (n: number) => minus(path.track.get(n), goal.at(n));
    let [best, least] = [0, Infinity];
    for (let step = from; step < to; step++) {
      if (path.isTeleported(step + 1)) continue;
      const [here, next] = [offsetAt(step), offsetAt(step + 1)];
      const t = nearestShare(here, next, ZERO);
      const gap = speedOf(between(here, next, t));
      if (gap < least) [best, least] = [step + t, gap];
    }
    const n = constraint.steps ?? best;
    if (n < from || n > to) return undefined;
    const offset = offsetAt(n);
    return { velocity, offset, arrival: { velocity, n, miss: speedOf(offset), exactSteps } };
  }

  /** Newton's method on the signed distance, taking the smallest change of launch that cancels it. */
  function refine(seed: Pass<B>): Pass<B> {
    let best = seed;
    for (
      let i = 0, slow = 0;
      i < NEWTON_ITERATIONS && slow < 2 && best.arrival.miss > tolerance / 4;
      i++
    ) {
      const { velocity, offset, arrival } = best;
      const nudge = NUDGE * speedOf(velocity) * (i % 2 ? -1 : 1);
      const slope = (x: number, y: number) => {
        const moved = fly(plus(velocity, { x, y }, nudge));
        if (moved && moved.arrival.miss < best.arrival.miss) best = moved;
        return moved ? (dot(moved.offset, offset) / arrival.miss - arrival.miss) / nudge : 0;
      };
      const gradient = { x: slope(1, 0), y: slope(0, 1) };
      for (const share of [1, 0.5, 0.2]) {
        const next = fly(
          plus(velocity, gradient, (-share * arrival.miss) / dot(gradient, gradient)),
        );
        if (next && next.arrival.miss < best.arrival.miss) best = next;
        if (next && next.arrival.miss < arrival.miss) break;
      }
      slow =
        best.arrival.miss > SLOW_SHARE * arrival.miss
          ? slow + (arrival.miss > PATIENCE[0].share * way ? 2 : 1)
          : 0;
    }
    return best;
  }

  const { effort } = launcher;
  const before = effort.flights;
  const mirrors = mirrorSeeds(solver, target, range, top);
  const seeds: Vec[] = [];
  const passes: Pass<B>[] = [];
  let nearest: Arrival<B> | undefined;
  const isHopeless = () =>
    PATIENCE.some(
      ({ flights, share }) =>
        effort.flights - before >= flights * Math.min(most, PATIENT_BOUNCES) &&
        (nearest?.miss ?? Infinity) > share * way,
    );

  // With a budget, the game has said how long the search may go on.
  for (let i = 0, fanned = 0; i < MAX_SEEDS && (effort.hasBudget || !isHopeless()); i++) {
    const seed = allowed((i % 2 ? undefined : mirrors.shift()) ?? fanSeed(++fanned, top));
    const isNew = seed && seeds.every((each) => distance(each, seed) > SAME_SEED * top);
    const pass = isNew && seeds.push(seed) && fly(seed);
    if (pass) passes.push(pass);
    // Narrow limits leave few seeds that differ, so the last draws refine what is left.
    if (!(isNew && seeds.length % BATCH === 0) && i < MAX_SEEDS - BATCH) continue;
    const best = passes.sort((a, b) => a.arrival.miss - b.arrival.miss).shift();
    if (!best) continue;
    const { arrival, velocity } = refine(best);
    if (arrival.miss <= tolerance) {
      if (!arrival.hit && !clearance.passingCounts()) continue;
      const until = arrival.hit?.step ?? arrival.n;
      if (!tunnelled(launcher, launcher.real(velocity, until), until, goal.body)) return arrival;
    } else if (!nearest || arrival.miss < nearest.miss) {
      nearest = arrival;
      effort.closest = launcher.shot(nearest);
    }
  }
  return nearest;
}
