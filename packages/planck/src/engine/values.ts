// planck's shapes and other values, as they are at run time.
import type { Vec } from "truearc";

export interface Transform {
  p: Vec;
  q: { s: number; c: number };
}

export interface Aabb {
  lowerBound: Vec;
  upperBound: Vec;
  set(from: Aabb): void;
}

export interface Sweep {
  localCenter: Vec;
  c: Vec;
  a: number;
  c0: Vec;
  a0: number;
  alpha0: number;
  set(from: Sweep): void;
  forward(): void;
}

export interface Shape {
  m_type: "circle" | "edge" | "polygon" | "chain";
  m_radius: number;
  m_p: Vec;
  m_vertex1: Vec;
  m_vertex2: Vec;
  m_vertices: Vec[];
  m_count: number;
  /** The ghost vertices of an edge, and of a chain. */
  m_vertex0: Vec;
  m_vertex3: Vec;
  m_hasVertex0: boolean;
  m_hasVertex3: boolean;
  m_prevVertex: Vec;
  m_nextVertex: Vec;
  m_hasPrevVertex: boolean;
  m_hasNextVertex: boolean;
  _setAsBox?(halfWidth: number, halfHeight: number): void;
  computeAABB(into: Aabb, transform: Transform, childIndex: number): void;
}

export interface Manifold {
  type: number;
  pointCount: number;
  points: { normalImpulse: number; tangentImpulse: number; id: { key: number } }[];
  recycle(): void;
  set(from: Manifold): void;
}

export interface TimeStep {
  dt: number;
  inv_dt: number;
  inv_dt0: number;
  velocityIterations: number;
  positionIterations: number;
  reset(dt: number): void;
}
