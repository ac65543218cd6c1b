// Why the live world may not step as a shadow does, whatever the path.
import { cannotRun, type Reason } from "truearc/adapter";
import { type Body, type Container, isMover } from "../engine/internals.js";
import { replacedInBody } from "../engine/overrides.js";
import { fliesAsKnown } from "../flight/check.js";
import type { Hook } from "./hook.js";

const CONTAINER: Reason = {
  cause: "steered",
  message:
    "A prediction does not follow this body's container, which has a moving body of its own. Take the body out of it.",
};

const UNKNOWN_ENGINE: Reason = {
  cause: "engine",
  message:
    "This Phaser moves bodies otherwise than the releases that truearc knows. Update truearc, or use an unchanged Phaser.",
};

/** Why frames have a say in the steps after those that are `foreseeable`. `lead` starts the sentence. */
export function whyFramesMatter({ world, hand }: Hook, lead = "From here on"): Reason {
  const fixed = hand.separates
    ? "Use colliders in place of physics.collide, which runs once in a frame however many steps that has."
    : "Leave syncEachStep on in createPredictor.";
  const advice = world.fixedStep ? fixed : "Leave fixedStep on.";
  const message = `${lead} the outcome turns on how steps fall into frames. ${advice}`;
  return { cause: "timestep", message };
}

function isCarried(container: Container | null | undefined): boolean {
  return !!container && (!!container.body?.moves || isCarried(container.parentContainer));
}

export function doubtOfBody(body: Body): Reason | undefined {
  const method = replacedInBody(body);
  if (method) return cannotRun(`The game's own ${method} on a body`);
  return isMover(body) && isCarried(body.gameObject?.parentContainer) ? CONTAINER : undefined;
}

/** Whether each class of World has passed the probe. Any later change to a method is an override. */
const probed = new WeakMap<object, boolean>();

/** `mover` is any of the world's. */
export function doubtOfWorld({ world, replacedMethod }: Hook, mover?: Body): Reason | undefined {
  const method = replacedMethod();
  if (method) return cannotRun(`The game's own ${method} on the world`);
  const key = Object.getPrototypeOf(world);
  if (mover && !probed.has(key) && !replacedInBody(mover))
    probed.set(key, fliesAsKnown(world, mover));
  return probed.get(key) === false ? UNKNOWN_ENGINE : undefined;
}
