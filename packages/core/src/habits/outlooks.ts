import type { Controls } from "../adapter/controls.js";
import type { WorldView } from "../adapter/world-view.js";
import type { Reason } from "../flight/doubt.js";
import type { Kinematics } from "../flight/track.js";
import type { Vec } from "../math/vector.js";
import type { Lesson } from "./lessons.js";
import { ANGLE, FORCE, POSE, VELOCITY } from "./reading.js";
import type { Laws } from "./repeat.js";

/** What the game is expected to do to one body. It stays as it is when the world goes on. */
export interface Outlook {
  laws: Laws;
  /** Why the body is in doubt from the start. */
  reason?: Reason;
  /** Two outlooks with equal keys expect the same, so that what was simulated under one holds under the other. */
  key: number[];
  /** How far it may go in a step, either way on each axis, if the game has not kept to one course. */
  roams?: Vec;
  /** For the predicted body: what puts its path in doubt only from some step or some place on. */
  later?: (Pick<Lesson, "index" | "from" | "fence"> & { reason: Reason })[];
}

/** The outlook of each body that has one, for one call. */
export type Outlooks<B> = ReadonlyMap<B, Outlook>;

/** Whether a body has to be simulated for its outlook's sake. */
export const steers = (outlook: Outlook | undefined): outlook is Outlook =>
  !!outlook && (outlook.laws.length > 0 || !!outlook.reason);

/** The same outlooks, in which a body also gets a force in each step. Its own have to be made for `forceEachStep`. */
export function withForce<B>(outlooks: Outlooks<B>, body: B, { x, y }: Vec): Outlooks<B> {
  const own = outlooks.get(body);
  const laws = [...(own?.laws ?? [])];
  laws[FORCE] = () => x;
  laws[FORCE + 1] = () => y;
  return new Map(outlooks).set(body, { ...own, laws, key: [...(own?.key ?? []), x, y] });
}

/** Does to a copy, which is in the state `now`, what the game is expected to do before a step. */
export function carryOn<B>(
  controls: Controls<B>,
  copy: B,
  now: Kinematics,
  laws: Laws,
  step: number,
): void {
  const x = laws[POSE]?.(step, now.x, now);
  const y = laws[POSE + 1]?.(step, now.y, now);
  const angle = laws[POSE + ANGLE]?.(step, now.angle, now);
  if ((x ?? y ?? angle) !== undefined)
    controls.place?.(copy, { x: x ?? now.x, y: y ?? now.y }, angle ?? now.angle);

  const vx = laws[VELOCITY]?.(step, now.vx, now);
  const vy = laws[VELOCITY + 1]?.(step, now.vy, now);
  const spin = laws[VELOCITY + ANGLE]?.(step, now.spin, now);
  if ((vx ?? vy ?? spin) !== undefined)
    controls.setVelocity(copy, { x: vx ?? now.vx, y: vy ?? now.vy }, spin);
  if (laws.length <= FORCE || !controls.isDynamic(copy)) return;

  const forceX = laws[FORCE]?.(step, now.vx, now) ?? 0;
  const forceY = laws[FORCE + 1]?.(step, now.vy, now) ?? 0;
  const torque = laws[FORCE + ANGLE]?.(step, now.spin, now);
  if (forceX || forceY) controls.applyForce(copy, { x: forceX, y: forceY });
  if (torque) controls.applyTorque(copy, torque);
}

/**
 * The first step at which each roaming body could be in a path's way, wherever its laws take it, and those at
 * which the game has acted on the path's own body before. `xy` is the path up to `steps`, `radius` its body's,
 * and `delay` the steps until it starts.
 */
export function meetings<B>(
  outlooks: Outlooks<B>,
  view: WorldView<B>,
  path: { body: B; xy: Float64Array; steps: number; radius: number; delay: number },
): { step: number; reason: Reason; body: B }[] {
  const { xy, steps, delay } = path;
  const meetings = [];
  for (const { index, from, fence, reason } of outlooks.get(path.body)?.later ?? []) {
    const isPast = (step: number) =>
      !fence || (xy[2 * step + index] - fence.at) / fence.stride > -1;
    let step = from + 1;
    while (fence && step <= steps && !(isPast(step) && !isPast(step - 1))) step++;
    if (step <= steps) meetings.push({ step, reason, body: path.body });
  }
  for (const [body, { reason, roams }] of outlooks) {
    if (!reason || !roams || body === path.body) continue;
    const box = view.bounds(body);
    const isNear = (step: number, axis: number, pace: number) => {
      const from = xy[2 * step - 2 + axis];
      const to = xy[2 * step + axis];
      const margin = path.radius + pace * (delay + step);
      return Math.max(from, to) > box[axis] - margin && Math.min(from, to) < box[axis + 2] + margin;
    };
    let step = 1;
    while (step <= steps && !(isNear(step, 0, roams.x) && isNear(step, 1, roams.y))) step++;
    if (step > steps) continue;
    let canMeet = false;
    view.near(box, (each) => (canMeet ||= each === body), path.body);
    if (canMeet) meetings.push({ step, reason, body });
  }
  return meetings;
}
