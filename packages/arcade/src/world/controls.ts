import { type Controls, fail, type Kinematics } from "truearc/adapter";
import {
  type Body,
  isBody,
  isDynamic,
  isMover,
  type Part,
  RADIANS,
  type World,
} from "../engine/internals.js";
import { degreesOf, isAhead, movedCentre, steppedCorner } from "../engine/sprite.js";
import { moveTo, pushed, turn } from "./launch.js";
import { boxOf } from "./outlines.js";

/** Where a world is in its step. Rules and follows act "before" and "after" it, and the game "between" two. */
export type Phase = "before" | "solving" | "after" | "between";

/** A part just as a step has left it. */
export function readStepped(part: Part): Kinematics {
  if (isMover(part)) {
    const { center, velocity, rotation, angularVelocity: spin } = part;
    const { x, y } = center;
    return { x, y, vx: velocity.x, vy: velocity.y, angle: rotation * RADIANS, spin };
  }
  const [left, top, right, bottom] = boxOf(part);
  const { x, y } = isBody(part) ? part.center : { x: (left + right) / 2, y: (top + bottom) / 2 };
  return { x, y, vx: 0, vy: 0, angle: 0, spin: 0 };
}

/** The same, but where its sprite is if the game has moved or turned that since. */
export function read(part: Part): Kinematics {
  const state = readStepped(part);
  if (!isMover(part)) return state;
  state.angle = degreesOf(part) * RADIANS;
  return Object.assign(state, movedCentre(part, part.position));
}

/** Frames with no step round a body's position and angle anew, so a rule is given what they cannot have changed. */
function readBefore(part: Part): Kinematics {
  if (!isMover(part) || isAhead(part)) return read(part);
  const state = readStepped(part);
  const corner = steppedCorner(part);
  state.x = corner.x + part.halfWidth;
  state.y = corner.y + part.halfHeight;
  if (part.gameObject) state.angle = part.gameObject.angle * RADIANS;
  return Object.assign(state, movedCentre(part, corner));
}

/** The acceleration that a step adds on one axis. */
function pullOn(world: World, body: Body, axis: "x" | "y"): number {
  if (body.directControl) return 0;
  return (
    (body.allowGravity ? world.gravity[axis] + body.gravity[axis] : 0) + body.acceleration[axis]
  );
}

/** The speed that linear drag brings down to `speed`. */
const beforeDrag = (speed: number, loss: number) => speed + Math.sign(speed) * loss;

const refuseTorque = () =>
  fail(
    "unsupported",
    "An Arcade body has no inertia for a torque, or a force at a point, to act on. Set its spin with setVelocity.",
  );

type BodyControls = Omit<Controls<Part>, "bodies" | "membership" | "launch" | "remove">;

/** The controls that are the same in the live world and in a shadow. */
export function bodyControls(
  owner: { readonly world: World; readonly phase: string },
  timestep: () => number,
): BodyControls {
  const { world } = owner;

  function setVelocity(part: Part, { x, y }: { x: number; y: number }, spin?: number): void {
    if (!isMover(part)) return;
    part.setVelocity(x, y);
    if (spin !== undefined) part.angularVelocity = spin;
  }

  /** The velocity to set so that the step moves the body as if it had `speed` and no drag. */
  function undrag(body: Body, axis: "x" | "y", speed: number): number {
    const drag = body.drag[axis];
    if (!body.allowDrag || !drag || body.acceleration[axis]) return speed;
    const h = timestep();
    const gain = pullOn(world, body, axis) * h;
    return (
      (body.useDamping ? (speed + gain) / drag ** h : beforeDrag(speed + gain, drag * h)) - gain
    );
  }

  function readNow(part: Part): Kinematics {
    if (owner.phase === "before") return readBefore(part);
    return owner.phase === "between" ? read(part) : readStepped(part);
  }

  return {
    read: readNow,
    isDynamic,
    isAwake: () => true,
    massOf: (part) => (isDynamic(part) ? part.mass : Infinity),
    applyForce(part, force, point) {
      if (point) refuseTorque();
      setVelocity(part, pushed(part as Body, force, timestep()));
    },
    applyTorque: refuseTorque,
    setVelocity,
    place(part, position, angle) {
      if (!isBody(part)) return;
      const now = readNow(part);
      if (position.x !== now.x || position.y !== now.y) moveTo(part, position);
      if (isMover(part) && angle !== now.angle) turn(part, angle);
    },
    setDamping(part, linear, angular) {
      if (!isMover(part)) return;
      part.drag.x = part.drag.y = linear;
      if (angular !== undefined) part.angularDrag = angular;
    },
    release() {},

    response(part, h) {
      const body = part as Body;
      return {
        carry: h,
        drift: { x: pullOn(world, body, "x") * h * h, y: pullOn(world, body, "y") * h * h },
        spinCarry: body.allowRotation ? h * RADIANS : 0,
        perForce: isDynamic(part) ? h / body.mass : Infinity,
      };
    },
    drive(part, { x, y }, spin) {
      const body = part as Body;
      const h = timestep();
      const { angularAcceleration: gain, angularDrag } = body;
      const loss = body.allowDrag && !gain ? angularDrag * h : 0;
      if (body.directControl) {
        // Phaser works out such a body's velocity from how far its sprite has been moved.
        const now = readNow(body);
        moveTo(body, { x: now.x + x * h, y: now.y + y * h });
      }
      const velocity = { x: undrag(body, "x", x), y: undrag(body, "y", y) };
      setVelocity(body, velocity, spin === undefined ? spin : beforeDrag(spin, loss) - gain * h);
    },
    halt: (part) => setVelocity(part, { x: 0, y: 0 }, 0),
  };
}
