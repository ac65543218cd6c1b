import { ancestor } from "../engine/classes.js";
import type { Body, Broadphase } from "../engine/internals.js";

/** The base class of broadphases, which says what kinds of body collide. */
interface PairRules {
  canCollide(a: Body, b: Body): boolean;
}

/**
 * Gives what finds the pairs of a sweep-and-prune broadphase that goes by boxes, in the engine's order. The engine asks
 * all its questions of each pair that overlaps along the axis. Most are apart across it, which a list of edges tells.
 */
export function quickSweep(broadphase: Broadphase, list: Body[]): () => Body[] {
  const rules = ancestor(broadphase, 0).constructor as unknown as PairRules;
  const { result } = broadphase;
  /** For each body of the list: its two edges along the axis, and its two across. */
  let edges = new Float64Array(0);

  return () => {
    const along = broadphase.axisIndex;
    const end = 4 * list.length;
    if (edges.length < end) edges = new Float64Array(2 * end);
    while (result.pop());
    for (const body of list) if (body.aabbNeedsUpdate) body.updateAABB();
    broadphase.sortList();
    for (let i = 0; i < end; i += 4) {
      const { lowerBound, upperBound } = list[i >> 2].aabb;
      edges[i] = lowerBound[along];
      edges[i + 1] = upperBound[along];
      edges[i + 2] = lowerBound[1 - along];
      edges[i + 3] = upperBound[1 - along];
    }
    for (let i = 0; i < end; i += 4) {
      for (let j = i + 4; j < end && edges[j] <= edges[i + 1]; j += 4) {
        if (edges[j + 2] > edges[i + 3] || edges[j + 3] < edges[i + 2]) continue;
        const a = list[i >> 2];
        const b = list[j >> 2];
        if (rules.canCollide(a, b) && broadphase.boundingVolumeCheck(a, b)) result.push(a, b);
      }
    }
    return result;
  };
}
