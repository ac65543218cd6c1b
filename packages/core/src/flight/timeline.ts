import { limitSteps, MAX_STEPS } from "../input/span.js";
import { distance, norm, plus } from "../math/vector.js";
import { ClosedForm } from "./closed-form.js";
import { accelerationOf, type ExternalForce, fly, type Stepper } from "./stepper.js";
import { type Kinematics, Track, velocityOf } from "./track.js";

/** Steps taken when stepping first becomes necessary. Each later run is four times as long. */
const FIRST_RUN = 256;

/** A relative change of velocity over one step that is no more than rounding. */
const STEADY = 1e-15;

/**
 * Gives a free flight's state at any step: from the closed form where that holds, and otherwise by
 * stepping until the motion is simple again.
 */
export function timeline(
  stepper: Stepper,
  externalForce?: ExternalForce,
): (step: number) => Kinematics {
  const closed = new ClosedForm(stepper, accelerationOf(stepper, externalForce));
  const irregularSteps = typeof externalForce === "function" ? Infinity : stepper.irregularSteps;
  const track = new Track();
  let stepped = 0;

  function beyondTrack(steps: number): Kinematics | undefined {
    const last = track.get(stepped);
    const before = track.get(stepped - 1);
    const standing = !distance(last, before) && last.angle === before.angle;
    if (stepped < irregularSteps)
      return standing && typeof externalForce !== "function" ? last : undefined;
    const onward = closed.from(last);
    if (onward.holdsUntil(steps)) return onward.at(steps);
    // Asleep, or falling at the speed cap, a body repeats its last step for ever.
    const change = norm(last.vx - before.vx, last.vy - before.vy);
    const speed = norm(last.vx, last.vy);
    const drowsy = speed ? speed < stepper.sleepSpeed : last.spin;
    if (change > STEADY * speed || drowsy) return undefined;
    const { c, a } = stepper.scheme;
    const time = speed && (steps * c) / a;
    return { ...onward.at(steps), ...plus(last, velocityOf(last), time), vx: last.vx, vy: last.vy };
  }

  return (step) => {
    if (!irregularSteps && closed.holdsUntil(step)) return closed.at(step);
    while (step > stepped || !stepped) {
      const state = stepped && beyondTrack(step - stepped);
      if (state) return state;
      if (stepped === MAX_STEPS) limitSteps(step);
      stepped = Math.min(stepped * 4 || FIRST_RUN, MAX_STEPS);
      fly(stepper, track, stepped, externalForce);
    }
    return track.get(step);
  };
}
