import type { Vec } from "truearc";

export const clamp = (value: number, low: number, high: number) =>
  Math.min(Math.max(value, low), high);

export const plus = (a: Vec, b: Vec): Vec => ({ x: a.x + b.x, y: a.y + b.y });

export const minus = (a: Vec, b: Vec): Vec => ({ x: a.x - b.x, y: a.y - b.y });

export const times = (v: Vec, factor: number): Vec => ({ x: v.x * factor, y: v.y * factor });

export const distance = (a: Vec, b: Vec) => Math.hypot(a.x - b.x, a.y - b.y);

/** The vector in the same direction with this length. The zero vector points right. */
export function withLength(v: Vec, length: number): Vec {
  const now = Math.hypot(v.x, v.y);
  return now ? times(v, length / now) : { x: length, y: 0 };
}

export const atMost = (v: Vec, length: number) =>
  Math.hypot(v.x, v.y) > length ? withLength(v, length) : v;

export const turned = ({ x, y }: Vec, angle: number): Vec => ({
  x: x * Math.cos(angle) - y * Math.sin(angle),
  y: x * Math.sin(angle) + y * Math.cos(angle),
});
