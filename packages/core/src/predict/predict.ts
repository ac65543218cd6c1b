import type { Handle } from "../handle/handle.js";
import { readConditions, readStop } from "./conditions.js";
import { Forecast } from "./forecast.js";
import { launchIn, type PredictOptions, readSteps } from "./options.js";
import { type Path, PathBuffer, readPath } from "./path.js";
import { RecentMovers } from "./recent-movers.js";
import { readUntil } from "./until.js";

export function predict<B>(
  handle: Handle<B>,
  value: unknown,
  options: PredictOptions<B, unknown>,
): Path<B> {
  const launch = launchIn("predict", options);
  const body = handle.body("body", value, launch);
  const steps = readSteps(options, handle.seconds());
  const path = readPath("into", options.into ?? new PathBuffer<B>());
  const conditions = readConditions(handle, options);
  conditions.until = readUntil(handle, body, options);
  const forecast = new Forecast(handle, body, conditions);
  forecast.recent = RecentMovers.of(body);
  forecast.run(path, launch, steps, readStop(options.maxHits));
  return path;
}
