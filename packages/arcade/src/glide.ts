import type { Kinematics } from "truearc/adapter";
import type { Body } from "./internals.js";
import { alwaysSetsAngle, StandIn } from "./sprite.js";

/**
 * Takes a copy through a whole frame of free flight, given its new velocity. The sprite has to be carried along to
 * the bit, and a track does not hold it. False, with nothing done, if the body turns or is about to change size.
 */
export function glide(body: Body, { x, y, vx, vy }: Kinematics, h: number): boolean {
  const { gameObject: sprite, offset, position, velocity, center, autoFrame } = body;
  if (!(sprite instanceof StandIn) || !body.moves) return false;
  if (!sprite.isSettled && alwaysSetsAngle(body)) return false;
  const { scaleX, scaleY } = sprite;
  if (body.angularVelocity || body.angularAcceleration) return false;
  if (Math.abs(scaleX) !== body._sx || Math.abs(scaleY) !== body._sy) return false;
  const left = sprite.x + scaleX * (offset.x - sprite.displayOriginX);
  const top = sprite.y + scaleY * (offset.y - sprite.displayOriginY);
  position.x = autoFrame.x = left + vx * h;
  position.y = autoFrame.y = top + vy * h;
  sprite.x += position.x - left;
  sprite.y += position.y - top;
  center.x = x;
  center.y = y;
  velocity.x = vx;
  velocity.y = vy;
  body.rotation = body.preRotation = sprite.angle;
  return true;
}
