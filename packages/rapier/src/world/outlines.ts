import type * as RAPIER from "@dimforge/rapier2d-compat";
import type { Vec } from "truearc";
import { fail, type Outline, placed } from "truearc/adapter";
import type { Rapier, Shape } from "../engine/internals.js";

/** A half-space stands in as a square of this half-width. Single precision resolves nothing so far out. */
const HORIZON = 1e7;

const polygon = (points: Vec[], radius = 0): Outline => ({ points, radius, closed: true });
const line = (points: Vec[], radius = 0): Outline => ({ points, radius, closed: false });

function corners(minX: number, minY: number, maxX: number, maxY: number): Vec[] {
  return [
    { x: minX, y: minY },
    { x: maxX, y: minY },
    { x: maxX, y: maxY },
    { x: minX, y: maxY },
  ];
}

function pointsOf(flat: ArrayLike<number>): Vec[] {
  return Array.from({ length: flat.length / 2 }, (_, i) => ({
    x: flat[2 * i],
    y: flat[2 * i + 1],
  }));
}

/** Segments as lines, joined up where one starts at the end of the last. */
function chains(points: Vec[], indices: Uint32Array): Outline[] {
  const lines: Outline[] = [];
  for (let i = 0; i < indices.length; i += 2) {
    if (!i || indices[i] !== indices[i - 1]) lines.push(line([points[indices[i]]]));
    lines[lines.length - 1].points.push(points[indices[i + 1]]);
  }
  return lines;
}

export function moved(outline: Outline, origin: Vec, angle: number): Outline {
  return { ...outline, points: outline.points.map(({ x, y }) => placed(x, y, origin, angle)) };
}

/** A shape's outlines in its own frame. */
export function outlinesOf(rapier: Rapier, shape: Shape): Outline[] {
  const { ShapeType } = rapier;
  const border = (shape as Partial<RAPIER.RoundCuboid>).borderRadius;
  switch (shape.type) {
    case ShapeType.Ball:
      return [line([{ x: 0, y: 0 }], (shape as RAPIER.Ball).radius)];
    case ShapeType.Cuboid:
    case ShapeType.RoundCuboid: {
      const { x, y } = (shape as RAPIER.Cuboid).halfExtents;
      return [polygon(corners(-x, -y, x, y), border)];
    }
    case ShapeType.Capsule: {
      const { halfHeight, radius } = shape as RAPIER.Capsule;
      return [line(pointsOf([0, -halfHeight, 0, halfHeight]), radius)];
    }
    case ShapeType.Segment: {
      const { a, b } = shape as RAPIER.Segment;
      return [line([a, b])];
    }
    case ShapeType.Triangle:
    case ShapeType.RoundTriangle: {
      const { a, b, c } = shape as RAPIER.Triangle;
      return [polygon([a, b, c], border)];
    }
    case ShapeType.ConvexPolygon:
    case ShapeType.RoundConvexPolygon:
      return [polygon(pointsOf((shape as RAPIER.ConvexPolygon).vertices), border)];
    case ShapeType.Polyline: {
      const { vertices, indices } = shape as RAPIER.Polyline;
      return chains(pointsOf(vertices), indices);
    }
    case ShapeType.TriMesh: {
      const { vertices, indices } = shape as RAPIER.TriMesh;
      const points = pointsOf(vertices);
      return Array.from({ length: indices.length / 3 }, (_, i) =>
        polygon(Array.from(indices.subarray(3 * i, 3 * i + 3), (index) => points[index])),
      );
    }
    case ShapeType.HeightField: {
      const { heights, scale } = shape as RAPIER.Heightfield;
      const xOf = (i: number) => (i / (heights.length - 1) - 0.5) * scale.x;
      return [line(Array.from(heights, (height, i) => ({ x: xOf(i), y: height * scale.y })))];
    }
    case ShapeType.HalfSpace: {
      const { x, y } = (shape as RAPIER.HalfSpace).normal;
      const below = corners(-HORIZON, -2 * HORIZON, HORIZON, 0);
      return [polygon(below.map((at) => ({ x: at.x * y + at.y * x, y: at.y * y - at.x * x })))];
    }
    case ShapeType.Voxels: {
      const { data, voxelSize: size } = shape as RAPIER.Voxels;
      return pointsOf(data).map(({ x, y }) =>
        polygon(corners(x * size.x, y * size.y, (x + 1) * size.x, (y + 1) * size.y)),
      );
    }
    case ShapeType.Compound: {
      const { shapes, positions, rotations } = shape as RAPIER.Compound;
      return shapes.flatMap((each, i) =>
        outlinesOf(rapier, each).map((outline) => moved(outline, positions[i], rotations[i])),
      );
    }
    default:
      return fail("unsupported", `A collider has a shape of unknown type ${shape.type}.`);
  }
}
