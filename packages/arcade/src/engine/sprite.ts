// A sprite owns its body's position and angle. Each frame starts by taking them from the sprite, and ends by
// adding the frame's change to it. That round trip rounds, so whatever is to be exact has to repeat it.
import type { Vec } from "truearc";
import { engineClass, oneForEach } from "truearc/adapter";
import { type Body, type Container, DEGREES, RADIANS, type Sprite } from "./internals.js";
import { isPhasers } from "./overrides.js";

/** A body further than this from its sprite, in px, was not put there by rounding: the game has moved the sprite. */
const MOVED = 1e-7;

/** Brings a value between -limit and limit. Phaser 3.60, whose bodies have no `autoFrame`, leaves one alone that is there already. */
function wrap(value: number, limit: number, body: Body): number {
  if (!value || (!body.autoFrame && Math.abs(value) <= limit)) return value + 0;
  const turn = 2 * limit;
  return -limit + ((((value + limit) % turn) + turn) % turn);
}

/** The `angle` of a body's sprite, given its `rotation`. */
export const angleOf = (rotation: number, body: Body): number =>
  wrap(rotation * DEGREES, 180, body);

/** The `rotation` that setting the `angle` of a body's sprite leaves. */
export const rotationOf = (angle: number, body: Body): number =>
  wrap(wrap(angle, 180, body) * RADIANS, Math.PI, body);

/** Stands in for the sprite of a body's copy. It remembers its last conversions, since most sprites never turn. */
export class StandIn implements Sprite {
  x = 0;
  y = 0;
  scaleX = 1;
  scaleY = 1;
  displayOriginX = 0;
  displayOriginY = 0;
  private radians = 0;
  private degrees = 0;
  /** The angle whose setting gave `radians`. */
  given = NaN;

  constructor(readonly body: Body) {}

  get angle(): number {
    return this.degrees;
  }

  set angle(value: number) {
    if (value === this.given) return;
    this.hold(rotationOf(value, this.body));
    this.given = value;
  }

  get rotation(): number {
    return this.radians;
  }

  set rotation(value: number) {
    this.hold(wrap(value, Math.PI, this.body));
  }

  /** True if setting the angle to itself is known to change nothing. */
  get isSettled(): boolean {
    return this.degrees === this.given || !this.radians;
  }

  imitate(sprite: Sprite): this {
    this.x = sprite.x;
    this.y = sprite.y;
    this.scaleX = sprite.scaleX;
    this.scaleY = sprite.scaleY;
    this.displayOriginX = sprite.displayOriginX;
    this.displayOriginY = sprite.displayOriginY;
    if (sprite.rotation !== this.radians) this.hold(sprite.rotation as number);
    return this;
  }

  private hold(rotation: number): void {
    this.radians = rotation;
    this.degrees = angleOf(rotation, this.body);
    this.given = NaN;
  }
}

/** False if the round trip involves more than the sprite's own position and scale, so that only Phaser can make it. */
export function isPlain(body: Body): boolean {
  const { gameObject: sprite, deltaMax, syncBounds, directControl } = body;
  if (sprite && (sprite.parentContainer || sprite.rotation === undefined)) return false;
  return !(deltaMax.x || deltaMax.y || syncBounds || directControl);
}

/** True if the body has taken a step that its sprite has yet to hear of, as in a scene's `update`. */
export const isAhead = (body: Body): boolean => body.enable && !!body.world?.stepsLastFrame;

const keptCorner = oneForEach(({ position: { x, y } }: Body) => ({ x, y }));

/**
 * Where the last frame that had a step left a body's corner. A frame with no step rounds `position` anew. Phaser 3.60
 * does not keep this, so there whoever ends a frame has to.
 */
export const steppedCorner = (body: Body): Vec => body.autoFrame ?? keptCorner(body);

const limited = (move: number, most: number) =>
  most ? Math.max(-most, Math.min(most, move)) : move;

const spot = { x: 0, y: 0 };

/**
 * Where a body's sprite will be, within its container, once this frame has ended. For a body with no sprite, its
 * corner. The next call overwrites it.
 */
