import { sameTimestep } from "../binding/timestep-history.js";
import { brief } from "../input/error.js";
import type { Forecast } from "../predict/forecast.js";
import { type Miss, missed, type Shot } from "./shot.js";

/**
 * Where a shot is checked, from the shortest recent timestep (0) to the longest (1). The ends come first,
 * as they fail most often. The rest keep a chaotic shot from passing by luck.
 */
const CHECKED_SHARES = [1, 0, 0.5, 0.25, 0.75, 0.125, 0.625, 0.875];

/** Under a steady timestep other than the predictor's, a shot's `steps` may be out by this many. */
const MAX_STEP_ERROR = 0.5;

/**
 * Checks a shot under the timesteps that the game has lately taken, and gives the Miss if it fails under
 * one. It costs nothing if the game keeps to the predictor's timestep.
 *
 * `arrives` flies the shot with the forecast that it is given, in which `stretch` steps last as long
 * as one of the shot's.
 */
export function checkTimestep<B>(
  forecast: Forecast<B>,
  shot: Shot<B>,
  arrives: (forecast: Forecast<B>, stretch: number) => boolean,
): Miss<B> | undefined {
  const { binding, body } = forecast;
  const { timesteps } = binding.world;
  const assumed = binding.timestep();
  if (timesteps.keeps(assumed)) return undefined;
  const recent = timesteps.recent();
  const [shortest, longest] = [recent[0], recent[recent.length - 1]];
  const steady = sameTimestep(shortest, longest);
  if (steady && sameTimestep(shortest, assumed)) return undefined;

  const holds = (timestep: number) =>
    arrives(forecast.alongside(body, { timestep }), assumed / timestep);
  const ok = steady
    ? shot.steps * Math.abs(assumed / shortest - 1) <= MAX_STEP_ERROR && holds(shortest)
    : CHECKED_SHARES.every((share) => holds(shortest + share * (longest - shortest)));
  if (ok) return undefined;

  const ms = (timestep: number) => brief(1000 * binding.seconds(timestep));
  const taken = steady ? ms(shortest) : `${ms(shortest)} to ${ms(longest)}`;
  const advice = timesteps.varies
    ? (binding.adapter.live?.timestepAdvice ?? "Step the world by a fixed timestep.")
    : "Give createPredictor the timestep that the game uses.";
  const message = `The shot gets there in steps of ${ms(assumed)} ms, but not in the game's steps of ${taken} ms. ${advice}`;
  return missed("timestep", message, shot);
}
