import type { Vec } from "truearc";
import { type Launched, ZERO } from "truearc/adapter";
import { originFor } from "./controls.js";
import { DYNAMIC, type RigidBody } from "./engine.js";
import type { Entry, Load } from "./entry.js";
import { type HiddenState, hiddenStateOf, type Pose } from "./hidden-state.js";
import type { Live } from "./live.js";
import { type Mass, massOf } from "./mass.js";
import { addToLoad, armOf, moment } from "./space.js";

const f = Math.fround;

/** A body as it would be after a launch, in the engine's numbers. */
export interface Flier extends Pose {
  vx: number;
  vy: number;
  spin: number;
  mass: Mass;
  gravityScale: number;
  load: Load;
  asleep: boolean;
  canSleep: boolean;
  extent: number;
  /** Undefined where the flight is too fast from the start for it to matter. */
  hidden?: HiddenState;
  /** False if the hidden state was needed and could not be told. */
  certain: boolean;
}

export function centreOf({ x, y, cos, sin }: Pose, centre: Vec): Vec {
  return {
    x: f(x + f(f(cos * centre.x) - f(sin * centre.y))),
    y: f(y + f(f(sin * centre.x) + f(cos * centre.y))),
  };
}

function rotationOf({ space }: Entry, angle: number): { cos: number; sin: number } {
  if (angle === 0) return { cos: 1, sin: angle };
  const raw = space.engine.rapier.RotationOps.intoRaw(angle);
  const rotation = { cos: raw.re, sin: raw.im };
  raw.free();
  return rotation;
}

/** Reading the hidden state costs about as much as one step of a lone body for every this many bodies. */
const BODIES_PER_STEP = 12;

/** A copy's is read only so often that it adds this share to the cost of stepping. */
const LOOKING_SHARE = 0.25;

/** Whether to read a copy's hidden state, which serves only to let the stepper take over from the solver. */
function isWorthALook(copy: Entry): boolean {
  const { steps, world } = copy.space;
  const since = steps - (copy.lookedAt ?? copy.source.space.steps);
  if (since * LOOKING_SHARE * BODIES_PER_STEP < world.bodies.len()) return false;
  copy.lookedAt = steps;
  return true;
}

/** One call may describe a live body many times, so its hidden state is kept until a step or an edit. */
function lookUp(live: Live, entry: Entry, body: RigidBody): HiddenState | undefined {
  const { engine, world } = entry.space;
  if (entry !== entry.source || live.journal.edited.has(entry))
    return hiddenStateOf(engine, world, body);
  if (entry.hidden?.version !== live.version)
    entry.hidden = { version: live.version, state: hiddenStateOf(engine, world, body) };
  return entry.hidden.state && { ...entry.hidden.state };
}

/** Works out what `applyLaunch` would do, and changes nothing. `slow` is a speed above which nothing sleeps. */
export function launched(
  live: Live,
  entry: Entry,
  body: RigidBody,
  slow: number,
  launch?: Launched,
): Flier {
  const { velocity, impulse, force, point, from, angle, angularVelocity, gravityScale } =
    launch ?? {};
  const { source } = entry;
  const flies = launch || entry.type === DYNAMIC;
  const mass = flies && source === entry ? live.flyingMass(entry, body) : massOf(body);
  // On 0.19 a body keeps its mass for a while after it has ceased to be dynamic.
  if (!flies) Object.assign(mass, { inverse: ZERO, inverseInertia: 0 });
  const { x, y } = body.translation();
  const moving = velocity ?? body.linvel();
  const turn = body.rotation();
  const flier: Flier = {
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
    load: { x: 0, y: 0, torque: 0, ...entry.load },
    asleep: !launch && body.isSleeping(),
    canSleep: true,
    extent: 0,
    hidden: undefined,
    certain: true,
  };

  const isCentred = !mass.centre.x && !mass.centre.y;
  const needsRotation = turn !== 0 && (angle === undefined || (!from && !isCentred));
  const mayBeSlow = !velocity || Math.hypot(flier.vx, flier.vy) < slow;
  const needsSleep =
    source.canSleep === undefined ||
    (source.canSleep && (mayBeSlow || source.extent === undefined));
  const needsHidden = needsRotation || needsSleep || !isCentred;
  if (needsHidden && source !== entry && !isWorthALook(entry)) flier.certain = false;
  else if (needsHidden) {
    const hidden = lookUp(live, entry, body);
    flier.hidden = hidden;
    flier.certain = !!hidden;
    source.canSleep ??= hidden?.canSleep;
    if (flies && source === entry) source.extent ??= hidden?.extent;
    if (hidden) [flier.cos, flier.sin] = [hidden.cos, hidden.sin];
    if (hidden && launch) hidden.sleepTime = 0;
  }
  flier.extent = source.extent ?? flier.hidden?.extent ?? 0;
  flier.canSleep = source.canSleep ?? true;

  if (from || angle !== undefined) {
    const origin = originFor(from ?? centreOf(flier, mass.centre), mass.centre, angle ?? turn);
    Object.assign(flier, origin, angle !== undefined && rotationOf(entry, f(angle)));
  }
  const arm = point && armOf(point, centreOf(flier, mass.centre));
  if (impulse) {
    flier.vx = f(flier.vx + f(f(impulse.x) * mass.inverse.x));
    flier.vy = f(flier.vy + f(f(impulse.y) * mass.inverse.y));
    if (arm) flier.spin = f(flier.spin + f(mass.inverseInertia * moment(arm, impulse)));
  }
  if (force) addToLoad(flier.load, force, arm);
  return flier;
}
