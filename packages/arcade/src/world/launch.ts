import type { Vec } from "truearc";
import { checkBody, checkNumbers, fail, type Launched, reject, setVec } from "truearc/adapter";
import {
  type Body,
  DEGREES,
  isMover,
  type Part,
  type Sprite,
  type World,
} from "../engine/internals.js";
import { isAhead, placementOf, steppedCorner } from "../engine/sprite.js";

/** Arcade has no forces, so one acts as games make it: its share of a step goes onto the velocity at once. */
export function pushed({ velocity, mass }: Body, force: Vec, seconds: number): Vec {
  return { x: velocity.x + (force.x / mass) * seconds, y: velocity.y + (force.y / mass) * seconds };
}

export function launchVelocity(body: Body, launch: Launched | undefined, timestep: number): Vec {
  if (launch?.impulse) return pushed(body, launch.impulse, 1);
  return launch?.force ? pushed(body, launch.force, timestep) : (launch?.velocity ?? body.velocity);
}

/** Whether a launch would do more to a body than set its velocity. */
export function repositions(
  body: Body,
  { from, angle, angularVelocity, gravityScale }: Launched,
): boolean {
  return (
    !body.enable || !body.moves || (from ?? angle ?? angularVelocity ?? gravityScale) !== undefined
  );
}

/** Launches a live body or a copy. The caller puts one that is in no list into its world's. */
export function applyLaunch(body: Body, launch: Launched, timestep: number): void {
  const { from, angle, angularVelocity, gravityScale } = launch;
  // A body that has sat out owes its sprite nothing when this frame ends.
  if (!body.enable || !body.moves) setVec(body.prevFrame, body.position);
  if (!body.enable) body.preRotation = body.rotation;
  body.enable = body.moves = true;
  if (angle !== undefined) turn(body, angle);
  if (from) teleport(body, from);
  if (angularVelocity !== undefined) body.angularVelocity = angularVelocity;
  if (gravityScale !== undefined) body.allowGravity = gravityScale !== 0;
  const { x, y } = launchVelocity(body, launch, timestep);
  body.setVelocity(x, y);
}

/** Sets the angle of a mover and of its sprite, in radians. */
export function turn(body: Body, angle: number): void {
  const { gameObject: sprite } = body;
  if (!sprite) body.transform.rotation = angle * DEGREES;
  else if (sprite.rotation === undefined) sprite.angle = angle * DEGREES;
  else sprite.rotation = angle;
  body.rotation = body.preRotation = sprite ? sprite.angle : angle * DEGREES;
}

/** Sets a sprite's position in the world, through its containers. */
function setInWorld(sprite: Sprite, x: number, y: number): void {
  setVec(sprite, sprite.parentContainer?.getWorldTransformMatrix().applyInverse(x, y) ?? { x, y });
}

/** Moves a body's centre as a game does by hand: through its sprite, which the body follows in the next step. */
export function moveTo(body: Body, centre: Vec): void {
  const { gameObject: sprite, position } = body;
  if (isMover(body) && sprite) {
    const { shiftX, shiftY, halfWidth, halfHeight } = placementOf(body);
    setInWorld(sprite, centre.x - halfWidth - shiftX, centre.y - halfHeight - shiftY);
    // The sprite is no longer owed the move of the frame under way.
    if (isAhead(body)) setVec(body.prevFrame, position);
    return;
  }
  const tree = isMover(body) ? undefined : body.world?.staticTree;
  const [x, y] = [centre.x - body.halfWidth, centre.y - body.halfHeight];
  if (sprite) setVec(sprite, { x: sprite.x + (x - position.x), y: sprite.y + (y - position.y) });
  tree?.remove(body);
  setVec(position, { x, y });
  body.updateCenter();
  tree?.insert(body);
}

/** Puts a mover and its sprite in a place, as if they had always been there. */
function teleport(body: Body, centre: Vec): void {
  const { gameObject: sprite, position, offset, transform } = body;
  if (sprite) body.updateBounds();
  setVec(position, { x: centre.x - body.halfWidth, y: centre.y - body.halfHeight });
  for (const earlier of [body.prev, body.prevFrame, steppedCorner(body)]) setVec(earlier, position);
  body.updateCenter();
  if (!sprite) return;
  const x = position.x - transform.scaleX * (offset.x - transform.displayOriginX);
  const y = position.y - transform.scaleY * (offset.y - transform.displayOriginY);
  setInWorld(sprite, x, y);
}

/** Takes a body out of play as `disableBody` does. It stays in the world's lists, so their order is kept. */
export function disable(body: Body): void {
  if (isMover(body) && isAhead(body)) body.postUpdate();
  body.enable = false;
}

/** Refuses a body that Phaser would turn to NaN, and a launch that Arcade cannot make. */
export function checkLaunch({ gravity }: World, part: Part, launch?: Launched): void {
  if (!isMover(part)) {
    if (!launch) return;
    fail(
      "unsupported",
      "Arcade cannot launch a static body, a tile or the bounds. Hold a dynamic body with body.moves = false.",
    );
  }
  const { position: p, velocity: v, acceleration: a, drag, gravity: own, mass } = part;
  const place = p.x + p.y + (part.gameObject ? part.gameObject.x + part.gameObject.y : 0);
  const pull = gravity.x + gravity.y + own.x + own.y;
  const speed = v.x + v.y + part.angularVelocity;
  if (!Number.isFinite(place + pull + speed + a.x + a.y + drag.x + drag.y)) {
    checkNumbers({
      position: place,
      velocity: speed,
      acceleration: a.x + a.y,
      drag: drag.x + drag.y,
      gravity: pull,
    });
  }
  checkBody(mass > 0, "mass", "above 0", mass);
  checkBody(
    !part.useDamping || (drag.x >= 0 && drag.y >= 0),
    "drag",
    "0 or more with useDamping",
    drag,
  );
  const scale = launch?.gravityScale;
  if (scale !== undefined && scale !== 0 && scale !== 1)
    reject("gravityScale", "0 or 1 in Arcade, which has only allowGravity", scale, "unsupported");
}
