import { rapierScheme } from "truearc";
import { type Launched, type Motion, oneForEach, type Stepper, ZERO } from "truearc/adapter";
import { flightCheck } from "../engine/check.js";
import { BY_POSITION, FIXED, type Rapier, SOFT_FRAME } from "../engine/internals.js";
import { buildOf } from "../engine/version.js";
import { sleepRuleOf } from "../flight/sleep.js";
import { RapierStepper } from "../flight/stepper.js";
import type { BodyRef } from "./body-ref.js";
import { launched } from "./launched.js";
import { Live } from "./live.js";
import { couplesAll } from "./view.js";

/** A launch this many times faster than the sleep speed is not slow in its first step, whatever acts on it. */
const SURELY_AWAKE = 8;

function hasJoint(ref: BodyRef): boolean {
  const { multibodyJoints } = ref.worldRef.world;
  let count = ref.worldRef.countJoints(ref);
  if (multibodyJoints.len())
    multibodyJoints.forEachJointHandleAttachedToRigidBody(ref.body.handle, () => count++);
  return count > 0;
}

/** `ref` is a rigid body, live or copied. */
export function stepperOf(
  live: Live,
  ref: BodyRef,
  timestep: number,
  launch?: Launched,
): RapierStepper {
  const { world, build } = ref.worldRef;
  const { lengthUnit, gravity } = world;
  const sleep = sleepRuleOf(build.modern, lengthUnit);
  const slow = SURELY_AWAKE * (sleep.speed + timestep * Math.hypot(gravity.x, gravity.y));
  const free = launched(live, ref, slow, launch);
  const stepper = new RapierStepper(free, { timestep, gravity, lengthUnit, sleep });
  const isLive = ref === ref.source;
  if (!launch && isLive) Object.assign(stepper.start, ref.read());
  stepper.forceDoubts = [false, true].map((forced) =>
    live.pushes.doubt(ref.source, live.steps, forced, !!launch),
  );

  // An edit may wake it or restart its sleep timer, and so change how long it stays or goes.
  const isUnsettled = live.journal.mayHaveEditedAny || live.journal.edited.size > 0;
  const mayWake = (free.asleep || free.sleepTime) && isLive && isUnsettled && free.type !== FIXED;
  const sleepsInName = free.asleep && ref.awake;
  stepper.constrained =
    free.isUncertain ||
    mayWake ||
    sleepsInName ||
    free.type === SOFT_FRAME ||
    free.type === BY_POSITION ||
    hasJoint(ref) ||
    couplesAll(live);
  return stepper;
}

const checkOf = oneForEach((rapier: Rapier) =>
  flightCheck(rapier, (world, body) => {
    const probed = new Live(buildOf(rapier), world);
    // It has taken a step, so nothing waits to be applied.
    probed.steps = 1;
    const ref = probed.refOf(body);
    return [stepperOf(probed, ref, world.timestep), () => ref.read()];
  }),
);

/** A live body or a copy, as it would be after the launch. */
export function describe(
  live: Live,
  ref: BodyRef,
  timestep: number,
  launch?: Launched,
): Motion | Stepper {
  if (!ref.rigid) {
    const start = { ...ref.read() };
    return { start, scheme: rapierScheme(timestep), gravity: ZERO, mass: Infinity };
  }
  const stepper = stepperOf(live, ref, timestep, launch);
  stepper.constrained ||= !checkOf(live.build.rapier)();
  return stepper;
}
