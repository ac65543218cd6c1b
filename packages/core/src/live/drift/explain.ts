import { sameTimestep } from "../../binding/timestep-history.js";
import type { Drift } from "../../flight/drift.js";
import { forceAlong } from "../../flight/stepper.js";
import { type Kinematics, velocityOf } from "../../flight/track.js";
import { brief } from "../../input/error.js";
import { distance, minus, plus, type Vec, ZERO } from "../../math/vector.js";
import { nearPlace, sameAngle, type Watch } from "./watch.js";

export type Explanation<B> = Omit<Drift<B>, "step" | "distance" | "turn">;

/** A first step that is off by more than this share of the launch's force had another launch, not wind. */
const WRONG_LAUNCH_FORCE = 0.03;

/** A velocity that changes by this share between two steps was set, and not pushed. */
const SET_VELOCITY = 0.25;

/** A force under this share of the assumed one is what rounding leaves of none. */
const LEFT_OVER = 1e-3;

/** A number that was stored and read back may be off by this many of the engine's roundings. */
const ROUNDINGS = 4;

const AGAIN = "Predict again after changing it.";
const IN_RULE = "Do that in a rule, with predictor.addRule.";

const show = ({ x, y }: Vec) => `(${brief(x)}, ${brief(y)})`;

export const lengthOf = (vector: Vec): number => distance(vector, ZERO);

const velocityGap = (a: Kinematics, b: Kinematics) => distance(velocityOf(a), velocityOf(b));

/** The acceleration that would account for the body's velocity. */
const unforeseen = <B>({ left, foreseen, settings }: Watch<B>): Vec =>
  plus(ZERO, minus(velocityOf(left), velocityOf(foreseen)), 1 / settings.scheme.b);

function bySettings<B>(watch: Watch<B>): Explanation<B> | undefined {
  const { gravity, precision, scheme, spinScheme, timeScale } = watch.settings;
  const { path, seconds } = watch;
  const now = watch.binding.stepper(path.body);
  if (timeScale !== now.timeScale)
    return { cause: "timestep", message: `A time scale changed. ${AGAIN}` };
  if (watch.frozen) {
    const message =
      "The game made the body static or kinematic. If it sticks where it hits, end the path there with maxHits.";
    return { cause: "moved", message };
  }
  if (distance(gravity, now.gravity) > ROUNDINGS * precision * lengthOf(gravity)) {
    const advice = lengthOf(gravity)
      ? AGAIN
      : "If the body is held with its gravity off, add gravityScale: 1 to the launch.";
    const message = `Gravity changed from ${show(gravity)} to ${show(now.gravity)}. ${advice}`;
    return { cause: "gravity", message };
  }
  const assumed = path.stepper.scheme.timestep;
  if (!sameTimestep(seconds, assumed)) {
    const message = `The world stepped by ${brief(seconds)} s, not ${brief(assumed)} s. Use a fixed timestep.`;
    return { cause: "timestep", message };
  }
  if (scheme.a !== now.scheme.a || spinScheme.a !== now.spinScheme.a)
    return { cause: "damping", message: `The body's damping changed. ${AGAIN}` };
  return undefined;
}

/** What the game did to the body between two steps, or before the first. */
function byHand<B>(watch: Watch<B>): Explanation<B> | undefined {
  const { step, found, was, turned } = watch;
  const { precision, pendingAcceleration } = watch.path.stepper;
  const isPlaced = !nearPlace(found, was);
  const isMoved = isPlaced || !(turned || sameAngle(found, was));
  if (step > 1) {
    const change = isPlaced
      ? `moved the body from ${show(was)} to ${show(found)}`
      : "turned the body";
    return isMoved ? { cause: "moved", message: `The game ${change}. ${IN_RULE}` } : undefined;
  }
  const slack = ROUNDINGS * precision * (lengthOf(velocityOf(was)) + Math.abs(was.spin));
  const offSpeed = velocityGap(found, was) + Math.abs(found.spin - was.spin);
  const pending = lengthOf(pendingAcceleration);
  const offForce = pending && lengthOf(unforeseen(watch)) / pending;
  if (!isMoved && offSpeed <= slack && offForce <= WRONG_LAUNCH_FORCE) return undefined;
  const start = (state: Kinematics) => `from ${show(state)} at ${show(velocityOf(state))}`;
  const message = `The body set off ${start(found)}, and the path ${start(was)}. Pass the same launch, force included, to predict and launch, and let no code set its velocity after that.`;
  return { cause: "launch", message };
}

