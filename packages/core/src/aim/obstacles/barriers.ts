import { crossing, type Edge, edgesOf, nearestOn, normalOf, reachOf } from "../../math/outline.js";
import { across, distance, dot, minus, type Vec } from "../../math/vector.js";
import type { Hit } from "../../predict/path.js";
import type { Terrain } from "../../predict/terrain.js";
import type { Launcher } from "../launcher.js";
import type { Arc } from "../solve/arc.js";
import { type Goal, goalsOn } from "../target.js";
import { nearestEdge } from "./faces.js";

/** A goal or an obstacle that moves less than this many radii is still. */
const STILL = 0.25;

/** The most struck edges that arcs are checked against. The latest are kept. */
const MAX_KNOWN = 12;

/** What one call has learnt of the things in its way, so that it need not fly into them again. */
export class Barriers<B> {
  private readonly edges = new Map<B, Edge[]>();
  private readonly struck = new Map<object, Edge | undefined>();
  private readonly known: { edge: Edge; hit: Hit<B | null> }[] = [];
  private readonly carriers = new Map<B, (point: Vec) => Goal<B>>();
  private targetSize?: number;

  constructor(
    private readonly launcher: Launcher<B>,
    /** The target as it was given. */
    private readonly target: Goal<B>,
    private readonly terrain?: Terrain,
  ) {}

  /** Takes note of what stopped a real flight. */
  learn(hit: Hit<B | null>): void {
    const { launcher, known } = this;
    // A rule may let the next shot through, or move the wall.
    if (!hit.body || launcher.mayPass || launcher.ruled || !launcher.affine) return;
    const edge = this.isInPlace(hit, hit.step) && this.edgeOf(hit);
    if (
      edge &&
      known.every((each) => each.edge !== edge) &&
      known.unshift({ edge, hit }) > MAX_KNOWN
    )
      known.pop();
  }

  /** Where an arc goes through an edge that has stopped another, from the same side. It costs no shadow. */
  stopOf(arc: Arc): Hit<B | null> | undefined {
    const { launcher, known, target } = this;
    if (!known.length) return undefined;
    const { track } = launcher.free(arc, arc.n);
    const { xy } = track;
    let last = Math.floor(arc.n);
    let stop: Hit<B | null> | undefined;
    for (const { edge, hit } of known) {
      const normal = normalOf(edge);
      const sign = Math.sign(dot(normal, hit.normal));
      const isBefore = (step: number) =>
        sign *
          ((xy[2 * step] - edge.from.x) * normal.x + (xy[2 * step + 1] - edge.from.y) * normal.y) >
        0;
      for (let step = 2; step <= last; step++) {
        if (isBefore(step) || !isBefore(step - 1)) continue;
        const point = crossing(edge, track.get(step - 1), track.get(step))?.point;
        if (!point || !this.isInPlace(hit, step)) continue;
        stop = { ...hit, point, step };
        this.struck.set(stop, edge);
        last = step;
      }
    }
    if (!stop || !target.body) return stop;
    // The body may touch the target before it comes to the edge.
    this.targetSize ??= reachOf(launcher.surroundings().outlines(target.body, true), target.at(0));
    for (let step = 1; step <= last; step++) {
      const [from, to] = [track.get(step - 1), track.get(step)];
      const range = this.targetSize + launcher.radius + distance(from, to);
      if (distance(to, target.at(step)) <= range) return undefined;
    }
    return stop;
  }

  /**
   * Whether `a` and `b`, which stopped the arcs to a goal of flight times `early` and `late`, are one
   * barrier, which then stops every arc between them.
   */
  join(goal: Goal<B>, a: Hit<B | null>, early: number, b: Hit<B | null>, late: number): boolean {
    const { launcher } = this;
    const { radius } = launcher;
    const steps = [a.step, (a.step + b.step) / 2, b.step];
    const fixed = steps.every((step) => this.isInPlace(a, step) && this.isInPlace(b, step));
    // The body could not fit between them.
    if (distance(a.point, b.point) <= radius) return fixed || Math.abs(a.step - b.step) <= 1;
    const point = goal.at(early);
    if (!fixed || distance(point, goal.at(late)) > STILL * radius) return false;
    if (!a.body && !b.body) return !!this.terrain?.joins(a.point, b.point);

    const [first, second] = [this.edgeOf(a), this.edgeOf(b)];
    if (!first || !second) return false;
    if (first === second) return true;
    // Two edges that meet are one barrier, unless they meet behind the start or beyond the goal.
    const side = across(launcher.acceleration);
    const isBetween = (corner: Vec) =>
      dot(minus(corner, launcher.stepper.start), side) * dot(minus(corner, point), side) < 0;
    const meets = (edge: Edge, other: Edge) =>
      [edge.from, edge.to].some(
        (end) => isBetween(end) && distance(nearestOn(other, end), end) <= radius / 2,
      );
    return meets(first, second) || meets(second, first);
  }

  /** Whether, left alone, the struck part of a body is still where it is now at some step. */
  private isInPlace({ body, point }: Hit<B | null>, step: number): boolean {
    if (!body) return true;
    const pointOf = this.carriers.get(body) ?? goalsOn(this.launcher, body);
    this.carriers.set(body, pointOf);
    return distance(pointOf(point).at(step), point) <= STILL * this.launcher.radius;
  }

  private edgeOf(hit: Hit<B | null>): Edge | undefined {
    const { body, point } = hit;
    if (!body) return undefined;
    if (this.struck.has(hit)) return this.struck.get(hit);
    const edges =
      this.edges.get(body) ?? this.launcher.surroundings().outlines(body).flatMap(edgesOf);
    const nearest = nearestEdge(edges, point);
    this.edges.set(body, edges);
    this.struck.set(hit, nearest);
    return nearest;
  }
}
