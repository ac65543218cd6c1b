// The weights in these digests are square roots of primes, so that changes to two numbers do not cancel.
import type { EditScan } from "truearc/adapter";
import { allBodies } from "../engine/composites.js";
import type { Body, Engine } from "../engine/internals.js";

/** The area shows that a sprite is being scaled. */
export function settingsOf(body: Body): number {
  const size = 5.38516481 * body.area;
  if (body.isStatic) return size;
  const { frictionAir, timeScale, gravityScale, ignoreGravity } = body;
  const weight = gravityScale && !ignoreGravity ? gravityScale.x + 6.08276253 * gravityScale.y : 0;
  return size + 4.79583152 * frictionAir + 5.56776436 * timeScale + weight;
}

function digestOf(body: Body): number {
  const { position, positionPrev, force } = body;
  const pose = position.x + Math.SQRT2 * position.y + 1.7320508 * body.angle;
  const before =
    2.23606797 * positionPrev.x + 2.64575131 * positionPrev.y + 3.31662479 * body.anglePrev;
  const push = body.isStatic
    ? 0
    : 3.60555127 * force.x + 4.12310562 * force.y + 4.35889894 * body.torque;
  return pose + before + push + settingsOf(body);
}

/** A step leaves static bodies alone, so each is read once in a step where the core's own scan would read it twice. */
export function createEditScan(engine: Engine, isMidStep: () => boolean): EditScan<Body> {
  let source: Body[] | null | undefined;
  let marked: Body[] = [];
  let digests = new Float64Array(0);
  /** The places of the bodies that have been found changed. */
  const stale: number[] = [];
  return {
    mark() {
      // Matter empties its cache whenever a body comes or goes. In mid-step, a follow may have moved a static one.
      const cached = engine.world.cache?.allBodies;
      const all = !cached || cached !== source || isMidStep();
      source = cached;
      for (const i of stale) digests[i] = digestOf(marked[i]);
      stale.length = 0;
      if (all) marked = allBodies(engine.world).slice();
      if (digests.length < marked.length) digests = new Float64Array(2 * marked.length);
      for (let i = 0; i < marked.length; i++)
        if (all || !marked[i].isStatic) digests[i] = digestOf(marked[i]);
    },

    since(visit) {
      for (let i = 0; i < marked.length; i++) {
        if (digestOf(marked[i]) === digests[i]) continue;
        stale.push(i);
        visit(marked[i]);
      }
    },
  };
}
