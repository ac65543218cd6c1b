import { velocityOf } from "../../flight/track.js";
import {
  type ContactPoint,
  contains,
  type Edge,
  edgesOf,
  nearestOn,
  normalOf,
  type Outline,
  outwardSign,
} from "../../math/outline.js";
import { between, distance, plus, type Vec, withLength } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";

/** A place on a body's outline that the aimed body has room to touch. The normal points out of it. */
export interface Face extends ContactPoint {
  /** How far the aimed body's centre is from it as they touch. */
  reach: number;
}

/** There is room for the body if this share of its inner radius is free. */
const ROOM = 0.9;

/** An engine may see a thin wall only while a circle's rim is inside it, so probes also stand this many radii off. */
export const RIM = 0.98;

/** A circle gets at least this many places. */
const LEAST_ON_CIRCLE = 8;

/** Points along outlines, about `spacing` apart, with their normals. An open line has two sides. */
export function pointsAlong(outlines: Outline[], spacing: number): ContactPoint[] {
  return outlines.flatMap((outline) => {
    const { points, radius, closed } = outline;
    const at = (core: Vec, normal: Vec) => ({ point: plus(core, normal, radius), normal });
    if (points.length === 1) {
      const length = Math.max(LEAST_ON_CIRCLE, 4 * Math.ceil((Math.PI * radius) / 2 / spacing));
      const turn = (2 * Math.PI) / length;
      return Array.from({ length }, (_, i) =>
        at(points[0], { x: Math.cos(i * turn), y: Math.sin(i * turn) }),
      );
    }
    return (closed ? [outwardSign(outline)] : [1, -1]).flatMap((sign) => {
      const found: ContactPoint[] = [];
      for (const edge of edgesOf(outline)) {
        const normal = withLength(normalOf(edge), sign);
        const length = distance(edge.from, edge.to);
        const pieces = Math.ceil(length / spacing);
        // Short edges, as of a polygon that stands for a circle, share their points.
        const last = found.at(-1);
        if (pieces <= 1 && last && distance(last.point, edge.from) < spacing - length) continue;
        for (let i = 0; i <= pieces; i++)
          found.push(at(between(edge.from, edge.to, i / pieces || 0), normal));
      }
      return found;
    });
  });
}

export function lengthOf(outlines: Outline[]): number {
  const round = (outline: Outline) =>
    edgesOf(outline).reduce(
      (sum, { from, to }) => sum + distance(from, to),
      2 * Math.PI * outline.radius,
    );
  return outlines.reduce((sum, outline) => sum + round(outline), 0);
}

/** Those of some points of `body` beside which the aimed body fits, between it and what never moves. */
export function facesAmong<B>(launcher: Launcher<B>, body: B, points: ContactPoint[]): Face[] {
  const surroundings = launcher.surroundings();
  const room = ROOM * surroundings.innerRadius();
  const grown = new Map<B, Outline[]>();
  const solidsOf = (each: B) => {
    const outlines =
      grown.get(each) ??
      surroundings.outlines(each).map((one) => ({ ...one, radius: one.radius + room }));
    grown.set(each, outlines);
    return outlines;
  };
  // A body that moves takes its faces along, to where they may be free.
  const stays = surroundings.isFixed(body);
  const counts = (each: B) =>
    each === body || (stays && !launcher.mayPass && surroundings.isFixed(each));
  const tried = new Map<Outline, boolean>();
  const blocks = (each: B, outline: Outline, point: Vec) => {
    const solid = tried.get(outline) ?? (each === body || stops(launcher, each, point));
    tried.set(outline, solid);
    return solid;
  };
  return points.flatMap(({ point, normal }) => {
    const reach = surroundings.reach(withLength(normal, -1), launcher.stepper.start.angle);
    const centre = plus(point, normal, reach);
    const near = surroundings.bodiesNear(centre, room).filter(counts);
    const taken = near.some((each) =>
      solidsOf(each).some((outline) => contains(outline, centre) && blocks(each, outline, centre)),
    );
    return taken ? [] : { point, normal, reach };
  });
}

/** Whether a body would stop the aimed one at a point. Only the engine knows its filters, so it is asked. */
export function stops<B>(launcher: Launcher<B>, body: B, point: Vec): boolean {
  const surroundings = launcher.surroundings();
  if (surroundings.touches(body)) return true;
  const stopsAt = (from: Vec) =>
    launcher.probe(from).hits.some((hit) => hit.body === body && hit.solid);
  if (stopsAt(point)) return true;
  const edge = nearestEdge(surroundings.outlines(body).flatMap(edgesOf), point);
  const off = RIM * surroundings.innerRadius();
  return (
    !!edge && [off, -off].some((by) => stopsAt(plus(nearestOn(edge, point), normalOf(edge), by)))
  );
}

export function nearestEdge(edges: Edge[], point: Vec): Edge | undefined {
  let nearest: Edge | undefined;
  let least = Infinity;
  for (const edge of edges) {
    const gap = distance(nearestOn(edge, point), point);
    if (gap < least) [nearest, least] = [edge, gap];
  }
  return nearest;
}

/** The most shapes of a target that are tried, to see whether any can be touched. */
const MOST_TRIED_SHAPES = 4;

/** Whether the aimed body touches another that it is put into: at its middle, which may be open air, or at a shape. */
export function isTouchable<B>(launcher: Launcher<B>, body: B, middle: Vec): boolean {
  const surroundings = launcher.surroundings();
  const velocity = velocityOf(surroundings.read(body));
  const touchesAt = (from: Vec) =>
    launcher.probe(from, velocity).hits.some((hit) => hit.body === body);
  if (touchesAt(middle)) return true;
  const shapes = surroundings.outlines(body, true).slice(0, MOST_TRIED_SHAPES);
  return shapes.some(({ points }) => touchesAt(points[0]));
}
