import { minus, norm, plus, type Vec, ZERO } from "../../math/vector.js";
import type { PathBuffer } from "../../predict/path.js";
import { type Arc, type FlownArc, speedOf } from "./arc.js";
import type { Solver } from "./solver.js";

/** The most flights that polishing one arc may take. */
const POLISH_RUNS = 12;

/** Polishing stops at this share of the allowed noise. */
const POLISH_GOAL = 1 / 16;

/** It also stops after a flight that leaves more than this share of the last one's miss. */
const POLISH_GAIN = 0.7;

/** A correction that shortens the flight this many times has lost the arc that it was for. */
const SAME_ARC = 4;

/** Where a rule has turned a flight, it may arrive this many radians off the direction asked for. */
const ARRIVAL_SLACK = 1e-3;

/** Whether a flight that rules may have changed really comes to step `n`, and in the way asked for. */
function endsRight<B>({ launcher, constraint }: Solver<B>, arc: Arc, path: PathBuffer<B>): boolean {
  const { n } = arc;
  if (n % 1 && path.isTeleported(Math.ceil(n))) return false;
  if (!constraint.residual || constraint.project) return true;
  const { vx, vy } = path.track.get(n);
  const perStep = constraint.whole
    ? 2 * speedOf(launcher.acceleration) * launcher.stepper.scheme.b
    : 0;
  const residual = constraint.residual({ ...arc, endX: vx, endY: vy });
  return Math.abs(residual) <= ARRIVAL_SLACK * norm(vx, vy) + perStep;
}

/**
 * Flies an arc, aims off by what it missed, and solves again, until only rounding is left. `fly` may
 * give undefined to end it at once.
 */
export function polish<B>(
  solver: Solver<B>,
  first: Arc,
  fly: (velocity: Vec, n: number) => PathBuffer<B> | undefined,
  firstBias: Vec = ZERO,
): FlownArc | undefined {
  const { constraint, goal, launcher, limits } = solver;
  let best: FlownArc | undefined;
  let least = Infinity;
  let arc = first;
  let bias = firstBias;
  for (let run = 0; run < POLISH_RUNS && Number.isFinite(speedOf(arc)); run++) {
    const { n } = arc;
    const point = goal.at(n);
    const velocity = solver.allowed(arc, point);
    const path = fly(velocity, n);
    if (!path) break;
    const error = minus(point, path.track.get(n));
    const miss = norm(error.x, error.y);
    const worst = Math.max(miss, constraint.peak?.learn(path, velocity) ?? 0);
    if (worst < least) {
      const good =
        worst <= solver.tolerance(arc) &&
        limits.allow(velocity, point) &&
        (!launcher.ruled || endsRight(solver, arc, path));
      best = { velocity, n, miss, exactSteps: path.exactSteps, good, arc, bias };
    }
    if (worst > POLISH_GAIN * least) break;
    least = worst;
    if (worst <= POLISH_GOAL * launcher.noise(velocity, point, n)) break;
    // What the ground takes from a launch is velocity, which holds for any flight time nearby.
    bias = plus(bias, error, 1 / arc.gain);
    arc = solver.arcNear(n, bias);
    if (arc.n < first.n / SAME_ARC) break;
  }
  return best;
}
