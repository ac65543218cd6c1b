import { toState } from "../../flight/track.js";
import { withForce } from "../../habits/outlooks.js";
import { CheckedRule } from "../../rules/checked-rule.js";
import type { Rule } from "../../rules/rule.js";
import { Forecast } from "../forecast.js";
import type { PathBuffer } from "../path.js";

/** A forecast in which `forceEachStep` is a habit, or a rule if it is a function, so that recordings can hold a body under it. */
export function withRecordableForce<B>(forecast: Forecast<B>, path: PathBuffer<B>): Forecast<B> {
  const { binding, body, conditions } = forecast;
  const { externalForce: force, rules, habits, delay } = conditions;
  if (!force || delay) return forecast;
  const changed = { ...conditions, externalForce: undefined, forced: true };
  if (typeof force === "function") {
    const beforeStep: Rule<B>["beforeStep"] = (self, { step }) => {
      const { position, velocity, angle, angularVelocity } = self;
      const { scheme, centre } = path.stepper;
      const now = { ...position, vx: velocity.x, vy: velocity.y, angle, spin: angularVelocity };
      self.applyForce(force(toState(now, step, scheme.timestep, centre)));
    };
    const rule = { bodies: [body], beforeStep };
    changed.rules = [
      new CheckedRule<B>(rule, binding.rulebook, binding.world.steps, true),
      ...rules,
    ];
  } else changed.habits = withForce(habits, body, force);
  return new Forecast(binding, body, changed);
}
