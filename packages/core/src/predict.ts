import type { Context } from "./context.js";
import { launchIn, type PredictOptions, readConditions, readSteps, readStop } from "./options.js";
import { type Path, Recording, readPath } from "./path.js";
import { Forecast } from "./world/forecast.js";

export function predict<B>(
  context: Context<B>,
  value: unknown,
  options: PredictOptions<B, unknown>,
): Path<B> {
  const launch = launchIn("predict", options);
  const body = context.body("body", value, launch);
  const steps = readSteps(options, context.timestep());
  const path = readPath("into", options.into ?? new Recording<B>());
  const forecast = new Forecast(context, body, readConditions(context, options));
  forecast.run(path, launch, steps, readStop(options.maxHits));
  return path;
}