/** A contact that goes on, as of a rolling ball, was foreseen. So was leaving the ground. */
function byContact<B>(watch: Watch<B>): Explanation<B> | undefined {
  const { step, found, left, was, foreseen, touched = [], path } = watch;
  const touching = watch.live.touching(path.body);
  // An engine's sweep may cut a move short at a surface, and leave the contact to the next step.
  const swept = path.stepper.sweeps && distance(left, foreseen) && !velocityGap(left, foreseen);
  // A callback that changes the velocity shows in the step after its hit.
  const hit =
    path.hits.find(
      (each) => each.solid && (each.step === step || (swept && each.step === step + 1)),
    ) ?? (velocityGap(found, was) ? watch.hitAt(step - 1) : undefined);
  const surprise = touching.find((other) => !touched.includes(other));
  const body =
    hit?.body ?? surprise ?? touched.find((other) => step > 1 && !touching.includes(other));
  if (!body && !swept) return undefined;
  const doubt = path.doubts.find((each) => each.step <= step);
  let message = `A contact went otherwise than foreseen. ${doubt?.message ?? "Predict again after changing the world, and write contact logic as a rule."}`;
  if (doubt?.cause === "listener") message = `A listener changed something at a hit. ${IN_RULE}`;
  else if (!doubt && watch.turned && !sameAngle(found, was))
    message = `The game turned the body, so it met something at another angle. ${IN_RULE}`;
  else if (!doubt && !hit && surprise)
    message =
      "The body hit something that the path passed through. Add bodies and colliders before you predict, and leave collide on.";
  return { cause: "contact", message, body };
}

function byForce<B>(watch: Watch<B>): Explanation<B> {
  const { step, found, was, track } = watch;
  const { stepper, externalForce } = watch.path;
  if (velocityGap(found, was) > SET_VELOCITY * lengthOf(velocityOf(was))) {
    const message = `The game set the body's velocity from ${show(velocityOf(was))} to ${show(velocityOf(found))}. ${IN_RULE}`;
    return { cause: "force", message };
  }
  if (!distance(watch.left, watch.foreseen))
    return { cause: "force", message: `The game applied a torque, or set the spin. ${IN_RULE}` };
  const { inverseMass } = watch.settings;
  const assumed = forceAlong(externalForce, stepper, track)?.(step - 1) ?? ZERO;
  const extra = plus(unforeseen(watch), (!externalForce && stepper.standingAcceleration) || ZERO);
  const force = {
    x: assumed.x + (inverseMass.x && extra.x / inverseMass.x),
    y: assumed.y + (inverseMass.y && extra.y / inverseMass.y),
  };
  const message =
    lengthOf(force) < LEFT_OVER * lengthOf(assumed)
      ? "The path assumed forceEachStep, but the game applied no force. Apply it before every step."
      : `The game pushed the body. If that is steady, pass forceEachStep: [${brief(force.x)}, ${brief(force.y)}] to predict. If not, do it in a rule.`;
  return { cause: "force", message, force };
}

/** Says why a body left its path in the last step. What can be seen directly comes first, and a force is what is left. */
export function explain<B>(watch: Watch<B>, suspected?: Explanation<B>): Drift<B> {
  const { step, left, foreseen } = watch;
  return {
    step,
    distance: distance(left, foreseen),
    turn: Math.abs(left.angle - foreseen.angle),
    ...(bySettings(watch) ?? suspected ?? byHand(watch) ?? byContact(watch) ?? byForce(watch)),
  };
}
