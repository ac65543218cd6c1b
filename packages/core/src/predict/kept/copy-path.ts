import { PathBuffer } from "../path.js";

/** Makes `to` the same as `from`, with buffers and lists of its own. */
export function copyPath<B>(from: PathBuffer<B>, to: PathBuffer<B>): PathBuffer<B> {
  const { steps, track } = from;
  to.begin(from.body, from.stepper, steps);
  to.takeSettings(from);
  to.track.xy.set(track.xy.subarray(0, 2 * (steps + 1)));
  to.track.rest.set(track.rest.subarray(0, 4 * (steps + 1)));
  to.externalForce = from.externalForce;
  to.collides = from.collides;
  to.lastTaken = from.lastTaken;
  to.progress = from.progress;
  to.hits = from.hits.map((hit) => ({
    ...hit,
    point: { ...hit.point },
    normal: { ...hit.normal },
    state: to.state(hit.step),
  }));
  to.others = from.others.map((other, i) => copyPath(other, to.others[i] ?? new PathBuffer()));
  to.end(steps, from.raised, from.endedBy, from.outcome);
  return to;
}
