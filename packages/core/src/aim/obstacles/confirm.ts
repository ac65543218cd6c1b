import { between, distance, minus, nearestShare, norm, ZERO } from "../../math/vector.js";
import type { Hit, PathBuffer } from "../../predict/path.js";
import type { Fly } from "../flights.js";
import type { Arrival, Launcher } from "../launcher.js";
import type { Miss, Shot } from "../shot.js";
import { speedOf } from "../solve/arc.js";
import type { Goal } from "../target.js";
import { OVERRUN } from "./clearance.js";

/** Under another timestep, a shot may be this share of its flight time early or late. */
const TIME_SLACK = 0.1;

/**
 * The Shot of an arrival, if it also gets there under the timesteps that the game really takes. Those
 * cannot be aimed for exactly, so passing within the body's radius counts, unless a tolerance is given.
 */
export function confirmArrival<B>(
  launcher: Launcher<B>,
  goal: Goal<B>,
  arrival: Arrival<B>,
): Shot<B> | Miss<B> {
  const holds = (fly: Fly<B>, stretch: number) => {
    const { n, hit, velocity } = arrival;
    const path = fly(n * (1 + TIME_SLACK) * stretch + OVERRUN);
    const stride = Math.abs(path.stepper.scheme.c);
    if (hit && hit.body === goal.body)
      return path.hits.some((each) => each.body === hit.body && each.solid === hit.solid);
    const range = launcher.tolerance ?? (launcher.radius || stride * speedOf(velocity));
    if (!hit) return nearestPass(path, goal, stretch, n * (1 - TIME_SLACK)) <= range;
    const isSame = ({ solid, point, step }: Hit<B>) => {
      const { vx, vy } = path.track.get(step - 1);
      return solid && distance(point, hit.point) <= range + stride * norm(vx, vy);
    };
    return path.hits.some(isSame);
  };
  return launcher.confirm(arrival, holds, goal.body);
}

/** How near a path comes to a goal from the goal's step `from` on. `stretch` of its steps make one of the goal's. */
function nearestPass<B>(path: PathBuffer<B>, goal: Goal<B>, stretch: number, from: number): number {
  const offsetAt = (step: number) => minus(path.track.get(step), goal.at(step / stretch));
  let least = Infinity;
  for (let step = Math.floor(from * stretch); step < path.steps; step++) {
    const [here, next] = [offsetAt(step), offsetAt(step + 1)];
    least = Math.min(least, speedOf(between(here, next, nearestShare(here, next, ZERO))));
  }
  return least;
}
