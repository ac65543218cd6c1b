import type { Request } from "../request.js";
import type { LateJoin } from "../run/recorded-future.js";
import type { Simulation } from "../simulation/simulation.js";
import { adopt } from "./carry-over.js";
import { channelsOf, islandsOf } from "./islands.js";
import type { RecordingCache } from "./recording-cache.js";

/** Fewer bodies than this are simulated from the start as cheaply as they are saved. */
const FEWEST_BODIES = 6;

/** The latest way to take in some recorded bodies that a shot has left alone up to step `clear`, if there is one. */
export function lateJoin<B>(
  cache: RecordingCache<B>,
  { game: { now, binding }, origin }: Request<B>,
  bodies: readonly B[],
  clear: number,
): LateJoin<B> | undefined {
  const recording = [...cache.recordings].find(({ members }) => members.has(bodies[0]));
  if (!recording || recording.lastInexact > now || bodies.length < FEWEST_BODIES) return undefined;
  const members = bodies.flatMap((body) => recording.members.get(body) ?? []);
  // A checkpoint holds only the engine's state, and not that of rules or follows.
  const plain = members.every(
    ({ body, lastCall }) => lastCall <= now && !binding.world.drivers.has(body),
  );
  if (members.length < bodies.length || !plain) return undefined;
  if (islandsOf(members).some((island) => channelsOf(island, now).length)) return undefined;

  recording.checkpoints.want(now);
  for (let step = clear; origin + step > now; step--) {
    const checkpoint = recording.checkpoints.byStep.get(origin + step);
    if (!checkpoint) continue;
    const doubts = members.flatMap(({ doubt }) => (doubt && doubt.step > now ? doubt : []));
    const join = (simulation: Simulation<B>) => {
      if (!adopt(simulation, checkpoint, bodies)) return false;
      for (const { reason, body, about } of doubts) simulation.owner.doubt(reason, body, about);
      return true;
    };
    return { step, size: bodies.length, join };
  }
  return undefined;
}
