import type { Membership } from "truearc/adapter";
import { holds, isBody, isMover, isTile, type Part, type World } from "./internals.js";

/** A game object that was destroyed has let go of its body, so it stands for that itself. */
export function isDestroyed(value: object): boolean {
  const { scene, active } = value as { scene?: unknown; active?: boolean };
  return active === false && !scene && "willRender" in value;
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
