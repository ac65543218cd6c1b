import { type BodyMap, clone, type Scene, type ShadowHost } from "truearc/adapter";
import type { Body, Broadphase, World } from "./internals.js";
import { boxOf } from "./scene.js";

/** A broadphase of the same kind and settings as `source`, for a shadow world, with no bodies yet. */
export function copyBroadphase(
  source: Broadphase,
  world: World,
  scene: Scene<Body>,
  { copyOf, original }: BodyMap<Body>,
  { subject, ignores, meet }: ShadowHost<Body>,
): Broadphase {
  const copy = Object.assign(clone(source), { world, result: [], axisList: source.axisList && [] });
  if (ignores) {
    copy.getCollisionPairs = () => {
      const pairs = source.getCollisionPairs.call(copy, world);
      for (let i = pairs.length - 2; i >= 0; i -= 2) {
        if (ignores(original(pairs[i]), original(pairs[i + 1]))) pairs.splice(i, 2);
      }
      return pairs;
    };
  }
  // Continuous collision detection casts a ray from a body's centre through this, in mid-step.
  copy.aabbQuery = (_world, box, found) => {
    scene.near(boxOf(box), meet);
    source.aabbQuery.call(copy, world, box, found);
    if (ignores && subject && box.containsPoint(copyOf(subject).position)) {
      found.splice(0, Infinity, ...found.filter((each) => !ignores(subject, original(each))));
    }
    return found;
  };
  return copy;
}
