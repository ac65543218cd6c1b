import { engineClass } from "truearc/adapter";
import type { Body, Container } from "./internals.js";
import type { Systems } from "./wrap.js";

/** A tween, whose data are the properties that it drives, or a chain, whose data are tweens. */
interface Tween {
  targets?: unknown[] | null;
  data?: (Tween & { key?: string })[] | null;
  paused?: boolean;
}

/** The properties of a sprite that place or size its body. */
const PLACING = /^(x|y|scale[XY]?|display(Width|Height|Origin[XY]))$/;

function drives(tween: Tween, body: Body): boolean {
  const { targets, data, paused } = tween;
  if (paused || !data) return false;
  if (!targets) return data.some((each) => drives(each, body));
  const { velocity, acceleration, gravity, gameObject } = body;
  if ([body, velocity, acceleration, gravity].some((each) => targets.includes(each))) return true;
  for (let sprite = gameObject; sprite; sprite = sprite.parentContainer ?? undefined) {
    if (targets.includes(sprite) && data.some(({ key = "" }) => PLACING.test(key))) return true;
  }
  return false;
}

/** A container with a body of its own carries its children, and a shadow's copies stay with the live one. */
function isCarried(container: Container | null | undefined): boolean {
  return !!container && (!!container.body?.moves || isCarried(container.parentContainer));
}

/** Whether the game has replaced a method by which this body moves. A copy has Phaser's own. */
function isOverridden(body: Body): boolean {
  const own: Body = engineClass(body, "updateCenter").prototype;
  return (
    body.update !== own.update ||
    body.preUpdate !== own.preUpdate ||
    body.postUpdate !== own.postUpdate
  );
}

/** Whether something other than Phaser's physics is seen to move one of these bodies. */
export function isUnforeseeable({ tweens }: Systems, bodies: readonly Body[]): boolean {
  const running = (tweens?.tweens ?? []) as Tween[];
  for (const body of bodies) {
    if (body.directControl && (body.velocity.x || body.velocity.y)) return true;
    if (isOverridden(body) || isCarried(body.gameObject?.parentContainer)) return true;
    for (const tween of running) if (drives(tween, body)) return true;
  }
  return false;
}
