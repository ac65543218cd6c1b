import type { Binding } from "../binding/binding.js";
import { fail } from "../input/error.js";
import { type Launched, type Renew, readLaunch, renewals, vectorOf } from "../input/launch.js";
import type { Miss, Shot } from "./shot.js";
import { toJSON, withToJSON } from "./shot-data.js";

const sameLaunch = (a?: Launched, b?: Launched) => JSON.stringify(a) === JSON.stringify(b);

/**
 * Makes an answer ready for the game. A Shot holds for one moment of the world, so it keeps the way
 * to solve it again: for a launch in a later step, and for one from a collision callback, where the
 * body is still to be bounced and moved before `launch` takes effect.
 */
export function handOver<B, A extends Shot<B> | Miss<B>>(
  binding: Binding<B>,
  value: unknown,
  answer: A,
  solveAgain: () => Shot<B> | Miss<B>,
): A {
  withToJSON(answer);
  if (!answer.ok) return answer;
  const { adapter, world } = binding;
  const body = adapter.toBody(value);
  let provisional = !!adapter.live?.midStep();
  let due = world.steps;
  let launch = readLaunch(answer);

  function solve(): Launched | undefined {
    const again = solveAgain();
    const latest = again.ok ? again : provisional ? again.closest : undefined;
    provisional = false;
    if (!latest) return undefined;
    Reflect.deleteProperty(answer, "hit");
    // A Shot that the game has frozen keeps its old numbers.
    for (const [key, field] of Object.entries(latest)) Reflect.set(answer, key, field);
    renewals.set(vectorOf(latest), renew);
    due = world.steps;
    launch = readLaunch(latest);
    return launch;
  }

  const renew: Renew = (given, launched) => {
    const isStale = provisional
      ? !launched || launched === body
      : launched === body && world.steps !== due;
    return isStale && sameLaunch(given, launch) ? solve() : undefined;
  };
  renewals.set(vectorOf(answer), renew);

  return Object.defineProperty(answer, "toJSON", {
    value() {
      if (provisional && adapter.live?.midStep()) {
        fail(
          "conflict",
          "This Shot was solved inside a collision callback, so its numbers are not final. Pass the Shot itself to launch, and take its JSON when the step has ended.",
        );
      }
      if (provisional) solve();
      return toJSON.call(answer);
    },
  });
}
