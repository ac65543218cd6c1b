import { type Launched, ZERO } from "truearc/adapter";
import { type HiddenState, hiddenStateOf } from "../engine/hidden-state.js";
import { DYNAMIC, type RigidBody } from "../engine/internals.js";
import {
  addToLoad,
  armOf,
  centreOf,
  type FreeBody,
  moment,
  originFor,
} from "../flight/free-body.js";
import type { BodyRef } from "./body-ref.js";
import type { Live } from "./live.js";
import { massOf } from "./mass.js";

const f = Math.fround;

/** Reading the hidden state costs about as much as one step of a lone body for every this many bodies. */
const BODIES_PER_STEP = 12;

/** A copy's is read only so often that it adds this share to the cost of stepping. */
const LOOKING_SHARE = 0.25;

function rotationOf({ worldRef }: BodyRef, angle: number): { cos: number; sin: number } {
  if (angle === 0) return { cos: 1, sin: angle };
  const raw = worldRef.build.rapier.RotationOps.intoRaw(angle);
  const rotation = { cos: raw.re, sin: raw.im };
  raw.free();
  return rotation;
}

/** A copy's hidden state serves only to let the stepper take over from the solver, so it may go unread. */
function lookUpCopy(copy: BodyRef, body: RigidBody): HiddenState | undefined {
  const { steps, world, build } = copy.worldRef;
  const since = steps - (copy.lookedAt ?? copy.source.worldRef.steps);
  if (since * LOOKING_SHARE * BODIES_PER_STEP < world.bodies.len()) return undefined;
  copy.lookedAt = steps;
  return hiddenStateOf(build, world, body);
}

function lookUpLive(live: Live, ref: BodyRef, body: RigidBody): HiddenState | undefined {
  const { hidden } = live.journal;
  if (!hidden.has(ref)) hidden.set(ref, hiddenStateOf(live.build, live.world, body));
  const state = hidden.get(ref);
  return state && { ...state };
}

/**
 * Works out what `applyLaunch` would do, and changes nothing. `slow` is a speed above which nothing sleeps.
 * `certain` is false if the hidden state was needed and could not be told.
 */
export function launched(
  live: Live,
  ref: BodyRef,
  body: RigidBody,
  slow: number,
  launch?: Launched,
): { free: FreeBody; certain: boolean } {
  const { velocity, impulse, force, point, from, angle, angularVelocity, gravityScale } =
    launch ?? {};
  const { source } = ref;
  const type = launch ? DYNAMIC : ref.type;
  const isLive = source === ref;
  // A copy that is about to be launched may be held or disabled too, and has its live body's shapes.
  const flies = type === DYNAMIC && (isLive || launch);
  const mass = flies ? live.flyingMass(source, source.rigid as RigidBody) : massOf(body);
  // On 0.19 a body keeps its mass for a while after it has ceased to be dynamic.
  if (type !== DYNAMIC) Object.assign(mass, { inverse: ZERO, inverseInertia: 0 });
  const { x, y } = body.translation();
  const moving = velocity ?? body.linvel();
  const turn = body.rotation();
  const free: FreeBody = {
    type,
    x,
    y,
    // Right for a body that has not turned. Any other's is read below, or set by the launch.
    cos: Math.cos(turn),
    sin: Math.sin(turn),
    vx: f(moving.x),
    vy: f(moving.y),
    spin: f(angularVelocity ?? body.angvel()),
    mass,
    gravityScale: f(gravityScale ?? body.gravityScale()),
    damping: body.linearDamping(),
    spinDamping: body.angularDamping(),
    substeps: ref.worldRef.world.numSolverIterations + body.additionalSolverIterations(),
    load: { x: 0, y: 0, torque: 0, ...ref.load },
    asleep: !launch && body.isSleeping(),
    canSleep: true,
    extent: 0,
    hidden: undefined,
  };

  const isCentred = !mass.centre.x && !mass.centre.y;
  // A copy is described only in mid-air, where its speed is the one that it has just moved at.
  const isSpeedKnown = !!velocity || (!isLive && !launch);
  const mayBeSlow = !isSpeedKnown || Math.hypot(free.vx, free.vy) < slow;
  const needsSleep =
    source.canSleep === undefined ||
    (source.canSleep && (mayBeSlow || source.extent === undefined));
  const needsHidden = (turn !== 0 && angle === undefined) || needsSleep || !isCentred;
  if (needsHidden) free.hidden = isLive ? lookUpLive(live, ref, body) : lookUpCopy(ref, body);
  const { hidden } = free;
  if (hidden) {
    source.canSleep ??= hidden.canSleep;
    if (type === DYNAMIC && isLive) source.extent ??= hidden.extent;
    [free.cos, free.sin] = [hidden.cos, hidden.sin];
    if (launch) hidden.sleepTime = 0;
  }
  free.extent = source.extent ?? hidden?.extent ?? 0;
  free.canSleep = source.canSleep ?? true;

  if (from || angle !== undefined) {
    const origin = originFor(from ?? centreOf(free, mass.centre), mass.centre, angle ?? turn);
    Object.assign(free, origin, angle !== undefined && rotationOf(ref, f(angle)));
  }
  const arm = point && armOf(point, centreOf(free, mass.centre));
  if (impulse) {
    free.vx = f(free.vx + f(f(impulse.x) * mass.inverse.x));
    free.vy = f(free.vy + f(f(impulse.y) * mass.inverse.y));
    if (arm) free.spin = f(free.spin + f(mass.inverseInertia * moment(arm, impulse)));
  }
  if (force) addToLoad(free.load, force, arm);
  return { free, certain: !needsHidden || !!hidden };
}
