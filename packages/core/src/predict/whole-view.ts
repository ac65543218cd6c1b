import type { CopyTier } from "../adapter/adapter.js";
import type { WorldView } from "../adapter/world-view.js";
import { boxTree } from "../math/box-tree.js";
import { boundsOf } from "../math/outline-bounds.js";

/** The world view of an adapter that has no island tier: every shadow holds all of it. */
export function wholeView<B>(copy: CopyTier<B>, timestep: number): WorldView<B> {
  const bodies = copy.bodies();
  let near: WorldView<B>["near"] | undefined;

  const bounds = (body: B) => boundsOf(copy.outlines(body, true));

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
