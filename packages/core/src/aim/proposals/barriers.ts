import { type Edge, normalOf } from "../../math/outline.js";
import { rootBetween } from "../../math/roots.js";
import { across, distance, dot, minus, plus, type Vec, withLength } from "../../math/vector.js";
import type { Hit } from "../../predict/path.js";
import type { Terrain } from "../../predict/terrain.js";
import type { Launcher } from "../launcher.js";
import type { Surroundings } from "../surroundings.js";

/** Where an arc is stopped. */
export interface Stop {
  point: Vec;
  step: number;
  /** True if what stops it stays where it is. */
  still: boolean;
  /** True if the centre itself would go through, so that every arc within a radius is stopped too. */
  deep: boolean;
  /** The edge of a body that it is on. Terrain has none. */
  edge?: Edge;
}

/** The most struck edges that arcs are checked against. The latest are kept. */
const MAX_KNOWN = 24;

/** An arc is looked at in this many pieces. One that crosses an edge twice within a piece is flown. */
const PIECES = 8;

/** What one call has learnt of the things in its way, so that it need not fly into them again. */
export class Barriers<B> {
  /** Each normal points to the side from which the edge was struck. */
  private readonly known: { edge: Edge; normal: Vec }[] = [];

  constructor(
    private readonly launcher: Launcher<B>,
    private readonly around: Surroundings<B>,
    private readonly terrain?: Terrain,
  ) {}

  /** Takes note of what stopped the real flight of an arc. */
  learn({ body, point, normal, step }: Hit<B | null>, velocity: Vec, n: number): Stop {
    const { launcher, around, known } = this;
    if (!body) return { point, step, still: true, deep: true };
    const still = around.stays(body);
    // A rule may let the next shot through, or move the wall.
    const isSure = still && launcher.affine && !launcher.mayPass && !launcher.ruled;
    const faces = isSure ? around.facesNear(point, launcher.radius, [body]) : [];
    // At a corner, either of two faces may be the one that the arc goes through.
    for (const face of faces.slice(0, 2)) {
      const { from, to } = face.edge;
      // A circle stands in the way as its diameter does.
      const half = withLength(across(normal), distance(from, to) ? 0 : face.outline.radius);
      const edge = { from: minus(from, half), to: plus(to, half) };
      const outward = face.outline.closed && distance(from, to) ? face.normal : normal;
      const side = withLength(normalOf(edge), Math.sign(dot(normalOf(edge), outward)));
      const isKnown = known.some(
        (each) => !distance(each.edge.from, edge.from) && !distance(each.normal, side),
      );
      if (!isKnown && known.unshift({ edge, normal: side }) > MAX_KNOWN) known.pop();
    }
    return this.stopOf(velocity, n) ?? { point, step, still, deep: false };
  }

  /** Where an arc goes through an edge that has stopped another, from the same side. It costs no flight. */
  stopOf(velocity: Vec, n: number): Stop | undefined {
    const { launcher } = this;
    if (!this.known.length) return undefined;
    const times = Array.from({ length: PIECES + 1 }, (_, i) => (n * i) / PIECES || n * 1e-6);
    const points = times.map((step) => launcher.at(velocity, step));
    for (const { edge, normal } of this.known) {
      const height = (point: Vec) =>
        (point.x - edge.from.x) * normal.x + (point.y - edge.from.y) * normal.y;
      for (let i = 1; i <= PIECES; i++) {
        const [before, after] = [height(points[i - 1]), height(points[i])];
        if (before <= 0 || after > 0) continue;
        const curve = (step: number) => height(launcher.at(velocity, step));
        const step = rootBetween(curve, times[i - 1], times[i], before, after, 1e-4);
        const point = launcher.at(velocity, step);
        if (dot(minus(edge.from, point), minus(edge.to, point)) <= 0)
          return { point, step, still: true, deep: true, edge };
      }
    }
    return undefined;
  }

  /** Whether two stops are on one barrier, which then stops every arc between theirs. */
  join(a: Stop, b: Stop): boolean {
    const { launcher, terrain } = this;
    const still = a.still && b.still;
    // The body could not fit between them.
    if (distance(a.point, b.point) <= launcher.radius)
      return still || Math.abs(a.step - b.step) <= 1;
    if (a.edge || b.edge) return a.edge === b.edge;
    return a.deep && b.deep && !!terrain?.joins(a.point, b.point);
  }
}
