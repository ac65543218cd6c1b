// A sprite owns its body's position and angle. Each frame starts by taking them from the sprite, and ends by
// adding the frame's change to it. That round trip rounds, so whatever is to be exact has to repeat it.
import type { Vec } from "truearc";
import { engineClass } from "truearc/adapter";
import { type Body, DEGREES, RADIANS, type Sprite } from "./internals.js";
import { isPhasers } from "./overrides.js";

/** A body further than this from its sprite, in px, was not put there by rounding: the game has moved the sprite. */
const MOVED = 1e-7;

/** Brings a value into [-limit, limit). */
function wrap(value: number, limit: number): number {
  if (!value) return value + 0;
  const turn = 2 * limit;
  return -limit + ((((value + limit) % turn) + turn) % turn);
}

/** A sprite's `angle`, given its `rotation`. */
export const angleOf = (rotation: number): number => wrap(rotation * DEGREES, 180);

/** The `rotation` that setting a sprite's `angle` leaves. */
export const rotationOf = (angle: number): number => wrap(wrap(angle, 180) * RADIANS, Math.PI);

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
  private given = NaN;

  constructor(readonly body: Body) {}

  get angle(): number {
    return this.degrees;
  }

  set angle(value: number) {
    if (value === this.given) return;
    this.hold(rotationOf(value));
    this.given = value;
  }

  get rotation(): number {
    return this.radians;
  }

  set rotation(value: number) {
    this.hold(wrap(value, Math.PI));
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
    if (sprite.rotation !== this.radians) this.hold(sprite.rotation);
    return this;
  }

  private hold(rotation: number): void {
    this.radians = rotation;
    this.degrees = angleOf(rotation);
    this.given = NaN;
  }
}

/** False if the round trip involves more than the sprite's own position and scale, so that only Phaser can make it. */
export function isPlain({ gameObject, deltaMax, syncBounds, directControl }: Body): boolean {
  return !(gameObject?.parentContainer || deltaMax.x || deltaMax.y || syncBounds || directControl);
}

/** True if the body has taken a step that its sprite has yet to hear of, as in a scene's `update`. */
export const isAhead = (body: Body): boolean => body.enable && !!body.world?.stepsLastFrame;

/** What the next frame will make of a body before it steps. The body's corner is `x + shiftX`. */
export interface Placement {
  /** The sprite's position, or the corner of a body that has no sprite. */
  x: number;
  y: number;
  shiftX: number;
  shiftY: number;
  halfWidth: number;
  halfHeight: number;
}

export function placementOf(body: Body): Placement {
  const { gameObject: sprite, position, prevFrame, offset } = body;
  let { halfWidth, halfHeight } = body;
  if (!sprite || sprite.parentContainer)
    return { x: position.x, y: position.y, shiftX: 0, shiftY: 0, halfWidth, halfHeight };
  const { scaleX, scaleY } = sprite;
  if (Math.abs(scaleX) !== body._sx || Math.abs(scaleY) !== body._sy) {
    halfWidth = Math.floor((body.sourceWidth * Math.abs(scaleX)) / 2);
    halfHeight = Math.floor((body.sourceHeight * Math.abs(scaleY)) / 2);
  }
  const owed = body.moves && isAhead(body);
  return {
    x: owed ? sprite.x + (position.x - prevFrame.x) : sprite.x,
    y: owed ? sprite.y + (position.y - prevFrame.y) : sprite.y,
    shiftX: scaleX * (offset.x - sprite.displayOriginX),
    shiftY: scaleY * (offset.y - sprite.displayOriginY),
    halfWidth,
    halfHeight,
  };
}

/** Where a body's centre will be put, if the game has moved or scaled its sprite since the body had this corner. */
export function movedCentre(body: Body, corner: Vec, placed = placementOf(body)): Vec | undefined {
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
  return Math.abs(wrap(angle - rotation, 180)) > MOVED ? angle : rotation;
}

const rounding = new WeakMap<object, boolean>();

/** Whether this Phaser sets a sprite's angle even in a frame in which its body has not turned. That can change its last bit. */
export function alwaysSetsAngle(body: Body): boolean {
  const prototype: Body = Object.getPrototypeOf(body);
  let sets = rounding.get(prototype);
  if (sets === undefined) {
    const still = { x: 0, y: 0, set() {} };
    const gameObject = { angle: "" };
    const fields = { position: still, prevFrame: still, autoFrame: still, allowRotation: true };
    const own: Body = engineClass(body, "updateCenter").prototype;
    // A patch would not know what to make of these fields, and no step is exact under one.
    if (!isPhasers(own, "postUpdate")) return true;
    own.postUpdate.call({ ...fields, gameObject, deltaZ: () => 0 });
    sets = gameObject.angle !== "";
    rounding.set(prototype, sets);
  }
  return sets;
}
