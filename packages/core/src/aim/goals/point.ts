import { readVec } from "../../input/read.js";
import { between, distance, type Vec } from "../../math/vector.js";
import type { Terrain } from "../../predict/terrain.js";
import type { Mark } from "../arcs/arc.js";
import type { Launcher } from "../launcher.js";
import { type Goal, landingRange } from "./goal.js";

/** The mark of a target that is a function of the steps from now. The launch is `delay` steps away. */
export function markOf(target: (step: number) => unknown, delay: number): Mark {
  const known: Vec[] = [];
  const whole = (step: number) => (known[step] ??= readVec("target()", target(step + delay)));
  const at = (step: number) => {
    const before = Math.floor(step);
    return step > before ? between(whole(before), whole(before + 1), step - before) : whole(step);
  };
  return { at, moves: true };
}

/** A point that the centre is to pass through, or that is in `solidAt` terrain and is landed beside. */
export function pointGoal<B>(launcher: Launcher<B>, mark: Mark, terrain?: Terrain): Goal<B> {
  return {
    mark,
    size: 0,
    marks: () => [],
    isReachedBy: ({ body, point, step }, path) =>
      !body &&
      distance(point, mark.at(step)) <= landingRange(launcher, path, step) &&
      !!terrain?.joins(point, mark.at(step)),
    isPassable: () => true,
  };
}
