import { MAX_STEPS } from "../../input/span.js";
import { distance, norm, type Vec, ZERO } from "../../math/vector.js";
import type { Hit, PathBuffer } from "../../predict/path.js";
import type { Terrain } from "../../predict/terrain.js";
import type { Shot } from "../shot.js";
import type { Arc } from "../solve/arc.js";
import type { Solver } from "../solve/solver.js";
import type { Surface } from "./surface.js";
import { tunnelled } from "./tunnel.js";

/** Steps flown past the arrival, since engines report a touch up to this much later. */
const OVERRUN = 3;

/** A landing counts if it is this many radii from the spot. */
const SAME_SPOT = 1.5;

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
  private needsTouch?: boolean;

  constructor(
    readonly solver: Solver<B>,
    readonly terrain?: Terrain,
    private readonly surface?: Surface,
  ) {}

  /** Whether a hit is the arrival: on the target body, or on the target surface at the right spot. */
  arrives(hit: Hit<B>, path: PathBuffer<B>): boolean {
    const { surface, solver } = this;
    if (hit.body === solver.goal.body) return true;
    return !!surface && hit.solid && surface.isReachedBy(hit, this.landingRange(path, hit.step));
  }

  /** Whether passing the goal is enough. It is not for a body that is there to be touched. */
  passingCounts(): boolean {
    const { goal, launcher } = this.solver;
    this.needsTouch ??=
      !!goal.body && launcher.hitsAt(goal.at(0)).some((hit) => hit.body === goal.body);
    return !this.needsTouch;
  }

  /**
   * The shot along an arc, corrected for the ground that it leaves, if it gets there. One that
   * is an `alternative` to the shot that was asked for must not tunnel.
   */
  attempt(arc: Arc, bias: Vec = ZERO, alternative = false): Shot<B> | undefined {
    const { terrain, solver } = this;
    const { launcher, goal } = solver;
    let landed: Shot<B> | undefined;
    const tunnels = (until: number) => {
      const wall = alternative && tunnelled(launcher, launcher.path, until, goal.body);
      if (wall) this.lastBlocker = wall;
      return wall;
    };
    const fly = (velocity: Vec, n: number) => {
      const steps = Math.min(n + OVERRUN, MAX_STEPS);
      const path = launcher.real(velocity, steps, (hit) => hit.body === goal.body || deflects(hit));
      const hit = path.hits.at(-1);
      const ground = terrain?.firstHit(path, Math.min(Math.ceil(n), path.steps));
      const point = goal.at(n);
      const arrived = ground
        ? distance(ground.point, point) <= this.landingRange(path, ground.step) &&
          (ground.step >= n || terrain?.joins(ground.point, point))
        : hit && this.arrives(hit, path);
      if (arrived) {
        if (tunnels((ground ?? hit)?.step ?? n)) return undefined;
        const miss = distance(launcher.free(velocity, n).track.get(n), point);
        landed = launcher.shot(velocity, n, miss, ground ? undefined : hit);
        return undefined;
      }
      const early = ground ?? (hit && deflects(hit) && hit.step <= Math.ceil(n) ? hit : undefined);
      this.lastBlocker = early ?? path.hits.find((each) => each.solid);
      this.blocker ??= early;
      // A touch in the very step of arrival does no harm unless it moves the body.
      return early && (ground || early.step < n) ? undefined : path;
    };
    const flown = solver.polish(arc, fly, bias);
    if (landed || !flown) return landed;
    if (flown.good && !this.surface) {
      if (tunnels(flown.n)) return undefined;
      if (this.passingCounts()) return launcher.shot(flown.velocity, flown.n, flown.miss);
    }
    this.blocker ??= launcher.firstContact(flown.velocity, flown.n);
    return undefined;
  }

  /** Engines find a contact only at whole steps, so a step's travel is allowed on top. */
  private landingRange(path: PathBuffer<B>, step: number): number {
    const { tolerance, radius, stepper } = this.solver.launcher;
    const { vx, vy } = path.track.get(step - 1);
    return tolerance ?? SAME_SPOT * radius + norm(vx, vy) * Math.abs(stepper.scheme.c);
  }
}
