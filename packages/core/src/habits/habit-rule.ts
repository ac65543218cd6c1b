import type { WorldView } from "../adapter/world-view.js";
import type { Reason } from "../flight/doubt.js";
import type { Vec } from "../math/vector.js";
import type { CheckedActor } from "../rules/actor.js";
import type { Boundary } from "../rules/boundary.js";
import { CheckedRule } from "../rules/checked-rule.js";
import type { Lesson } from "./lessons.js";
import { type Laws, repeat } from "./repeat.js";

/** What is expected of one body. */
export interface Outlook {
  laws: Laws;
  reason?: Reason;
  /** How far it may go in a step, either way on each axis, if the game has not kept to one course. */
  roams?: Vec;
  /** For the predicted body: what puts its path in doubt only from some step or some place on. */
  later?: (Pick<Lesson, "index" | "from" | "fence"> & { reason: Reason })[];
}

/** The rule that carries on what the game does. It stays as it is when the world goes on. */
export class HabitRule<B> extends CheckedRule<B> {
  constructor(
    private readonly outlooks: ReadonlyMap<B, Outlook>,
    boundary: Boundary<B>,
  ) {
    super(
      {
        bodies: [...outlooks].flatMap(([body, { laws, reason }]) =>
          laws.length || reason ? [body] : [],
        ),
        beforeStep: (self, { step }) =>
          repeat(self as CheckedActor<B>, outlooks.get(self.body)?.laws ?? [], step),
      },
      boundary,
      0,
      true,
    );
    const doubts = new Map<B, Reason>();
    for (const [body, { reason }] of outlooks) if (reason) doubts.set(body, reason);
    this.doubts = doubts;
  }

  /**
   * The first step at which each roaming body could be in a path's way, wherever the rule takes it, and those at
   * which the game has acted on the path's own body before. `xy` is the path up to `steps`, `radius` its body's,
   * and `delay` the steps until it starts.
   */
  meetings(
    view: WorldView<B>,
    path: { body: B; xy: Float64Array; steps: number; radius: number; delay: number },
  ): { step: number; reason: Reason; body: B }[] {
    const { xy, steps, delay } = path;
    const meetings = [];
    for (const { index, from, fence, reason } of this.outlooks.get(path.body)?.later ?? []) {
      const isPast = (step: number) =>
        !fence || (xy[2 * step + index] - fence.at) / fence.stride > -1;
      let step = from + 1;
      while (fence && step <= steps && !(isPast(step) && !isPast(step - 1))) step++;
      if (step <= steps) meetings.push({ step, reason, body: path.body });
    }
    for (const [body, { reason, roams }] of this.outlooks) {
      if (!reason || !roams || body === path.body) continue;
      const box = view.bounds(body);
      const isNear = (step: number, axis: number, pace: number) => {
        const [from, to] = [xy[2 * step - 2 + axis], xy[2 * step + axis]];
        const margin = path.radius + pace * (delay + step);
        return (
          Math.max(from, to) > box[axis] - margin && Math.min(from, to) < box[axis + 2] + margin
        );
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
}
