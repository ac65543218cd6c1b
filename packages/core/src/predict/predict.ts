import { oneForEach } from "../adapter/one-for-each.js";
import type { Binding } from "../binding/binding.js";
import type { Launched } from "../input/launch.js";
import { readConditions, readStop } from "./conditions.js";
import { STALLED_CALLS } from "./deadline.js";
import { Forecast } from "./forecast.js";
import { launchIn, type PredictOptions, readSteps } from "./options.js";
import { type Path, PathBuffer, readPath } from "./path.js";
import { RecentMovers } from "./recent-movers.js";
import { readUntil } from "./until.js";

/** A call of `predict`, with its launch and its length checked. */
export interface Preview<B> {
  body: B;
  launch: Launched | undefined;
  steps: number;
  options: PredictOptions<B, unknown>;
  path: PathBuffer<B>;
}

/** What lasts from each preview of a body to the next. */
const historyOf = oneForEach((_body: object) => ({
  recent: new RecentMovers(true),
  furthest: 0,
  stalls: 0,
}));

export function forecastFor<B>(
  binding: Binding<B>,
  { body, launch }: Preview<B>,
  options: PredictOptions<B, unknown>,
): Forecast<B> {
  const conditions = readConditions(binding, options, body, !!launch);
  conditions.until = readUntil(binding, body, options);
  const forecast = new Forecast(binding, body, conditions);
  forecast.recent = historyOf(body as object).recent as RecentMovers<B>;
  return forecast;
}

export function predict<B>(
  binding: Binding<B>,
  value: unknown,
  options: PredictOptions<B, unknown>,
  /** Another way to fill the path than making it anew. */
  fill?: (preview: Preview<B>) => void,
): Path<B> {
  const launch = launchIn("predict", options);
  const body = binding.body("body", value, launch);
  const steps = readSteps(options, binding.seconds());
  const path = readPath("into", (options.into as Path<B> | null) ?? new PathBuffer<B>());
  const preview = { body, launch, steps, options, path };
  // Flight through everything costs less than looking for it among the kept runs.
  if (fill && options.collide !== false) fill(preview);
  else forecastFor(binding, preview, options).run(path, launch, steps, readStop(options.maxHits));
  if (options.budget !== undefined) noteStalls(path);
  return path;
}

function noteStalls(path: PathBuffer<unknown>): void {
  const history = historyOf(path.body as object);
  const cut = path.endedBy === "budget";
  history.stalls = cut && path.progress <= history.furthest ? history.stalls + 1 : 0;
  history.furthest = cut ? Math.max(history.furthest, path.progress) : 0;
  path.stalled = history.stalls >= STALLED_CALLS;
}
