import { waitingLaunches } from "../../input/launch.js";
import { readBodies } from "../../rules/body-list.js";
import { doubtsFromStart } from "../doubts.js";
import type { Forecast } from "../forecast.js";
import type { Preview } from "../predict.js";

/** All that a preview asks, and assumes of the game, apart from the world's state and the answers of its callbacks. */
export function keyOf<B>(
  { binding, conditions, game }: Forecast<B>,
  { body, launch, steps, options }: Preview<B>,
): unknown[] {
  const { prune, also, moved, delay, rules, externalForce } = conditions;
  const { ignore, maxHits, approximate, until, solidAt, release, contactRule } = options;
  const { timestep } = game.view;
  const key: unknown[] = [
    body,
    steps,
    timestep,
    prune,
    moved,
    delay,
    maxHits,
    !!approximate,
    binding.trustsListeners,
  ];
  key.push(
    rules.length,
    !until,
    !solidAt,
    !release,
    !contactRule,
    typeof ignore,
    also.length,
    ...also,
  );
  for (const value of [...Object.values(launch ?? {}), externalForce]) {
    if (typeof value === "object") key.push(value.x, value.y);
    else key.push(typeof value === "function" || value);
  }
  if (ignore && typeof ignore !== "function")
    for (const each of readBodies(binding.adapter, "ignore", ignore)) key.push(each);
  for (const each of waitingLaunches(binding.world)) key.push(each, each.due - game.now);
  for (const { step, reason } of doubtsFromStart(binding, {}, timestep, delay))
    key.push(step, reason.message);
  return key;
}

export const isSameKey = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((each, i) => each === b[i]);
