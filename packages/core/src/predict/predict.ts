import type { Binding } from "../binding/binding.js";
import { readConditions, readStop } from "./conditions.js";
import { Forecast } from "./forecast.js";
import { launchIn, type PredictOptions, readSteps } from "./options.js";
import { type Path, PathBuffer, readPath } from "./path.js";
import { RecentMovers } from "./recent-movers.js";
import { readUntil } from "./until.js";

export function predict<B>(
  binding: Binding<B>,
  value: unknown,
  options: PredictOptions<B, unknown>,
): Path<B> {
  const launch = launchIn("predict", options);
  const body = binding.body("body", value, launch);
  const steps = readSteps(options, binding.seconds());
  const path = readPath("into", options.into ?? new PathBuffer<B>());
  const conditions = readConditions(binding, options, body, !!launch);
  conditions.until = readUntil(binding, body, options);
  const forecast = new Forecast(binding, body, conditions);
  forecast.recent = RecentMovers.of(body);
  forecast.run(path, launch, steps, readStop(options.maxHits));
  return path;
}
