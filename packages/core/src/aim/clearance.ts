import { MAX_STEPS } from "../input.js";
import type { Hit, Recording } from "../path.js";
import { between, distance, dot, norm, type Vec, withLength, ZERO } from "../vector.js";
import { Forecast } from "../world/forecast.js";
import type { Arc } from "./arc.js";
import type { Shot } from "./shot.js";
import type { Solver } from "./solver.js";
import type { Surface } from "./surface.js";

/** Steps flown past the arrival, since engines report a touch up to this much later. */
const OVERRUN = 3;

/** A landing counts if its normal is within 45° of the surface's, and this many radii from the spot. */
const SAME_FACE = Math.SQRT1_2;
const SAME_SPOT = 1.5;

/** Samples of `solidAt` in one radius of the body, and the most in one step. */
const SAMPLES_PER_RADIUS = 8;
const MAX_SAMPLES = 256;

/** Whether a hit stops a shot. One in the first step is the ground that the body is leaving. */
export function deflects(hit: Hit<unknown>): boolean {
  return hit.solid && hit.step > 1;
}

/** Tries a solver's arcs in the live world. */
export class Clearance<B> {
  /** What stopped the first arc that was stopped. */
  blocker?: Hit<B | null>;
  /** What stopped the last one, or at least touched it. */
  lastBlocker?: Hit<B | null>;

  constructor(
    readonly solver: Solver<B>,
    private readonly solidAt?: (point: Vec, radius: number) => boolean,
    private readonly surface?: Surface,
  ) {}

  /** Whether a hit is the arrival: on the target body, or on the target surface at the right spot. */
  arrives(hit: Hit<B>, path: Recording<B>): boolean {
    const { surface, solver } = this;
    if (hit.body === solver.goal.body) return true;
    if (!surface || !hit.solid || dot(hit.normal, surface.normal) < SAME_FACE) return false;
    return distance(hit.point, surface.point) <= this.landingRange(path, hit.step);
  }

  /** The shot along an arc, corrected for the ground that it leaves, if it gets there. */
  attempt(arc: Arc, bias: Vec = ZERO): Shot<B> | undefined {
    const { launcher, goal } = this.solver;
    let landed: Shot<B> | undefined;
    const fly = (velocity: Vec, n: number) => {
      const steps = Math.min(n + OVERRUN, MAX_STEPS);
      const path = launcher.real(velocity, steps, (hit) => hit.body === goal.body || deflects(hit));
      const hit = path.hits.at(-1);
      const ground = this.terrainHit(path, Math.min(Math.ceil(n), path.steps));
      const arrived = ground
        ? distance(ground.point, goal.at(ground.step)) <= this.landingRange(path, ground.step)
        : hit && this.arrives(hit, path);
      if (arrived) {
        const miss = distance(launcher.free(velocity, n).track.get(n), goal.at(n));
        landed = launcher.shot(velocity, n, miss, ground ? undefined : hit);
        return undefined;
      }
      const early = ground ?? (hit && deflects(hit) && hit.step <= Math.ceil(n) ? hit : undefined);
      this.lastBlocker = early ?? path.hits.find((each) => each.solid);
      this.blocker ??= early;
      // A touch in the very step of arrival does no harm unless it moves the body.
      return early && (ground || early.step < n) ? undefined : path;
    };
    const trial = this.solver.polish(arc, fly, bias);
    if (landed) return landed;
    if (trial?.good && !this.surface) return launcher.shot(trial.velocity, trial.n, trial.miss);
    if (trial) this.blocker ??= this.firstContact(trial.velocity, trial.n);
    return undefined;
  }

  /** Where a path first enters `solidAt` terrain. Terrain that it starts in does not count. */
  terrainHit(path: Recording<B>, steps: number): Hit<null> | undefined {
    const { solidAt } = this;
    if (!solidAt) return undefined;
    const { radius } = this.solver.launcher.world;
    let from = path.state(0).position;
    let leaving = solidAt(from, radius);
    const start = from;
    for (let step = 1; step <= steps; step++) {
      const state = path.state(step);
      const to = state.position;
      const count = Math.min(
        Math.ceil((SAMPLES_PER_RADIUS * distance(from, to)) / radius),
        MAX_SAMPLES,
      );
      for (let i = 1; i <= count; i++) {
        const point = between(from, to, i / count);
        const solid = solidAt(point, radius);
        leaving &&= solid && distance(point, start) < radius;
        if (solid && !leaving) {
          const normal = withLength(state.velocity, -1);
          return { step, body: null, point, normal, sensor: false, solid: true, state };
        }
      }
      from = to;
    }
    return undefined;
  }

  /** Engines find a contact only at whole steps, so a step's travel is allowed on top. */
  private landingRange(path: Recording<B>, step: number): number {
    const { tolerance, world, stepper } = this.solver.launcher;
    const { vx, vy } = path.track.get(step - 1);
    return tolerance ?? SAME_SPOT * world.radius + norm(vx, vy) * Math.abs(stepper.scheme.c);
  }

  /** A shot into the ground that the body rests on begins no contact, so this asks for any. */
  private firstContact(velocity: Vec, n: number): Hit<B> | undefined {
    const { world, path } = this.solver.launcher;
    let found: Hit<B> | undefined;
    new Forecast(world.context, world.body, {
      ...world.conditions,
      rule(contact) {
        const answer = world.conditions.rule?.(contact);
        const { first: _first, passing: _passing, ...touch } = contact;
        if (answer !== "pass") found ??= { ...touch, sensor: false, solid: true };
        return answer;
      },
    }).run(path, this.solver.launcher.shot(velocity, n, 0), Math.ceil(n));
    return found;
  }
}
