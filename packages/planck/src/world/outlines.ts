import type { Vec } from "truearc";
import { type Outline, placed } from "truearc/adapter";
import type { Body, Shape } from "../engine/internals.js";
import { listOf } from "../engine/lists.js";

/** A shape's corners in its body's frame. */
export function cornersOf(shape: Shape): Vec[] {
  if (shape.m_type === "circle") return [shape.m_p];
  if (shape.m_type === "edge") return [shape.m_vertex1, shape.m_vertex2];
  return shape.m_vertices.slice(0, shape.m_count);
}

export function outlines(body: Body, sensors = false): Outline[] {
  return listOf(body.m_fixtureList)
    .filter((fixture) => sensors || !fixture.m_isSensor)
    .map(({ m_shape: shape }) => ({
      points: cornersOf(shape).map(({ x, y }) => placed(x, y, body.m_xf.p, body.m_sweep.a)),
      radius: shape.m_radius,
      closed: shape.m_type === "polygon",
    }));
}
