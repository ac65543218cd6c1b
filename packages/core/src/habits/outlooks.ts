import type { Controls } from "../adapter/controls.js";
import type { WorldView } from "../adapter/world-view.js";
import type { Reason } from "../flight/doubt.js";
import type { Kinematics } from "../flight/track.js";
import type { Vec } from "../math/vector.js";
import { countBy, type Edit, EVERY_STEP, type Fence, type Pace } from "./habit.js";
import { ANGLE, FORCE, POSE, SETTINGS, VELOCITY } from "./reading.js";

/** An edit that is made at a pace, before the steps from `from` up to `until`. */
interface Law extends Pace {
  index: number;
  edit: Edit;
  from: number;
  until: number;
}

/** What the game is expected to do to one body. It stays as it is when the world goes on. */
export interface Outlook {
  /** Of two that edit the same number, the later counts. */
  laws: Law[];
  /** Why the body is in doubt from the start. */
  reason?: Reason;
  /** Two outlooks with equal keys expect the same, so that what was simulated under one holds under the other. */
  key: number[];
  /** How far it may go in a step, either way on each axis, if the game has not kept to one course. */
  roams?: Vec;
  /** For the predicted body: what puts its path in doubt only from some step or some place on. */
  later: { index: number; step: number; fence?: Fence; reason: Reason }[];
}

/** The outlook of each body that has one, for one call. */
export type Outlooks<B> = ReadonlyMap<B, Outlook>;

/** Whether a body has to be simulated for its outlook's sake. */
export const steers = (outlook: Outlook | undefined): outlook is Outlook =>
  !!outlook && (outlook.laws.length > 0 || !!outlook.reason);

/** The same outlooks, in which a body also gets a force in each step. */
export function withForce<B>(outlooks: Outlooks<B>, body: B, { x, y }: Vec): Outlooks<B> {
  const own = outlooks.get(body) ?? { laws: [], later: [], key: [] };
  const laws = [x, y].map((force, axis) => ({
    index: FORCE + axis,
    edit: () => force,
    from: 0,
    until: Infinity,
    ...EVERY_STEP,
  }));
  return new Map(outlooks).set(body, {
    ...own,
    laws: [...own.laws, ...laws],
    key: [...own.key, x, y],
  });
}

/** A body as the last step left it, and as the game then makes it. */
const left = Array<number>(SETTINGS).fill(NaN);
const made = [...left];

/** The bits of x and y in a mask of the numbers that are edited, and that of the angle. */
const [LINEAR, ANGULAR] = [0b011, 0b100];

/** Does to a copy, which is in the state `now`, what the game is expected to do before a step. */
export function carryOn<B>(
  controls: Controls<B>,
  copy: B,
  now: Kinematics,
  laws: Law[],
  step: number,
): void {
  made[POSE] = left[POSE] = now.x;
  made[POSE + 1] = left[POSE + 1] = now.y;
  made[POSE + ANGLE] = left[POSE + ANGLE] = now.angle;
  made[VELOCITY] = left[VELOCITY] = now.vx;
  made[VELOCITY + 1] = left[VELOCITY + 1] = now.vy;
  made[FORCE] = made[FORCE + 1] = 0;
  left[VELOCITY + ANGLE] = now.spin;
  let edited = 0;
  for (const law of laws) {
    if (step < law.from || step >= law.until) continue;
    if (step <= law.last || (law.gap > 1 && countBy(law, step) === countBy(law, step - 1)))
      continue;
    const value = law.edit(step, left);
    if (value === undefined) continue;
    made[law.index] = value;
    edited |= 1 << law.index;
  }

  if (edited & (LINEAR | ANGULAR)) controls.place?.(copy, vectorAt(POSE), made[POSE + ANGLE]);
  edited >>= VELOCITY - POSE;
  if (edited & (LINEAR | ANGULAR))
    controls.setVelocity(
      copy,
      vectorAt(VELOCITY),
      edited & ANGULAR ? made[VELOCITY + ANGLE] : undefined,
    );
  edited >>= FORCE - VELOCITY;
  if (!edited || !controls.isDynamic(copy)) return;
  if (edited & LINEAR) controls.applyForce(copy, vectorAt(FORCE));
  if (edited & ANGULAR) controls.applyTorque(copy, made[FORCE + ANGLE]);
}

const vectorAt = (index: number): Vec => ({ x: made[index], y: made[index + 1] });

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
  for (const { index, step: from, fence, reason } of outlooks.get(path.body)?.later ?? []) {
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
