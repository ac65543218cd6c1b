import type { Reason } from "../../flight/doubt.js";
import { addDoubt } from "../doubts.js";
import type { Forecast } from "../forecast.js";
import type { PathBuffer } from "../path.js";
import type { Prediction } from "../prediction.js";
import { carryOver, postpone } from "../recordings/carry-over.js";

const APPROXIMATE: Reason = {
  cause: "approximate",
  message:
    "This part of the path was worked out in an earlier frame, and bodies have moved since. It is exact if one call makes it, or if the world is at rest.",
};

/** Goes on with a prediction that an earlier call's budget has cut short. Its launch is now the later call's. */
export function resume<B>(prediction: Prediction<B>, forecast: Forecast<B>): void {
  const { request, run } = prediction;
  const { game, conditions, binding } = forecast;
  const { deadline, rules, delay, until } = conditions;
  const by = game.now + delay - request.origin;
  if (run && by) run.owner.footprint?.postpone(by, run.verified, run.step);
  request.origin += by;
  request.game = game;
  request.conditions = { ...request.conditions, deadline, rules, delay, until };
  const simulation = run?.simulation;
  const isGone = (body: B) => binding.membership(body) === "foreign";
  for (const body of prediction.movers) if (isGone(body)) prediction.movers.delete(body);
  // A run that has yet to begin, or that holds a body which is gone, starts from the world as it is now.
  if (simulation ? [...simulation.copies.keys()].some(isGone) : !run || run.step <= 0)
    prediction.restart();
  else if (simulation) {
    postpone(simulation, by);
    carryOver(simulation, game, []);
  }
  forecast.advance(prediction);
}

/** Says that a path is from an earlier frame from a step on, and its others from their start. */
export function markApproximate<B>(path: PathBuffer<B>, step: number): void {
  for (const each of [path, ...path.others]) {
    const doubts = [...each.raised];
    addDoubt(doubts, { step: each === path ? step : 1, reason: APPROXIMATE });
    each.end(each.steps, doubts, each.endedBy, each.outcome);
  }
}
