// Most of a step among Matter's circles, which are polygons, goes into projecting both bodies on every axis
// of both. The overlap on an axis is the sum of two radii less the centres' distance along it, so only axes
// near the line of centres can have the least. Given just those, the engine finds the same collision.
import type { Vec } from "truearc";
import type { Modules } from "./host.js";
import { type Body, emptyList } from "./internals.js";

type Collides = Modules["Collision"]["collides"];

/** With fewer axes than this, a part is tested as quickly as its axes are sorted out. */
const FEWEST_AXES = 5;

/** The share of its radius that is allowed for rounding. Vertices drift by far less in a year of steps. */
const SLACK = 1e-3;

/** The radii of a circle within a part and of one around it, both about the middle of a long diagonal. */
export interface Radii {
  inner: number;
  outer: number;
}

/** Null for a part that they say too little about, or whose axes are not of length 1. */
export function radiiOf({ vertices, axes }: Body): Radii | null {
  if (axes.some(({ x, y }) => !(Math.abs(x * x + y * y - 1) < SLACK * SLACK))) return null;
  const [first, opposite] = [vertices[0], vertices[vertices.length >> 1]];
  const [x, y] = [(first.x + opposite.x) / 2, (first.y + opposite.y) / 2];
  let [inner, outer] = [Infinity, 0];
  for (let i = 0; i < vertices.length; i++) {
    const from = vertices[i];
    const to = vertices[(i + 1) % vertices.length];
    const area = (from.x - x) * (to.y - y) - (from.y - y) * (to.x - x);
    inner = Math.min(inner, area / Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2));
    outer = Math.max(outer, Math.sqrt((from.x - x) ** 2 + (from.y - y) ** 2));
  }
  return inner > outer / 2 ? { inner: inner - SLACK * outer, outer: outer + SLACK * outer } : null;
}

const keptA = emptyList<Vec>();
const keptB = emptyList<Vec>();
const alongA = [Number.NaN];
const alongB = [Number.NaN];
/** From one part's centre to the other's. */
const apart = { x: 0.5, y: 0.5 };

/** Notes how far apart the centres are along each axis, and gives the most. */
function measure(axes: readonly Vec[], along: number[]): number {
  const { x, y } = apart;
  let farthest = 0;
  for (let i = 0; i < axes.length; i++) {
    along[i] = Math.abs(axes[i].x * x + axes[i].y * y);
    farthest = Math.max(farthest, along[i]);
  }
  return farthest;
}

/** Fills `kept` with the axes along which they are at least so far apart. With none, the other part's decide. */
function select(axes: readonly Vec[], along: readonly number[], least: number, kept: Vec[]): Vec[] {
  let count = 0;
  for (let i = 0; i < axes.length; i++) if (!(along[i] < least)) kept[count++] = axes[i];
  while (kept.length > count) kept.pop();
  return kept;
}

/** Spares `Collision.collides` the axes that cannot decide between two round parts of a shadow. */
export function withFewerAxes(
  collides: Collides,
  knownRadii: (part: Body) => Radii | null,
): Collides {
  return (a, b, pairs) => {
    const { axes: axesA, vertices: verticesA } = a;
    const { axes: axesB, vertices: verticesB } = b;
    const first = axesA.length >= FEWEST_AXES && axesB.length >= FEWEST_AXES && knownRadii(a);
    const second = first && knownRadii(b);
    if (!first || !second) return collides(a, b, pairs);

    const oppositeA = verticesA[verticesA.length >> 1];
    const oppositeB = verticesB[verticesB.length >> 1];
    apart.x = (verticesB[0].x + oppositeB.x - verticesA[0].x - oppositeA.x) / 2;
    apart.y = (verticesB[0].y + oppositeB.y - verticesA[0].y - oppositeA.y) / 2;
    const reach = first.outer + second.outer;
    const farthest = Math.max(measure(axesA, alongA), measure(axesB, alongB));
    if (farthest > reach) return null;
    const least = farthest - (reach - first.inner - second.inner);
    a.axes = select(axesA, alongA, least, keptA);
    b.axes = select(axesB, alongB, least, keptB);
    const collision = collides(a, b, pairs);
    a.axes = axesA;
    b.axes = axesB;
    return collision;
  };
}
