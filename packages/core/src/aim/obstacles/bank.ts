import { velocityOf } from "../../flight/track.js";
import { edgesOf, nearestOn, normalOf } from "../../math/outline.js";
import { evenly } from "../../math/sampling.js";
import {
  atMost,
  between,
  distance,
  dot,
  minus,
  nearestShare,
  plus,
  type Vec,
  withLength,
  ZERO,
} from "../../math/vector.js";
import type { Arrival } from "../launcher.js";
import { speedOf } from "../solve/arc.js";
import { meets } from "../solve/constraint.js";
import { isTeleported } from "../solve/polish.js";
import { type Clearance, deflects } from "./clearance.js";
import { tunnelled } from "./tunnel.js";

/** Limits of the search: rounds of seeds, their size, and how many of each round are refined. */
const ROUNDS = 8;
const SEEDS_PER_ROUND = 96;
const REFINED_PER_ROUND = 6;
const NEWTON_ITERATIONS = 10;

/** The cushions that give the first round, nearest first. */
const MAX_CUSHIONS = 12;

/** Restitutions and shares of the top speed with which each cushion is tried. */
const RESTITUTIONS = [1, 0.5];
const PACES = [1, 0.65, 0.4, 0.22];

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
  const range = distance(start, target) + 20 * launcher.radius;
  const horizon =
    constraint.steps ?? Math.max(launcher.toSteps(BANK_SECONDS), launcher.up ? 2 * slowest.n : 0);
  const brisk = range / Math.abs(scheme.c) / launcher.toSteps(1 / 3);
  const top = Math.min(limits.maxSpeed, Math.max(3 * speedOf(slowest) || 0, brisk));

  // A bank shot may set off away from the target, so limits within the vertical hold on either side.
  const facing = limits.angles.some((angle) => Math.abs(angle) > Math.PI / 2) ? target : undefined;

  function fly(guess: Vec): Pass<B> | undefined {
    const wanted = atMost(guess, 2 * top);
    const velocity = limits.enforce(constraint.project?.(wanted, target) ?? wanted, facing);
    if (!limits.allow(velocity, facing) || !meets(constraint, velocity, target)) return undefined;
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
      if (launcher.ruled && isTeleported(path, step + 1, launcher.radius)) continue;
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
    for (let i = 0; i < NEWTON_ITERATIONS && best.arrival.miss > tolerance / 4; i++) {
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
      if (best.arrival === arrival && i % 2) break;
    }
    return best;
  }

  function mirrorSeeds(): Vec[] {
    const cushions = launcher
      .surroundings()
      .outlinesNear(between(start, target, 0.5), 2 * range)
      .flatMap((outline) =>
        edgesOf(outline).flatMap((edge) => {
          const normal = withLength(
            normalOf(edge),
            Math.sign(dot(normalOf(edge), minus(start, edge.from))),
          );
          const standOff = launcher.radius + outline.radius;
          const height = (point: Vec) => dot(minus(point, edge.from), normal) - standOff;
          if (height(start) <= 0 || height(target) <= 0) return [];
          return RESTITUTIONS.map((restitution) => {
            const share = height(start) / (height(start) + height(target) / restitution);
            return plus(nearestOn(edge, between(start, target, share)), normal, standOff);
          });
        }),
      );
    const detour = (point: Vec) => distance(start, point) + distance(point, target);
    return cushions
      .sort((a, b) => detour(a) - detour(b))
      .slice(0, MAX_CUSHIONS * RESTITUTIONS.length)
      .flatMap((point) =>
        PACES.map((pace) =>
          launcher.toward(
            point,
            peak
              ? peak.step * (2.2 - pace)
              : distance(start, point) / (pace * top * Math.abs(scheme.c)),
          ),
        ),
      );
  }

  const fanSeeds = (round: number) =>
    Array.from({ length: SEEDS_PER_ROUND }, (_, i) => {
      const index = round * SEEDS_PER_ROUND + i;
      const angle = 2 * Math.PI * evenly(index);
      return withLength({ x: Math.cos(angle), y: Math.sin(angle) }, top * evenly(index, 3));
    });

  let nearest: Arrival<B> | undefined;
  for (let round = 0; round < ROUNDS; round++) {
    const passes = (round ? fanSeeds(round) : mirrorSeeds()).flatMap((seed) => fly(seed) ?? []);
    for (const pass of passes
      .sort((a, b) => a.arrival.miss - b.arrival.miss)
      .slice(0, REFINED_PER_ROUND)) {
      const { arrival, velocity } = refine(pass);
      if (arrival.miss <= tolerance) {
        if (!arrival.hit && !clearance.passingCounts()) continue;
        const until = arrival.hit?.step ?? arrival.n;
        if (!tunnelled(launcher, launcher.real(velocity, until), until, goal.body)) return arrival;
        continue;
      }
      if (nearest && arrival.miss >= nearest.miss) continue;
      nearest = arrival;
      launcher.effort.closest = launcher.shot(nearest);
    }
  }
  return nearest;
}
