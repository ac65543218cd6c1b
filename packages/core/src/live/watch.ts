import type { Binding } from "../binding/binding.js";
import type { Drift } from "../flight/drift.js";
import { type Kinematics, Track } from "../flight/track.js";
import { fail } from "../input/error.js";
import { readFunction } from "../input/read.js";
import { type Path, type PathBuffer, readPath } from "../predict/path.js";
import { type Expected, explainDrift, nearPose, samePose } from "./drift.js";

/** A preview may overwrite the path in the next frame, so this keeps what is needed of it. */
function expectationOf<B>(path: PathBuffer<B>): Expected<B> {
  const { steps, stepper, externalForce, hits } = path;
  const track = new Track();
  track.xy = path.track.xy.slice(0, 2 * (steps + 1));
  track.rest = path.track.rest.slice(0, 4 * (steps + 1));
  return { track, hits, stepper, settings: stepper, externalForce };
}

/** The `watch` call. */
export function watch<B>(
  binding: Binding<B>,
  value: unknown,
  given: Path<B>,
  onDrift: (drift: Drift<B>) => void,
): () => void {
  const live = binding.live("watch");
  const body = binding.anyBody("body", value);
  const path = readPath("path", given);
  readFunction("onDrift", onDrift);
  if (path.body !== body) fail("conflict", "path was predicted for another body.");
  const { steps, collides } = path;
  const expected = expectationOf(path);

  let step = 0;
  let timestep = 0;
  let uneven = false;
  let before: Kinematics | undefined;
  let touchedBefore: B[] = [];

  const stop = binding.listen({
    before(taken) {
      timestep = binding.seconds(taken);
      uneven ||= live.doubtAhead?.()?.step === 1;
      before = { ...live.controls.read(body) };
      touchedBefore = collides ? live.touching(body) : [];
    },
    after() {
      // A watch that began inside a step starts with the next one.
      if (!before) return;
      if (++step > steps || binding.membership(body) !== "in") return stop();
      const after = { ...live.controls.read(body) };
      if ((uneven ? nearPose : samePose)(after, expected.track.get(step))) {
        if (step === steps) stop();
        else if (binding.world.rules.length) expected.settings = binding.stepper(body);
        return;
      }
      stop();
      const now = { settings: binding.stepper(body), touchedAfter: live.touching(body) };
      onDrift(
        explainDrift(expected, { step, timestep, uneven, before, after, touchedBefore, ...now }),
      );
    },
  });
  return stop;
}
