// Fingerprints of single bodies. A live body and its copy give the same, at any point between two steps.
import type { Vec } from "truearc";
import { fingerprint } from "truearc/adapter";
import { type Body, type Bounds, isMover, type Sides } from "../engine/internals.js";
import {
  comingAngle,
  isAhead,
  placementOf,
  spotAfterFrame,
  steppedCorner,
} from "../engine/sprite.js";
import { doubtOfBody } from "../live/doubts.js";

/** Packs flags into one number, which is quicker to hash. */
export function bits(...flags: unknown[]): number {
  let packed = 0;
  for (const flag of flags) packed = 2 * packed + (flag ? 1 : 0);
  return packed;
}

export const sidesOf = ({ none, up, down, left, right }: Partial<Sides>): number =>
  bits(none, up, down, left, right);

export function addBounds({ x, y, right, bottom }: Bounds): void {
  fingerprint.add(x).add(y).add(right).add(bottom);
}

function addVec(vec: Vec | null | undefined): void {
  fingerprint.add(vec ? vec.x : -1).add(vec ? vec.y : -1);
}

/** All but the motion of a body, or of a copy of the `live` one. A static body's place counts too. */
export function settingsOf(body: Body, live = body): number {
  fingerprint.add(
    bits(body.enable, body.isCircle, body.immovable, body.pushable, doubtOfBody(live)),
  );
  fingerprint.add(bits(body.customSeparateX, body.customSeparateY, body.onCollide, body.onOverlap));
  fingerprint.add(sidesOf(body.checkCollision)).add(body.mass);
  fingerprint.add(body.collisionCategory ?? 0).add(body.collisionMask ?? 0);
  if (!isMover(body)) {
    addVec(body.position);
    addVec(body.center);
    return fingerprint.add(body.width).add(body.height).add(body.halfWidth).take();
  }
  fingerprint.add(bits(body.moves, body.allowGravity, body.allowDrag, body.allowRotation));
  fingerprint.add(
    bits(body.useDamping, body.directControl, body.collideWorldBounds, body.onWorldBounds),
  );
  const { shiftX, shiftY, width, height, halfWidth, halfHeight } = placementOf(body);
  fingerprint.add(shiftX).add(shiftY).add(width).add(height).add(halfWidth).add(halfHeight);
  fingerprint.add(body.maxSpeed).add(body.maxAngular);
  fingerprint.add(body.angularAcceleration).add(body.angularDrag);
  addVec(body.acceleration);
  addVec(body.gravity);
  addVec(body.drag);
  addVec(body.bounce);
  addVec(body.worldBounce);
  addVec(body.friction);
  addVec(body.slideFactor);
  addVec(body.maxVelocity);
  addVec(body.deltaMax);
  addBounds(body.customBoundsRectangle);
  // These ask the sprite or its containers, and so may read anything.
  if (body.syncBounds || body.gameObject?.parentContainer) fingerprint.unrepeatable();
  return fingerprint.take();
}

/** The whole fingerprint, given that of the body's settings. */
export function withMotion(body: Body, settings: number): number {
  if (!isMover(body)) return settings;
  addVec(spotAfterFrame(body));
  // Rules read this corner, and direct control moves from it.
  addVec(isAhead(body) ? body.position : steppedCorner(body));
  addVec(body.velocity);
  return fingerprint.add(settings).add(comingAngle(body)).add(body.angularVelocity).take();
}
