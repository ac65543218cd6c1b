import type { Stepper } from "../flight/stepper.js";
import { type Kinematics, Track } from "../flight/track.js";

/** A probe body is flown this many steps, in which a changed formula reaches the position's bits. */
const PROBE_STEPS = 8;

const track = new Track();

/**
 * Whether the engine flies a probe body just as a stepper says. `step` takes one real step of the private
 * world that holds the probe, and gives the probe's state.
 */
export function fliesAlike(stepper: Stepper, step: () => Kinematics): boolean {
  track.reserve(PROBE_STEPS).put(0, stepper.start);
  stepper.run(track, 0, PROBE_STEPS);
  for (let i = 1; i <= PROBE_STEPS; i++) {
    const [real, ours] = [step(), track.get(i)];
    if (real.x !== ours.x || real.y !== ours.y || real.angle !== ours.angle) return false;
  }
  return true;
}

/**
 * Gives a cheap test of whether the engine steps as the stepper assumes. `functions` lists those that a step
 * runs, as they are now, and `probe` is asked again only when one of them is new.
 */
export function engineCheck(
  functions: () => readonly unknown[],
  probe: () => boolean,
): () => boolean {
  let checked: readonly unknown[] | undefined;
  let agrees = false;
  return () => {
    const present = functions();
    if (!checked?.every((each, i) => each === present[i])) {
      agrees = probe();
      checked = [...present];
    }
    return agrees;
  };
}
