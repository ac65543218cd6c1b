import type { CopyTier } from "../adapter/adapter.js";
import type { WorldView } from "../adapter/world-view.js";
import { type Box, emptyBox, extend } from "../math/box.js";
import { boxTree } from "../math/box-tree.js";

/** The world view of an adapter that has no island tier: every shadow holds all of it. */
export function wholeView<B>(copy: CopyTier<B>, timestep: number): WorldView<B> {
  const bodies = copy.bodies();
  let near: WorldView<B>["near"] | undefined;

  function bounds(body: B): Box {
    const box = emptyBox();
    for (const { points, radius } of copy.outlines(body, true)) {
      for (const { x, y } of points) extend(box, x - radius, y - radius, x + radius, y + radius);
    }
    return box;
  }

  return {
    timestep,
    bodies,
    coupling: "all",
    slack: 0,
    activity: (body) => (copy.isFixed?.(body) ? "fixed" : "active"),
    bounds,
    near(box, visit) {
      near ??= boxTree(bodies, bounds);
      near(box, visit);
    },
    links() {},
  };
}
