// Tells a budget that is too small from one that only takes several calls.
import { oneForEach } from "../adapter/one-for-each.js";
import { STALLED_CALLS } from "../predict/deadline.js";
import type { Forecast } from "../predict/forecast.js";
import type { Effort } from "./effort.js";
import { questionOf } from "./question.js";
import type { Refusal } from "./refuse.js";

const STALLED = {
  message: "The budget is too small for this search to get any further. Raise it.",
  stalled: true,
} as const;

/** For each body, what its last budgeted call asked, and the calls in a row that have asked so in vain. */
const historyOf = oneForEach((_body: object) => ({
  question: "",
  target: undefined as unknown,
  stalls: 0,
}));

/** Takes note of a budgeted call's answer, and gives it back. `target` is whatever the call was to reach. */
export function noteStalls<B, Answer extends object>(
  { world, effort }: { world: Forecast<B>; effort: Effort },
  options: object,
  target: unknown,
  answer: Answer | Refusal<B>,
): Answer | Refusal<B> {
  const history = historyOf(world.body as object);
  const body = world.binding.adapter.toBody(target);
  const question = questionOf({ ...options, target: body ? undefined : target });
  const isSame = question === history.question && body === history.target;
  const before = isSame && !effort.hasGained ? history.stalls : 0;
  Object.assign(history, { question, target: body, stalls: "endedBy" in answer ? before + 1 : 0 });
  return history.stalls < STALLED_CALLS ? answer : { ...answer, ...STALLED };
}
