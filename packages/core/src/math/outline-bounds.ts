import { type Box, emptyBox, extend } from "./box.js";
import type { Outline } from "./outline.js";

/** The box around some shapes. */
export function boundsOf(outlines: readonly Outline[]): Box {
  const box = emptyBox();
  for (const { points, radius } of outlines) {
    for (const { x, y } of points) extend(box, x - radius, y - radius, x + radius, y + radius);
  }
  return box;
}
