import type { Vec } from "truearc";
import { blankKinematics, type Kinematics, MATTER_BASE_DELTA, ZERO } from "truearc/adapter";
import type { Body } from "./internals.js";
import type { Runtime } from "./runtime.js";

/** A body's state from what Matter integrates. `body.velocity` is only a by-product, and often stale. */
export function read(body: Body, into = blankKinematics()): Kinematics {
  const { x, y } = body.position;
  const rate = MATTER_BASE_DELTA / body.deltaTime;
  into.x = x;
  into.y = y;
  into.vx = (x - body.positionPrev.x) * rate;
  into.vy = (y - body.positionPrev.y) * rate;
  into.angle = body.angle;
  into.spin = (body.angle - body.anglePrev) * rate;
  return into;
}

/** Whether an earlier overlap or constraint is still moving a body. */
export function hasLeftovers({ positionImpulse: p, constraintImpulse: c }: Body): boolean {
  return !!(p.x || p.y || c.x || c.y || c.angle);
}

/** The force of gravity on a body, rounded as the engine rounds it. */
export function weightOf(runtime: Runtime, body: Body): Vec {
  const { x, y, scale = 0.001 } = runtime.engine.gravity;
  const control = runtime.gravity(body);
  if (control !== "shared" && body.ignoreGravity) return ZERO;
  const own = control === "scale" ? body.gravityScale : undefined;
  return { x: body.mass * x * scale * (own?.x ?? 1), y: body.mass * y * scale * (own?.y ?? 1) };
}

/** For a copy that is made in mid-step, when the body's forces are ones that this step uses up. */
export function spendForces(copy: Body): void {
  copy.force.x = copy.force.y = copy.torque = copy.totalContacts = 0;
}
