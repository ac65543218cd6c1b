import type { Membership } from "truearc/adapter";
import {
  type Body,
  type BodySet,
  isBody,
  isMover,
  isTile,
  type Part,
  type World,
} from "../engine/internals.js";

/** A game object that was destroyed has let go of its body, so it stands for that itself. */
export function isDestroyed(value: object): boolean {
  const { scene, active } = value as { scene?: unknown; active?: boolean };
  return active === false && !scene && "willRender" in value;
}

/** Where each body was last found in Phaser 3's list, which spares most searches. */
const places = new WeakMap<Body, number>();

function holds(set: BodySet, body: Body): boolean {
  if (set instanceof Set) return set.has(body);
  if (set.entries[places.get(body) ?? 0] === body) return true;
  const place = set.entries.indexOf(body);
  places.set(body, place);
  return place >= 0;
}

/** A disabled body is "out", as pooled bullets are, until a launch enables it. */
export function membershipIn(world: World, part: Part): Membership {
  if (isBody(part)) {
    if (part.world !== world) return "foreign";
    if (part.enable) return !isMover(part) || holds(world.bodies, part) ? "in" : "out";
    return holds(world.pendingDestroy, part) ? "foreign" : "out";
  }
  if (isDestroyed(part)) return "foreign";
  return !isTile(part) || part.layer?.data[part.y]?.[part.x] === part ? "in" : "foreign";
}
