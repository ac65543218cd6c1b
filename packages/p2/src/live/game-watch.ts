import { type EditScan, editScan, type ListenerWatch } from "truearc/adapter";
import { type Body, STATIC, type World, type WorldEvent } from "../engine/internals.js";

const { E, LN2, LN10, LOG2E, LOG10E, PI, SQRT2, SQRT1_2 } = Math;

export function settingsOf(body: Body): number {
  return body.gravityScale + E * body.damping + PI * body.angularDamping;
}

function digest(body: Body): number {
  const { position, velocity, force } = body;
  const pose = position[0] + E * position[1] + PI * body.angle;
  const motion = LN2 * velocity[0] + LN10 * velocity[1] + SQRT2 * body.angularVelocity;
  if (body.type === STATIC) return pose + motion;
  const push = LOG2E * force[0] + LOG10E * force[1] + SQRT1_2 * body.angularForce;
  return pose + motion + push + LN2 * settingsOf(body);
}

export function scanOf(world: World): EditScan<Body> {
  return editScan(
    () => world.bodies,
    digest,
    (body) => body.type === STATIC,
  );
}

/** The same for a part of a step. It has to read static bodies afresh, as the game may have moved one between steps. */
export const midStepScanOf = (world: World): EditScan<Body> => editScan(() => world.bodies, digest);

const CONTACT_EVENTS = ["postBroadphase", "beginContact", "endContact", "preSolve", "impact"];

/** A number that changes if a listener takes a pair away, or alters an equation. */
function eventDigest({ pairs, contactEquations = [], frictionEquations = [] }: WorldEvent): number {
  let sum = pairs?.length ?? 0;
  for (const each of contactEquations) if (each.enabled) sum += E + each.restitution;
  for (const each of frictionEquations)
    if (each.enabled) sum += each.maxForce + each.relativeVelocity;
  return sum;
}

/** Tells a watch of an event's contacts. If it has any, gives the function to call when the game's listeners have run. */
export function watchEvent(
  watch: ListenerWatch<Body>,
  event: WorldEvent,
): (() => void) | undefined {
  if (!CONTACT_EVENTS.includes(event.type)) return undefined;
  const [bodyA, bodyB] = event.pairs ?? [event.bodyA, event.bodyB];
  const pairs = bodyA ? [{ bodyA, bodyB }] : event.contactEquations;
  if (!pairs?.length) return undefined;
  for (const pair of pairs) watch.before(pair.bodyA, pair.bodyB, event.type !== "beginContact");
  const was = eventDigest(event);
  return () => watch.after(!Object.is(eventDigest(event), was));
}
