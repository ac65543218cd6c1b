import type { Binding } from "../binding/binding.js";
import type { Drift } from "../flight/drift.js";
import { fail } from "../input/error.js";
import { readFunction } from "../input/read.js";
import { type Path, readPath } from "../predict/path.js";
import { type Explanation, explain } from "./drift/explain.js";
import { isRounding, sameAngle, type Verdict, Watch } from "./drift/watch.js";

const BY_FRAMES: Explanation<never> = {
  cause: "timestep",
  message: "A frame took several steps, and bounces have enlarged the rounding that it left.",
};

/** A watch that reports the first departure, of the angle too, unless it has grown from rounding. */
class StrictWatch<B> extends Watch<B> {
  protected judge(isOnPath: boolean): Verdict<B> {
    const { left, foreseen } = this;
    if (isOnPath && (this.turned || sameAngle(left, foreseen))) return "go on";
    if (!isRounding(left, foreseen)) return explain(this);
    if (this.uneven) return explain(this, BY_FRAMES);
    return this.rounded ? "end" : explain(this);
  }
}

/** The `watch` call. */
export function watch<B>(
  binding: Binding<B>,
  value: unknown,
  given: Path<B>,
  onDrift: (drift: Drift<B>) => void,
): () => void {
  binding.live("watch");
  const body = binding.anyBody("body", value);
  const path = readPath("path", given);
  readFunction("onDrift", onDrift);
  if (path.body !== body) fail("conflict", "path was predicted for another body.");
  const watched = new StrictWatch(binding, path, (drift) => {
    stop();
    if (drift) onDrift(drift);
  });
  const launched = (each: B) => {
    watched.relaunched ||= each === body;
  };
  const { launchListeners } = binding.world;
  launchListeners.add(launched);
  const stop = binding.listen(watched, () => launchListeners.delete(launched));
  return stop;
}
