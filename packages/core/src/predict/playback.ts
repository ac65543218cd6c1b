import type { Touch } from "../rules/contact-log.js";
import type { PathWriter } from "./path-writer.js";
import type { Recordings } from "./recordings/recordings.js";
import { BLOCK } from "./recordings/swept-bounds.js";
import type { Ending } from "./run.js";

const NONE: never[] = [];
const NOBODY: ReadonlySet<never> = new Set();

/**
 * Reads the paths of bodies that are left alone straight from their recordings, so that any number of
 * such predictions cost what one does. Undefined if recordings cannot be trusted for that.
 */
export function playBack<B>(
  recordings: Recordings<B>,
  writer: PathWriter<B>,
  now: number,
  insist: boolean,
): Ending<B> | undefined {
  const { paths, steps } = writer;
  const bodies = paths.map(({ body }) => body);
  if (!recordings.vouches(bodies, insist)) return undefined;
  const touches: Touch<B>[] = [];
  writer.rewind();
  for (let step = 0; step < steps; ) {
    const to = Math.min(step + BLOCK, steps);
    if (recordings.beyondLimit(step && writer.endless ? steps : to, NOBODY).length)
      return undefined;
    const reached = recordings.reach(now + to, NOBODY) - now;
    const found = bodies.flatMap((body) => recordings.find(body) ?? []);
    if (found.length < bodies.length || !recordings.vouches(bodies, false)) return undefined;
    const sources = [...new Set(found.flatMap(({ recording }) => recording ?? []))];
    while (step < reached) {
      const at = now + ++step;
      for (let i = 0; i < paths.length; i++) paths[i].track.put(step, found[i].member.stateAt(at));
      if (touches.length) touches.length = 0;
      for (const recording of sources) {
        for (const touch of recording.touches.get(at) ?? NONE) {
          // A recording keeps the touches of bodies that it has dropped.
          const own = (body: B) => writer.follows(body) && recording.members.has(body);
          if (own(touch.a) || own(touch.b)) touches.push(touch);
        }
      }
      const endedBy = writer.endStep(step, touches);
      if (endedBy) return { steps: step, doubts: NONE, endedBy };
    }
    if (reached < to) return { steps: step, doubts: NONE, endedBy: "budget" };
  }
  return { steps, doubts: NONE, endedBy: "steps" };
}
