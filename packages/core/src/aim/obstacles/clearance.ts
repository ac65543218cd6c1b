import { crossing, edgesOf } from "../../math/outline.js";
import { distance, dot, minus, nearestShare, norm, type Vec, ZERO } from "../../math/vector.js";
import type { Hit, PathBuffer } from "../../predict/path.js";
import type { Terrain } from "../../predict/terrain.js";
import type { Arrival } from "../launcher.js";
import { type Arc, speedOf } from "../solve/arc.js";
import { polish } from "../solve/polish.js";
import type { Solution } from "../solve/solution.js";
import type { Solver } from "../solve/solver.js";
import type { Barriers } from "./barriers.js";
import { isTouchable } from "./faces.js";
import { landingRange, type Surface } from "./surface.js";
import { tunnelled } from "./tunnel.js";

/** Steps flown past the arrival, since engines report a touch up to this much later. */
export const OVERRUN = 3;

/** A body that comes at a face with less than this share of its speed only moves along it. */
const GLANCING = 0.1;

/** Whether a hit stops a shot. One in the first step is the ground that the body is leaving, unless it runs into that. */
export function deflects({ solid, step, approachSpeed, state }: Hit<unknown>): boolean {
  return solid && (step > 1 || approachSpeed > GLANCING * speedOf(state.velocity));
}

/** What is in the way, and what counts as arriving beyond passing through the goal. */
export interface Finish<B> {
  barriers: Barriers<B>;
  terrain?: Terrain;
  /** The surface that the goal stands for. */
  surface?: Surface<B>;
  /** True if the goal's body has to be touched. Otherwise the body is tried out when first it matters. */
  touch?: boolean;
  /** True if the goal's body is a one-way platform, which passing through does not reach. */
  oneWay?: boolean;
}

/** Tries the arcs of one solution in the live world. */
export class Clearance<B> {
  readonly solver: Solver<B>;
  /** What stopped the first arc that was stopped. */
  blocker?: Hit<B | null>;
  /** What stopped the last one, if anything did. */
  lastBlocker?: Hit<B | null>;
  /** False once an arc has failed with nothing in its way, or a search has left some untried. */
  conclusive = true;
  private needsTouch?: boolean;

  constructor(
    readonly solution: Solution<B>,
    readonly finish: Finish<B>,
  ) {
    this.solver = solution.solver;
    this.needsTouch = finish.touch;
  }

  /** Whether a hit is on the target body. */
  touches(hit: Hit<B>): boolean {
    return hit.body === this.solver.goal.body && (hit.solid || hit.sensor || !this.finish.oneWay);
  }

  /** Whether a hit is the arrival: on the target body, or on the target surface at the right spot. */
  arrives(hit: Hit<B>, path: PathBuffer<B>): boolean {
    if (this.touches(hit)) return true;
    return hit.solid && !!this.finish.surface?.isReachedBy(hit, this.landingRange(path, hit.step));
  }

  /** Whether passing the goal is enough. It is not for a body that can be touched. This overwrites the launcher's path. */
  passingCounts(): boolean {
    const { goal, launcher } = this.solver;
    this.needsTouch ??=
      !!goal.body && launcher.collides && isTouchable(launcher, goal.body, goal.at(0));
    return !this.needsTouch;
  }

  /** The first of the solution's own arcs that gets there. Out of range, the closest may still touch. */
  direct(alternative = false): Arrival<B> | undefined {
    const { solution, solver, finish } = this;
    const { best, others, closest } = solution;
    if (best) {
      let arrival = this.attempt(best.arc, best.bias, alternative);
      for (const arc of others) arrival ??= this.attempt(arc, ZERO, alternative);
      return arrival;
    }
    if (!closest || !(solver.goal.body || finish.surface)) return undefined;
    const { velocity, n, arc } = closest;
    if (!solver.keeps(velocity, arc.point)) return undefined;
    const path = this.fly(velocity, n);
    const hit = path.hits.at(-1);
    if (!hit || !this.arrives(hit, path) || finish.terrain?.firstHit(path, hit.step))
      return undefined;
    // Nobody asked for this launch, so it may not be one that is through a wall before the engine sees it.
    const { exactSteps, hits } = path;
    if (hit.step === 1 && hits.some((each) => each.solid && each.body !== hit.body))
      return undefined;
    if (tunnelled(solver.launcher, path, hit.step, hit.body)) return undefined;
    return { ...closest, exactSteps, hit };
  }

