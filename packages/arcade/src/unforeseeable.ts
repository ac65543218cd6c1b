import { type Body, type Container, DYNAMIC } from "./internals.js";
import type { Observer } from "./observer.js";
import { replacedInBody } from "./overrides.js";
import type { Systems } from "./wrap.js";

const NONE: never[] = [];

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

const moves = (what: string, fix: string) =>
  `${what} moves a body that the shot depends on, which cannot be foreseen. ${fix}`;

const BY_FOLLOW = "Move it with follow, or by its velocity.";
const TWEEN = moves("A tween", BY_FOLLOW);
const DIRECT = moves("directControl", BY_FOLLOW);
const CONTAINER = moves("A container", "Take the body out of the container.");

const replaced = (method: string) =>
  `The game has replaced ${method}, which cannot be foreseen. Write what that does as a rule.`;

/** A sentence for the user, if something other than Phaser's physics is seen to move this body. */
export function whyBodyIsUnforeseeable({ tweens }: Systems, body: Body): string | undefined {
  for (const tween of (tweens?.tweens ?? NONE) as Tween[]) if (drives(tween, body)) return TWEEN;
  if (body.directControl && (body.velocity.x || body.velocity.y)) return DIRECT;
  if (body.physicsType === DYNAMIC && isCarried(body.gameObject?.parentContainer)) return CONTAINER;
  const method = replacedInBody(body);
  return method && replaced(`a body's ${method}`);
}

/** The same for all bodies of a world at once. */
export function whyWorldIsUnforeseeable(observer: Observer): string | undefined {
  const method = observer.replacedMethod();
  return method && replaced(`the world's ${method}`);
}
