import type { Vec } from "truearc";
import { type ContactPoint, placed, ZERO } from "truearc/adapter";
import { type Collider, FIXED } from "../engine/internals.js";
import type { WorldRef } from "./world-ref.js";

/** A contact that a step has solved, and the normal impulse that it gave. */
export interface Solved extends ContactPoint {
  impulse: number;
}

/** A point of a collider's own frame in world space, where the collider was before the step. */
function placedBefore(worldRef: WorldRef, collider: Collider, local: Vec): Vec {
  const ref = worldRef.ownerOf(collider);
  const { rigid } = ref;
  if (!rigid || ref.type === FIXED)
    return placed(local.x, local.y, collider.translation(), collider.rotation());
  const offset = collider.translationWrtParent() ?? ZERO;
  const { x, y } = placed(local.x, local.y, offset, collider.rotationWrtParent() ?? 0);
  const [centre, state] = [rigid.localCom(), ref.read()];
  return placed(x - centre.x, y - centre.y, state, state.angle);
}

/** The mean of a pair's deepest points, and its normal from `a` toward `b`. Movers' states are from before the step. */
export function solvedContact(worldRef: WorldRef, a: Collider, b: Collider): Solved | undefined {
  // A composite shape's points are in the frames of its pieces.
  const side = [a, b].find((collider) => !worldRef.ownerOf(collider).geometry.composite);
  const points: { at: Vec; gap: number }[] = [];
  let normal: Vec | undefined;
  let [impulse, least] = [0, Infinity];
  worldRef.world.contactPair(a, b, (manifold, flipped) => {
    if (!manifold.numSolverContacts()) return;
    for (let i = 0; i < manifold.numContacts(); i++) {
      const gap = manifold.contactDist(i);
      const local =
        (side === a) === flipped ? manifold.localContactPoint2(i) : manifold.localContactPoint1(i);
      const at =
        side && local ? placedBefore(worldRef, side, local) : manifold.solverContactPoint(0);
      if (at) points.push({ at, gap });
      impulse += manifold.contactImpulse(i);
      if (gap >= least) continue;
      least = gap;
      const { x, y } = manifold.normal();
      normal = flipped ? { x: -x, y: -y } : { x, y };
    }
  });
  const deepest = points.filter(({ gap }) => gap <= least + worldRef.predictionDistance);
  const mean = (axis: "x" | "y") =>
    deepest.reduce((sum, { at }) => sum + at[axis], 0) / deepest.length;
  return normal && { point: { x: mean("x"), y: mean("y") }, normal, impulse };
}
