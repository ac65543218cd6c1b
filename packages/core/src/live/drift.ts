import { sameTimestep } from "../binding/timestep-history.js";
import type { Drift } from "../flight/drift.js";
import { forceAlong } from "../flight/stepper.js";
import { type Kinematics, velocityOf } from "../flight/track.js";
import { brief } from "../input/error.js";
import { distance, norm, type Vec, ZERO } from "../math/vector.js";
import {
  type Expected,
  isRounding,
  nearPlace,
  type Observed,
  recentHit,
  sameAngle,
  samePose,
} from "./drift-evidence.js";

type Explanation<B> = Omit<Drift<B>, "step" | "distance" | "turn">;
type Explainer = <B>(expected: Expected<B>, observed: Observed<B>) => Explanation<B> | undefined;

/** A first step that is off by more than this share of the launch's force had another launch, not wind. */
const WRONG_LAUNCH_FORCE = 0.03;

/** A velocity that changes by this share between two steps was set, and not pushed. */
const SET_VELOCITY = 0.25;

/** A force under this share of the assumed one is what rounding leaves of none. */
const LEFT_OVER = 1e-3;

/** A number that was stored and read back may be off by this many of the engine's roundings. */
const ROUNDINGS = 4;

const AGAIN = "Predict again after changing it.";

const WRITE_RULE = "predictor.addRule({ bodies: [body], onHit({ self, other }) { ... } })";
const BY_LISTENER = `A listener of the game's changed something at a hit. Move that into a rule: ${WRITE_RULE}.`;
const OTHERWISE = `A contact went otherwise than foreseen. Predict again after changes to the world, and write the game's contact logic as a rule: ${WRITE_RULE}.`;
const TURNED =
  "The game turned the body in flight, so it met something at another angle. Turn only its sprite, or turn it in a rule.";
const UNFORESEEN =
  "The body hit something that the path passed through. Add bodies and colliders before you predict, and leave collide on.";

const show = ({ x, y }: Vec) => `(${brief(x)}, ${brief(y)})`;

/** The acceleration that would account for the body's velocity. */
function unforeseenAcceleration<B>({ track, settings }: Expected<B>, seen: Observed<B>): Vec {
  const { vx, vy } = track.get(seen.step);
  const { b } = settings.scheme;
  return { x: (seen.after.vx - vx) / b, y: (seen.after.vy - vy) / b };
}

const bySettings: Explainer = ({ stepper, settings }, { timestep, frozen, settings: live }) => {
  const { gravity, precision, scheme, spinScheme } = settings;
  if (settings.timeScale !== live.timeScale) {
    return { cause: "timestep", message: `A time scale changed. ${AGAIN}` };
  }
  if (frozen) {
    const message =
      "The game made the body static or kinematic. If it sticks where it hits, end the path there with maxHits.";
    return { cause: "moved", message };
  }
  if (distance(gravity, live.gravity) > ROUNDINGS * precision * norm(gravity.x, gravity.y)) {
    const advice = distance(gravity, ZERO)
      ? AGAIN
      : "If the body is held with its gravity off, add gravityScale: 1 to the launch that you predict.";
    const message = `Gravity changed from ${show(gravity)} to ${show(live.gravity)}. ${advice}`;
    return { cause: "gravity", message };
  }
  const assumed = stepper.scheme.timestep;
  if (!sameTimestep(timestep, assumed)) {
    const message = `The world stepped by ${brief(timestep)} s, and the path assumed ${brief(assumed)} s. Use a fixed timestep.`;
    return { cause: "timestep", message };
  }
  if (scheme.a !== live.scheme.a || spinScheme.a !== live.spinScheme.a) {
    return { cause: "damping", message: `The body's damping changed. ${AGAIN}` };
  }
  return undefined;
};

const byFrames: Explainer = ({ track }, { step, uneven, after }) => {
  if (!uneven || !isRounding(after, track.get(step))) return undefined;
  const message =
    "A frame took several steps, and bounces have enlarged the rounding that it left.";
  return { cause: "timestep", message };
};

const byLaunch: Explainer = (expected, observed) => {
  const { start, precision, pendingAcceleration } = expected.stepper;
  const { step, before, turned } = observed;
  if (step > 1) return undefined;
  const slack = ROUNDINGS * precision * (norm(start.vx, start.vy) + Math.abs(start.spin));
  const offSpeed =
    distance(velocityOf(before), velocityOf(start)) + Math.abs(before.spin - start.spin);
  const pending = distance(pendingAcceleration, ZERO);
  const offForce = distance(unforeseenAcceleration(expected, observed), ZERO);
  const otherForce = pending > 0 && offForce > WRONG_LAUNCH_FORCE * pending;
  if (samePose(before, start, turned) && offSpeed <= slack && !otherForce) return undefined;
  const describe = (state: Kinematics) => `from ${show(state)} at ${show(velocityOf(state))}`;
  const message = `The body set off ${describe(before)}, and the path ${describe(start)}. Pass the same launch, force included, to predict and launch, and let no code set its velocity after that.`;
  return { cause: "launch", message };
};

