import { rapierScheme, type Vec } from "truearc";
import { type Controls, fail, type Launched, placed, ZERO } from "truearc/adapter";
import { type Body, BY_POSITION, DYNAMIC, FIXED, type RigidBody } from "./engine.js";
import type { Entry } from "./entry.js";
import { makeDynamic } from "./mass.js";
import { addToLoad, armOf, type Space } from "./space.js";

const f = Math.fround;

/** Where a body's origin goes so that its centre of mass is at a point. */
export function originFor(point: Vec, centre: Vec, angle: number): Vec {
  const { x, y } = placed(-centre.x, -centre.y, point, angle);
  return { x: f(x), y: f(y) };
}

export function launchable({ rigid }: Entry): RigidBody {
  return rigid ?? fail("unsupported", "A collider that has no rigid body cannot be launched.");
}

/** Launches a live body or a copy. The stepper does the same in its own numbers. */
export function applyLaunch(entry: Entry, launch: Launched): void {
  const { velocity, impulse, force, point, from, angle, angularVelocity, gravityScale } = launch;
  const body = launchable(entry);
  makeDynamic(body);
  entry.knownType = DYNAMIC;
  entry.outdated = true;
  body.wakeUp();
  if (from || angle !== undefined) {
    const origin = originFor(from ?? body.worldCom(), body.localCom(), angle ?? body.rotation());
    if (angle !== undefined) body.setRotation(angle, true);
    body.setTranslation(origin, true);
  }
  if (gravityScale !== undefined) body.setGravityScale(gravityScale, true);
  if (angularVelocity !== undefined) body.setAngvel(angularVelocity, true);
  if (velocity) body.setLinvel(velocity, true);
  if (impulse && point) body.applyImpulseAtPoint(impulse, point, true);
  else if (impulse) body.applyImpulse(impulse, true);
  if (force) applyForce(entry, body, force, point);
}

function applyForce(entry: Entry, body: RigidBody, force: Vec, point?: Vec): void {
  if (entry.type !== DYNAMIC || !(f(force.x) || f(force.y))) return;
  addToLoad(entry.space.loadOf(entry), force, point && armOf(point, body.worldCom()));
  body.wakeUp();
}

/** A position-based kinematic body has no velocity of its own, so it is sent one step's worth further. */
function setVelocity(entry: Entry, body: RigidBody, velocity: Vec, spin?: number): void {
  if (entry.type === FIXED) return;
  entry.outdated = true;
  body.wakeUp();
  if (entry.type !== BY_POSITION) {
    body.setLinvel(velocity, true);
    if (spin !== undefined) body.setAngvel(spin, true);
    return;
  }
  const { timestep } = entry.space.world;
  const { x, y } = body.worldCom();
  const centre = { x: x + timestep * velocity.x, y: y + timestep * velocity.y };
  if (spin) body.setNextKinematicRotation(body.rotation() + timestep * spin);
  body.setNextKinematicTranslation(originFor(centre, body.localCom(), body.nextRotation()));
}

/** The controls of the live world or of a copy. `bodies` lists live bodies. */
export function controlsOf(space: () => Space, bodies: () => readonly Body[]): Controls<Body> {
  const entryOf = (body: Body) => space().entryOf(body);

  /** Changes a body, unless it is a bare collider or has been removed. */
  function change(body: Body, make: (rigid: RigidBody, entry: Entry) => void): void {
    const entry = entryOf(body);
    const { rigid } = entry;
    if (rigid) space().foreseen(() => make(rigid, entry));
  }

  const drive = (body: Body, velocity: Vec, spin?: number) =>
    change(body, (rigid, entry) => setVelocity(entry, rigid, velocity, spin));

  return {
    bodies,
    membership(body) {
      const entry = entryOf(body);
      if (entry.removed || !entry.space.world.bodies) return "foreign";
      return entry.enabled ? "in" : "out";
    },
    read: (body) => ({ ...entryOf(body).read() }),
    isDynamic: (body) => entryOf(body).type === DYNAMIC,
    isAwake(body) {
      const { type, rigid } = entryOf(body);
      return type === FIXED || !rigid?.isSleeping();
    },
    massOf(body) {
      const { type, rigid } = entryOf(body);
      return rigid && type === DYNAMIC ? rigid.mass() : Infinity;
    },

    launch: (body, launch) => space().foreseen(() => applyLaunch(entryOf(body), launch)),
    applyForce: (body, force, point) =>
      change(body, (rigid, entry) => applyForce(entry, rigid, force, point)),
    clearForce: (body) => change(body, (rigid) => rigid.resetForces(true)),

    applyTorque: (body, torque) =>
      change(body, (rigid, entry) => {
        if (!f(torque)) return;
        const load = entry.space.loadOf(entry);
        load.torque = f(load.torque + f(torque));
        rigid.wakeUp();
      }),

    setVelocity: drive,

    setDamping: (body, linear, angular) =>
      change(body, (rigid) => {
        rigid.setLinearDamping(linear);
        if (angular !== undefined) rigid.setAngularDamping(angular);
      }),

    // Rapier has no joint for dragging by a pointer.
    release: (body, pointerOnly) =>
      change(body, (_, entry) => {
        const joints: number[] = [];
        if (!pointerOnly) entry.space.jointsOf(entry, (_other, joint) => joints.push(joint));
        for (const joint of joints) entry.space.world.impulseJoints.remove(joint, true);
      }),

    remove: (body) => space().remove(entryOf(body)),

    response(body, h) {
      const { type, rigid, load } = entryOf(body);
      const plain = { carry: h, drift: ZERO, spinCarry: h, perForce: Infinity };
      if (!rigid || type !== DYNAMIC) return plain;
      const { gravity, numSolverIterations } = space().world;
      const { d } = rapierScheme(h, 0, numSolverIterations + rigid.additionalSolverIterations());
      const [inverse, force] = [rigid.effectiveInvMass(), rigid.userForce()];
      const drift = (axis: "x" | "y") =>
        inverse[axis] &&
        d *
          (rigid.gravityScale() * gravity[axis] +
            inverse[axis] * (force[axis] + (load?.[axis] ?? 0)));
      return { ...plain, drift: { x: drift("x"), y: drift("y") }, perForce: h * rigid.invMass() };
    },

    drive,
    halt: (body) => drive(body, ZERO, 0),
  };
}
