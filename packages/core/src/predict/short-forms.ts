import { forceAlong } from "../flight/stepper.js";
import { readChoice } from "../input/read.js";
import { type Boundary, CheckedRule } from "../rules/checked-rule.js";
import type { Rule } from "../rules/rule.js";
import type { Conditions } from "./conditions.js";
import type { PathBuffer } from "./path.js";

/** `forceEachStep`, `release` and `contactRule` as one rule for the path's body, if any is given. */
export function shortForms<B>(
  conditions: Conditions<B>,
  path: PathBuffer<B>,
  boundary: Boundary<B>,
  origin: number,
): CheckedRule<B> | undefined {
  const { externalForce, contactRule } = conditions;
  let { release } = conditions;
  if (!externalForce && !release && !contactRule) return undefined;
  const forceAt = forceAlong(externalForce, path.stepper, path.track);
  const rule: Rule<B, unknown> = { bodies: [path.body] };

  if (forceAt || release) {
    rule.beforeStep = (self, { step }) => {
      if (release?.(path.state(step))) {
        self.release();
        release = undefined;
      }
      if (forceAt) self.applyForce(forceAt(step));
    };
  }
  if (contactRule) {
    rule.onContact = ({ other, point, normal, first, passing, pass }, { step }) => {
      const state = path.state(step);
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
  return new CheckedRule(rule, boundary, origin, true);
}
