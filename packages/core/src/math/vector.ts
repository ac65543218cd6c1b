/** A point or a vector, in the engine's own units. */
export interface Vec {
  x: number;
  y: number;
}

/** A point or a vector as an input: `{x, y}`, `[x, y]` or a typed array of two. */
export type VecLike = Readonly<Vec> | ArrayLike<number>;

/** The length of (x, y). Many times faster than `Math.hypot`. */
export function norm(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

export function distance(a: Vec, b: Vec): number {
  return norm(a.x - b.x, a.y - b.y);
}

export function dot(a: Vec, b: Vec): number {
  return a.x * b.x + a.y * b.y;
}

export function minus(a: Vec, b: Vec): Vec {
  return { x: a.x - b.x, y: a.y - b.y };
}

/** `a + b * k`. */
export function plus(a: Vec, b: Vec, k = 1): Vec {
  return { x: a.x + b.x * k, y: a.y + b.y * k };
}

/** `v` scaled to the given length. The zero vector stays zero. */
export function withLength(v: Vec, length: number): Vec {
  const k = length / (norm(v.x, v.y) || 1);
  return { x: v.x * k, y: v.y * k };
}

/** `v`, shortened if it is longer than `limit`. */
export function atMost(v: Vec, limit: number): Vec {
  return norm(v.x, v.y) > limit ? withLength(v, limit) : v;
}

/** The point a fraction `t` of the way from `a` to `b`. */
export function between(a: Vec, b: Vec, t: number): Vec {
  return { x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t };
}

/** How far along the line from `a` to `b`, from 0 to 1, it is nearest to `point`. */
export function nearestShare(a: Vec, b: Vec, point: Vec): number {
  const along = minus(b, a);
  return clamp(dot(minus(point, a), along) / dot(along, along) || 0, 0, 1);
}

/** `v` turned a quarter turn. */
export function across(v: Vec): Vec {
  return { x: -v.y, y: v.x };
}

export function setVec(to: Vec, from: Vec): void {
  to.x = from.x;
  to.y = from.y;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export const ZERO: Readonly<Vec> = { x: 0, y: 0 };
