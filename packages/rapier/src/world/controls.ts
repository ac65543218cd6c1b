import { rapierScheme, type Vec } from "truearc";
import { type Controls, fail, type Launched, ZERO } from "truearc/adapter";
import { type Body, BY_POSITION, DYNAMIC, FIXED, type RigidBody } from "../engine/internals.js";
import { addToLoad, armOf, originFor } from "../flight/free-body.js";
import type { BodyRef } from "./body-ref.js";
import { makeDynamic } from "./mass.js";
import type { WorldRef } from "./world-ref.js";

const f = Math.fround;

export function launchable({ rigid }: BodyRef): RigidBody {
  return rigid ?? fail("unsupported", "A collider that has no rigid body cannot be launched.");
}

/** Launches a live body or a copy. The stepper does the same in its own numbers. */
export function applyLaunch(ref: BodyRef, launch: Launched): void {
  const { velocity, impulse, force, point, from, angle, angularVelocity, gravityScale } = launch;
  const body = launchable(ref);
  makeDynamic(body);
  ref.knownType = DYNAMIC;
  ref.outdate(true);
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
  if (force) applyForce(ref, body, force, point);
}

function applyForce(ref: BodyRef, body: RigidBody, force: Vec, point?: Vec): void {
  if (ref.type !== DYNAMIC || !(f(force.x) || f(force.y))) return;
  addToLoad(ref.worldRef.loadOf(ref), force, point && armOf(point, body.worldCom()));
  body.wakeUp();
}

/** A position-based kinematic body has no velocity of its own, so it is sent one step's worth further. */
function setVelocity(ref: BodyRef, body: RigidBody, velocity: Vec, spin?: number): void {
  if (ref.type === FIXED) return;
  ref.outdate();
  body.wakeUp();
  if (ref.type !== BY_POSITION) {
    body.setLinvel(velocity, true);
    if (spin !== undefined) body.setAngvel(spin, true);
    return;
  }
  const { timestep } = ref.worldRef.world;
  const { x, y } = body.worldCom();
  const centre = { x: x + timestep * velocity.x, y: y + timestep * velocity.y };
  if (spin) body.setNextKinematicRotation(body.rotation() + timestep * spin);
  body.setNextKinematicTranslation(originFor(centre, body.localCom(), body.nextRotation()));
}

/** Moves a body with the calls that the game uses for it. */
function place(ref: BodyRef, position: Vec, angle: number): void {
  const { body, rigid } = ref;
  if (ref.removed) return;
  const origin = originFor(position, rigid?.localCom() ?? ZERO, angle);
  // Setting the angle that it has would round the rotation that the engine stores.
  const turns = f(angle) !== body.rotation();
  ref.outdate(true);
  if (rigid && ref.type === BY_POSITION && !ref.source.teleports) {
    rigid.setNextKinematicTranslation(origin);
    if (turns) rigid.setNextKinematicRotation(angle);
    return;
  }
  body.setTranslation(origin, true);
  if (turns) body.setRotation(angle, true);
}

/** The controls of the live world or of a copy. `bodies` lists live bodies. */
export function controlsOf(
  worldRef: () => WorldRef,
  refOf: (body: Body) => BodyRef,
  bodies: () => readonly Body[],
): Controls<Body> {
  /** Changes a body, unless it is a bare collider or has been removed. */
  function change(body: Body, make: (rigid: RigidBody, ref: BodyRef) => void): void {
    const ref = refOf(body);
    const { rigid } = ref;
    if (rigid) worldRef().foreseen(() => make(rigid, ref));
  }

  const drive = (body: Body, velocity: Vec, spin?: number) =>
    change(body, (rigid, ref) => setVelocity(ref, rigid, velocity, spin));

  return {
    bodies,
    membership(body) {
      const ref = refOf(body);
      if (ref.removed || !ref.worldRef.world.bodies) return "foreign";
      return ref.enabled ? "in" : "out";
    },
    read: (body) => ({ ...refOf(body).read() }),
    isDynamic: (body) => refOf(body).type === DYNAMIC,
    isAwake(body) {
      const { type, rigid } = refOf(body);
      return type === FIXED || !rigid?.isSleeping();
    },
    massOf(body) {
      const { type, rigid } = refOf(body);
      return rigid && type === DYNAMIC ? rigid.mass() : Infinity;
    },

    launch: (body, launch) => worldRef().foreseen(() => applyLaunch(refOf(body), launch)),
    applyForce: (body, force, point) =>
      change(body, (rigid, ref) => applyForce(ref, rigid, force, point)),
    clearForce: (body) => change(body, (rigid) => rigid.resetForces(true)),

    applyTorque: (body, torque) =>
      change(body, (rigid, ref) => {
        if (!f(torque)) return;
        const load = ref.worldRef.loadOf(ref);
        load.torque = f(load.torque + f(torque));
        rigid.wakeUp();
      }),

    setVelocity: drive,
    place: (body, position, angle) =>
      worldRef().foreseen(() => place(refOf(body), position, angle)),

    setDamping: (body, linear, angular) =>
      change(body, (rigid) => {
        rigid.setLinearDamping(linear);
        if (angular !== undefined) rigid.setAngularDamping(angular);
      }),

    // Rapier has no joint for dragging by a pointer.
    release: (body, pointerOnly) =>
      change(body, (_, ref) => {
        const joints: number[] = [];
        if (!pointerOnly) ref.worldRef.jointsOf(ref, (_other, joint) => joints.push(joint));
        for (const joint of joints) ref.worldRef.world.impulseJoints.remove(joint, true);
      }),

    remove: (body) => worldRef().remove(refOf(body)),

    response(body, h) {
      const { type, rigid, load } = refOf(body);
      const plain = { carry: h, drift: ZERO, spinCarry: h, perForce: Infinity };
      if (!rigid || type !== DYNAMIC) return plain;
      const { gravity, numSolverIterations } = worldRef().world;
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
