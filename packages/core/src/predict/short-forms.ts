import { type State, toState } from "../flight/track.js";
import { readChoice } from "../input/read.js";
import type { Boundary } from "../rules/boundary.js";
import { CheckedRule } from "../rules/checked-rule.js";
import type { Actor, Rule } from "../rules/rule.js";
import type { PathBuffer } from "./path.js";
import type { Request } from "./request.js";

/** An Actor's motion as a state of a path. */
export function stateOf<B>(self: Actor<B>, step: number, { stepper }: PathBuffer<B>): State {
  const { position, velocity, angle, angularVelocity } = self;
  const now = { ...position, vx: velocity.x, vy: velocity.y, angle, spin: angularVelocity };
  return toState(now, step, stepper.scheme.timestep, stepper.centre);
}

/**
 * `forceEachStep`, `release` and `contactRule` as one rule for the path's body, if any is given. They say what the
 * game does anyway, so all but `release` act during a delay too, in steps before 0.
 */
export function shortForms<B>(
  request: Request<B>,
  boundary: Boundary<B>,
): CheckedRule<B> | undefined {
  const { conditions, path } = request;
  const { externalForce, contactRule } = conditions;
  let { release } = conditions;
  if (!externalForce && !release && !contactRule) return undefined;
  const stateAt = (step: number, self: Actor<B>) =>
    step < 0 ? stateOf(self, step, path) : path.state(step);
  const rule: Rule<B, unknown> = { bodies: [path.body] };

  if (externalForce || release) {
    rule.beforeStep = (self, world) => {
      const step = world.step - request.origin;
      if (step >= 0 && release?.(path.state(step))) {
        self.release();
        release = undefined;
      }
      if (typeof externalForce === "function") self.applyForce(externalForce(stateAt(step, self)));
      else if (externalForce) self.applyForce(externalForce);
    };
  }
  if (contactRule) {
    rule.onContact = ({ self, other, point, normal, first, passing, pass }, world) => {
      const step = world.step - request.origin;
      const state = stateAt(step, self);
      const answer = contactRule({
        step: step + 1,
        body: other.body,
        point,
        normal,
        state,
        first,
        passing,
      });
      if (!answer) return;
      if (readChoice("contactRule()", answer, ["pass", "remove"]) === "pass") pass();
      else other.remove();
    };
  }
  // Its steps are the world's own, since a later call may put the launch off.
  return new CheckedRule(rule, boundary, 0, true);
}
