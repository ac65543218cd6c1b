import { setVec, type Track } from "truearc/adapter";
import type { Body } from "../engine/internals.js";
import { alwaysSetsAngle, StandIn, steppedCorner } from "../engine/sprite.js";

/**
 * Takes a copy through whole frames of free flight, given their velocities. A track does not hold the sprite's
 * position, so that is worked out again. False, with nothing done, if the body turns or is about to change size.
 */
export function skipSpan(
  body: Body,
  { rest }: Track,
  first: number,
  last: number,
  h: number,
): boolean {
  const { gameObject: sprite, offset, position, velocity } = body;
  if (!(sprite instanceof StandIn) || !body.enable || !body.moves) return false;
  if (body.angularVelocity || body.angularAcceleration) return false;
  if (!sprite.isSettled && alwaysSetsAngle(body)) return false;
  const { scaleX, scaleY } = sprite;
  if (Math.abs(scaleX) !== body._sx || Math.abs(scaleY) !== body._sy) return false;

  const shiftX = scaleX * (offset.x - sprite.displayOriginX);
  const shiftY = scaleY * (offset.y - sprite.displayOriginY);
  let { x, y } = sprite;
  for (let step = first; step <= last; step++) {
    const left = x + shiftX;
    const top = y + shiftY;
    position.x = left + rest[4 * step] * h;
    position.y = top + rest[4 * step + 1] * h;
    x += position.x - left;
    y += position.y - top;
  }
  sprite.x = x;
  sprite.y = y;
  setVec(steppedCorner(body), position);
  velocity.x = rest[4 * last];
  velocity.y = rest[4 * last + 1];
  body.updateCenter();
  return true;
}