  /**
   * The shot along an arc, corrected for the ground that it leaves, if it gets there. One that
   * is an `alternative` to the shot that was asked for must not tunnel.
   */
  attempt(arc: Arc, bias: Vec = ZERO, alternative = false): Arrival<B> | undefined {
    const { solver } = this;
    const { barriers, terrain, surface } = this.finish;
    this.lastBlocker = alternative ? barriers.stopOf(arc) : undefined;
    if (this.lastBlocker) return undefined;
    const { launcher, goal } = solver;
    // A touch comes before the time aimed for, but not by half.
    if ((goal.lastStep?.() ?? Infinity) < arc.n / 2) {
      this.conclusive = false;
      return undefined;
    }
    let landed: Arrival<B> | undefined;
    let brushed: Arrival<B> | undefined;
    let last: PathBuffer<B> | undefined;
    let stop: Hit<B | null> | undefined;
    let touched = false;
    const landsOnTerrain = !!terrain && this.passingCounts();
    const tunnels = (until: number) => {
      const checked = alternative && launcher.collides;
      const wall = checked && last ? tunnelled(launcher, last, until, goal.body) : undefined;
      stop = wall ?? stop;
      return !!wall;
    };
    const fly = (velocity: Vec, n: number) => {
      const path = this.fly(velocity, n);
      const { exactSteps } = path;
      const hit = path.hits.at(-1);
      const arrives = !!hit && this.arrives(hit, path);
      let ground = terrain?.firstHit(path, Math.min(Math.ceil(n), path.steps));
      // It may be touching its target already as it meets the terrain.
      const atOnce = arrives && goal.body && ground?.step === hit.step;
      if (ground && atOnce && distance(ground.point, hit.point) <= launcher.radius)
        ground = undefined;
      const point = goal.at(n);
      const arrived = ground
        ? landsOnTerrain &&
          distance(ground.point, point) <= this.landingRange(path, ground.step) &&
          (ground.step >= n || terrain?.joins(ground.point, point))
        : arrives;
      last = path;
      const { bar } = path;
      if (bar && bar.step > 1 && bar.body !== goal.body && bar.step < (arrives ? hit.step : n)) {
        touched = true;
        return undefined;
      }
      if (arrived) {
        if (tunnels((ground ?? hit)?.step ?? n)) return undefined;
        const miss = distance(launcher.free(velocity, n).track.get(n), point);
        landed = { velocity, n, miss, exactSteps, hit: ground ? undefined : hit };
        return undefined;
      }
      const early = ground ?? (hit && deflects(hit) && hit.step <= Math.ceil(n) ? hit : undefined);
      stop = early;
      touched ||= path.hits.some(deflects);
      if (early && (ground || early.step < n)) return undefined;
      // A touch in the very step of arrival does no harm unless it moves the body.
      if (early && hit) brushed ??= this.brush(velocity, n, hit, path);
      return path;
    };
    const flown = polish(solver, arc, fly, bias);
    if (landed) return landed;
    if (flown?.good && !surface) {
      if (!tunnels(flown.n) && this.passingCounts()) return flown;
    } else if (brushed && !(alternative && this.tunnelsOnTheWayTo(brushed))) return brushed;
    else if (flown && !stop && !touched) stop = this.groundInTheWay(flown.velocity);
    if (stop) barriers.learn(stop);
    this.lastBlocker = stop;
    this.blocker ??= stop;
    this.conclusive &&= !!stop;
    return undefined;
  }

  private fly(velocity: Vec, n: number): PathBuffer<B> {
    return this.solver.launcher.real(
      velocity,
      n + OVERRUN,
      (hit) => this.touches(hit) || deflects(hit),
    );
  }

  /**
   * The arrival at a point so near a surface that the body passes it and lands within one step. The
   * landing moves that step's end, so the line between the steps shows a small miss.
   */
  private brush(
    velocity: Vec,
    n: number,
    hit: Hit<B>,
    path: PathBuffer<B>,
  ): Arrival<B> | undefined {
    const { launcher, goal, constraint } = this.solver;
    if (goal.body || this.finish.surface) return undefined;
    const point = goal.at(n);
    const [from, to] = [path.track.get(hit.step - 1), path.track.get(hit.step)];
    const edges = launcher
      .surroundings()
      .outlinesNear(point, distance(from, point))
      .flatMap(edgesOf);
    const hidden = edges.some((edge) => crossing(edge, from, point));
    if (hidden || dot(minus(point, hit.point), hit.normal) <= 0) return undefined;
    const when = constraint.steps ?? hit.step - 1 + nearestShare(from, to, point);
    const miss = distance(path.track.get(when), goal.at(when));
    if (miss > (launcher.tolerance ?? launcher.radius)) return undefined;
    return { velocity, n: when, miss, exactSteps: path.exactSteps, hit };
  }

  private tunnelsOnTheWayTo({ velocity, n }: Arrival<B>): boolean {
    return !!tunnelled(this.solver.launcher, this.fly(velocity, n), n);
  }

  /** A shot into the ground that the body rests on begins no contact, so this asks for any. */
  private groundInTheWay(velocity: Vec): Hit<B> | undefined {
    const { launcher } = this.solver;
    if (!launcher.collides) return undefined;
    return launcher
      .contacts(velocity, OVERRUN)
      .find((hit) => hit.step === OVERRUN || dot(velocity, hit.normal) <= 0);
  }

  /** Engines find a contact only at whole steps, so a step's travel is allowed on top. */
  landingRange(path: PathBuffer<B>, step: number): number {
    const { vx, vy } = path.track.get(step - 1);
    return landingRange(this.solver.launcher, norm(vx, vy));
  }
}
