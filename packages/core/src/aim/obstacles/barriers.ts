import { type Edge, edgesOf, nearestOn } from "../../math/outline.js";
import { across, distance, dot, minus, type Vec } from "../../math/vector.js";
import type { Hit } from "../../predict/path.js";
import type { Terrain } from "../../predict/terrain.js";
import type { Solver } from "../solve/solver.js";

/** A goal that moves less than this many radii between two flight times leaves their arcs nested. */
const STILL_GOAL = 0.25;

/** Tells whether what stopped two arcs is one barrier, which then stops every arc between them. */
export class Barriers<B> {
  private readonly edges = new Map<B, Edge[]>();
  private readonly struck = new Map<object, Edge | undefined>();

  constructor(
    private readonly solver: Solver<B>,
    private readonly terrain?: Terrain,
  ) {}

  /** `early` and `late` are the flight times of the arcs that were stopped by `a` and `b`. */
  join(a: Hit<B | null>, early: number, b: Hit<B | null>, late: number): boolean {
    const { launcher, goal } = this.solver;
    const { radius } = launcher;
    const stays = ({ body }: Hit<B | null>) => !body || launcher.surroundings().isFixed(body);
    const fixed = stays(a) && stays(b);
    // The body could not fit between them.
    if (distance(a.point, b.point) <= radius) return fixed || Math.abs(a.step - b.step) <= 1;
    const point = goal.at(early);
    if (!fixed || distance(point, goal.at(late)) > STILL_GOAL * radius) return false;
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

  private edgeOf(hit: Hit<B | null>): Edge | undefined {
    const { body, point } = hit;
    if (!body) return undefined;
    if (this.struck.has(hit)) return this.struck.get(hit);
    const edges =
      this.edges.get(body) ?? this.solver.launcher.surroundings().outlines(body).flatMap(edgesOf);
    let [nearest, least]: [Edge | undefined, number] = [undefined, Infinity];
    for (const edge of edges) {
      const gap = distance(nearestOn(edge, point), point);
      if (gap < least) [nearest, least] = [edge, gap];
    }
    this.edges.set(body, edges);
    this.struck.set(hit, nearest);
    return nearest;
  }
}