export function spotAfterFrame(body: Body): Readonly<Vec> {
  const { gameObject: sprite, position } = body;
  if (!sprite) return position;
  spot.x = sprite.x;
  spot.y = sprite.y;
  if (body.moves && isAhead(body)) {
    const { prevFrame, deltaMax } = body;
    spot.x += limited(position.x - prevFrame.x, deltaMax.x);
    spot.y += limited(position.y - prevFrame.y, deltaMax.y);
  }
  return spot;
}

const placement = {
  x: 0,
  y: 0,
  shiftX: 0,
  shiftY: 0,
  width: 0,
  height: 0,
  halfWidth: 0,
  halfHeight: 0,
};

/** `x` and `y` are the sprite's position in the world, and the body's corner is `x + shiftX`. With no sprite, the shift is 0. */
export type Placement = Readonly<typeof placement>;

/** What the next frame will make of a body before it steps. The next call overwrites it. */
export function placementOf(body: Body): Placement {
  const { gameObject: sprite, offset } = body;
  const { x, y } = spotAfterFrame(body);
  const matrix = sprite?.parentContainer && (sprite as Container).getWorldTransformMatrix();
  const { scaleX, scaleY } = matrix ?? sprite ?? body.transform;
  const scaled = Math.abs(scaleX) !== body._sx || Math.abs(scaleY) !== body._sy;
  const resized = scaled && !!sprite && !body.syncBounds;
  placement.x = matrix ? matrix.tx + (x - sprite.x) : x;
  placement.y = matrix ? matrix.ty + (y - sprite.y) : y;
  placement.shiftX = sprite ? scaleX * (offset.x - sprite.displayOriginX) : 0;
  placement.shiftY = sprite ? scaleY * (offset.y - sprite.displayOriginY) : 0;
  placement.width = resized ? body.sourceWidth * Math.abs(scaleX) : body.width;
  placement.height = resized ? body.sourceHeight * Math.abs(scaleY) : body.height;
  placement.halfWidth = resized ? Math.floor(placement.width / 2) : body.halfWidth;
  placement.halfHeight = resized ? Math.floor(placement.height / 2) : body.halfHeight;
  return placement;
}

/** Where a body's centre will be put, if the game has moved or scaled its sprite since the body had this corner. */
export function movedCentre(body: Body, corner: Vec): Vec | undefined {
  const placed = placementOf(body);
  const x = placed.x + placed.shiftX + placed.halfWidth;
  const y = placed.y + placed.shiftY + placed.halfHeight;
  const off = Math.abs(corner.x + body.halfWidth - x) + Math.abs(corner.y + body.halfHeight - y);
  return off > MOVED ? { x, y } : undefined;
}

/** The body's angle in degrees, or its sprite's if the game has turned that. */
export function degreesOf(body: Body): number {
  const { gameObject: sprite, rotation, preRotation } = body;
  if (!sprite || sprite.parentContainer || (!rotation && !preRotation && !sprite.rotation))
    return rotation;
  const owed = body.allowRotation && isAhead(body) ? rotation - preRotation : 0;
  const angle = sprite.angle + owed;
  return Math.abs(wrap(angle - rotation, 180, body)) > MOVED ? angle : rotation;
}

const setsAngle = oneForEach((_postUpdate: object, like: Body): boolean => {
  const Plain = engineClass(like, "updateCenter");
  // A patch would not know what to make of the stand-in, and no step is exact under one.
  if (!isPhasers(Plain.prototype, "postUpdate")) return true;
  const body = new Plain(like.world);
  const sprite = new StandIn(body);
  body.gameObject = sprite;
  body.postUpdate();
  return sprite.given === 0;
});

/** Whether this Phaser sets a sprite's angle even in a frame in which its body has not turned. That can change its last bit. */
export const alwaysSetsAngle = (body: Body): boolean => setsAngle(body.postUpdate, body);

/** The angle that a body's next step starts from: its sprite's `rotation`, or in degrees if there is none. */
export function comingAngle(body: Body): number {
  const { gameObject: sprite, rotation, preRotation } = body;
  if (!sprite) return body.transform.rotation;
  const owed = rotation - preRotation;
  const turns = body.allowRotation && isAhead(body);
  if (sprite.rotation === undefined) return turns ? sprite.angle + owed : sprite.angle;
  const sets = turns && (owed || (sprite.rotation && alwaysSetsAngle(body)));
  return sets ? rotationOf(sprite.angle + owed, body) : sprite.rotation;
}
