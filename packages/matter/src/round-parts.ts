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
interface Radii {
  inner: number;
  outer: number;
}

/** Null for a part that they say too little about, or whose axes are not of length 1. */
function radiiOf({ vertices, axes }: Body): Radii | null {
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

const known = new WeakMap<Body, Radii | null>();
const keptA = emptyList<Vec>();
const keptB = emptyList<Vec>();
/** From one part's centre to the other's. */
const apart = { x: 0.5, y: 0.5 };

/** Only for copies, whose shapes never change. */
function knownRadii(part: Body): Radii | null {
  let radii = known.get(part);
  if (radii === undefined) {
    radii = radiiOf(part);
    known.set(part, radii);
  }
  return radii;
}

/** Keeps the axes along which the centres are within `doubt` of their farthest apart, and gives how far that is. */
function select(axes: readonly Vec[], doubt: number, kept: Vec[]): number {
  const { x, y } = apart;
  let farthest = 0;
  for (let i = 0; i < axes.length; i++) {
    const along = Math.abs(axes[i].x * x + axes[i].y * y);
    if (along > farthest) farthest = along;
  }
  while (kept.length) kept.pop();
  for (let i = 0; i < axes.length; i++)
    if (!(Math.abs(axes[i].x * x + axes[i].y * y) < farthest - doubt)) kept.push(axes[i]);
  return farthest;
}

/** Spares `Collision.collides` the axes that cannot decide between two round parts of a shadow. */
export function withFewerAxes(collides: Collides): Collides {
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
    const doubt = reach - first.inner - second.inner;
    if (select(axesA, doubt, keptA) > reach || select(axesB, doubt, keptB) > reach) return null;
    a.axes = keptA;
    b.axes = keptB;
    const collision = collides(a, b, pairs);
    a.axes = axesA;
    b.axes = axesB;
    return collision;
  };
}