const byMove: Explainer = ({ track }, { step, before, turned }) => {
  const was = track.get(step - 1);
  if (samePose(before, was, turned)) return undefined;
  const change = !nearPlace(before, was)
    ? `moved the body from ${show(was)} to ${show(before)}`
    : `turned the body from ${brief(was.angle)} to ${brief(before.angle)} rad`;
  return { cause: "moved", message: `The game ${change}. Do that in a rule, or predict again.` };
};

/** A contact that goes on, as of a rolling ball, was foreseen. So was leaving the ground. */
const byContact: Explainer = (expected, seen) => {
  const { step, before, after, turned, touchedBefore, touchedAfter } = seen;
  const { hits, doubts, track, stepper } = expected;
  const foreseen = track.get(step);
  // An engine's sweep may cut a move short at a surface, and leave the contact to the next step.
  const swept =
    stepper.sweeps &&
    distance(after, foreseen) > 0 &&
    !distance(velocityOf(after), velocityOf(foreseen));
  // A callback that changes the velocity shows in the step after its hit.
  const kicked = distance(velocityOf(before), velocityOf(track.get(step - 1))) > 0;
  const hit =
    hits.find((hit) => hit.solid && (hit.step === step || (swept && hit.step === step + 1))) ??
    (kicked ? recentHit(expected, step - 1) : undefined);
  const unforeseen = touchedAfter.find((other) => !touchedBefore.includes(other));
  const body =
    hit?.body ??
    unforeseen ??
    touchedBefore.find((other) => step > 1 && !touchedAfter.includes(other));
  if (body === undefined && !swept) return undefined;
  const doubt = doubts.find((each) => each.step <= step);
  let message = !hit && unforeseen ? UNFORESEEN : OTHERWISE;
  if (turned && !sameAngle(before, track.get(step - 1))) message = TURNED;
  if (doubt?.cause === "listener") message = BY_LISTENER;
  else if (doubt) message = `A contact went otherwise than foreseen. ${doubt.message}`;
  return { cause: "contact", message, body };
};

function byForce<B>(expected: Expected<B>, observed: Observed<B>): Explanation<B> {
  const { track, stepper, settings, externalForce } = expected;
  const { step, before, after } = observed;
  const [was, set] = [velocityOf(track.get(step - 1)), velocityOf(before)];
  if (distance(was, set) > SET_VELOCITY * distance(was, ZERO)) {
    const message = `The game set the body's velocity from ${show(was)} to ${show(set)}. Leave that out while it flies, or do it in a rule's beforeStep.`;
    return { cause: "force", message };
  }
  if (!distance(after, track.get(step))) {
    const message = "The game applied a torque to the body, or set its spin. Do that in a rule.";
    return { cause: "force", message };
  }
  const { inverseMass } = settings;
  const extra = unforeseenAcceleration(expected, observed);
  const assumed = forceAlong(externalForce, stepper, track)?.(step - 1) ?? ZERO;
  const standing = (!externalForce && stepper.standingAcceleration) || ZERO;
  const force = {
    x: assumed.x + (inverseMass.x && (standing.x + extra.x) / inverseMass.x),
    y: assumed.y + (inverseMass.y && (standing.y + extra.y) / inverseMass.y),
  };
  const message =
    norm(force.x, force.y) < LEFT_OVER * norm(assumed.x, assumed.y)
      ? "The path assumed forceEachStep, but the game applied no force. Apply it before every step."
      : `The game applied a force of ${show(force)}, or changed the velocity as that would. If it is steady, pass forceEachStep: [${brief(force.x)}, ${brief(force.y)}] to predict. If not, do it in a rule.`;
  return { cause: "force", message, force };
}

/** Says why a body left its path. What can be seen directly comes first, and a force is what is left. */
export function explainDrift<B>(expected: Expected<B>, observed: Observed<B>): Drift<B> {
  const { step, after } = observed;
  const foreseen = expected.track.get(step);
  return {
    step,
    distance: distance(after, foreseen),
    turn: Math.abs(after.angle - foreseen.angle),
    ...(bySettings(expected, observed) ??
      byFrames(expected, observed) ??
      byLaunch(expected, observed) ??
      byMove(expected, observed) ??
      byContact(expected, observed) ??
      byForce(expected, observed)),
  };
}
