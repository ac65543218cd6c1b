import { type Launched, oneForEach, ZERO } from "truearc/adapter";
import { type HiddenState, hiddenStateOf } from "../engine/hidden-state.js";
import { DYNAMIC, type RigidBody } from "../engine/internals.js";
import { snapshotOfBodies } from "../engine/snapshot.js";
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

function rotationOf({ worldRef }: BodyRef, angle: number): { cos: number; sin: number } {
  if (angle === 0) return { cos: 1, sin: angle };
  const raw = worldRef.build.rapier.RotationOps.intoRaw(angle);
  const rotation = { cos: raw.re, sin: raw.im };
  raw.free();
  return rotation;
}

function lookUp({ journal }: Live, ref: BodyRef, body: RigidBody): HiddenState | undefined {
  const { build, world } = ref.worldRef;
  if (ref !== ref.source) return hiddenStateOf(build, world, body);
  if (!journal.hiddenOf) {
    const bytes = snapshotOfBodies(build.rapier, world);
    journal.hiddenOf = oneForEach((each: RigidBody) => hiddenStateOf(build, world, each, bytes));
  }
  return journal.hiddenOf(body);
}

/** Works out what `applyLaunch` would do, and changes nothing. `slow` is a speed above which nothing sleeps. */
export function launched(live: Live, ref: BodyRef, slow: number, launch?: Launched): FreeBody {
  const body = ref.rigid as RigidBody;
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
  const [vx, vy] = [f(moving.x), f(moving.y)];

  // A copy is described only in mid-air, where its speed is the one that it has just moved at.
  const isSpeedKnown = !!velocity || (!isLive && !launch);
  const mayBeSlow = !isSpeedKnown || Math.hypot(vx, vy) < slow;
  const needsSleep =
    source.canSleep === undefined ||
    (source.canSleep && (mayBeSlow || source.extent === undefined));
  const isCentred = !mass.centre.x && !mass.centre.y;
  const needsHidden = (turn !== 0 && angle === undefined) || needsSleep || !isCentred;
  const hidden = needsHidden ? lookUp(live, ref, body) : undefined;
  source.canSleep ??= hidden?.canSleep;
  if (type === DYNAMIC && isLive) source.extent ??= hidden?.extent;

  const free: FreeBody = {
    type,
    x,
    y,
    // Without the hidden state, the body has not turned or the launch sets its angle.
    cos: hidden?.cos ?? Math.cos(turn),
    sin: hidden?.sin ?? Math.sin(turn),
    vx,
    vy,
    spin: f(angularVelocity ?? body.angvel()),
    mass,
    gravityScale: f(gravityScale ?? body.gravityScale()),
    damping: body.linearDamping(),
    spinDamping: body.angularDamping(),
    substeps: ref.worldRef.world.numSolverIterations + body.additionalSolverIterations(),
    load: { x: 0, y: 0, torque: 0, ...ref.load },
    asleep: !launch && body.isSleeping(),
    canSleep: source.canSleep ?? true,
    sleepTime: launch || !hidden ? 0 : hidden.sleepTime,
    previous: hidden?.previous,
    extent: source.extent ?? hidden?.extent ?? 0,
    isUncertain: needsHidden && !hidden,
  };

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
  return free;
}
