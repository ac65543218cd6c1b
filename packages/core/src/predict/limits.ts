import { fail } from "../input/error.js";

/** The most body steps (moving bodies times steps) that one path may take: some seconds of work. */
const MAX_BODY_STEPS = 5_000_000;

/** The most that recordings and the paths of one call may hold, at 50 to 100 bytes each. */
export const MAX_KEPT_STEPS = 1_000_000;

export function isWithinLimit(bodies: number, steps: number): boolean {
  return bodies * steps <= MAX_BODY_STEPS;
}

export function limitWork(bodies: number, steps: number): void {
  if (isWithinLimit(bodies, steps)) return;
  fail(
    "over-limit",
    `${steps} steps of ${bodies} moving bodies are over the limit of ${MAX_BODY_STEPS} body steps. Ask for fewer steps, or end the path with maxHits, until or a budget.`,
  );
}

export function limitPaths(paths: number, steps: number): void {
  if (paths * steps <= MAX_KEPT_STEPS) return;
  fail(
    "over-limit",
    `${paths} paths of ${steps} steps are over the limit of ${MAX_KEPT_STEPS} steps in all. Ask for fewer steps, or fewer bodies in also.`,
  );
}
