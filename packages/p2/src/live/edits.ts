import { type EditScan, editScan, gameListens, type listen } from "truearc/adapter";
import { type Body, STATIC, type World } from "../engine/internals.js";
import { holds, listenersOf } from "../engine/version.js";

export type Entries = Parameters<typeof listen>[1];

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

/**
 * Two events come in the middle of every step, with or without a contact, so a game may steer bodies from them.
 * Gives the listeners that tell when the game's have changed a body that touches nothing.
 */
export function watchMidStep(world: World, onEdit: () => void): Entries {
  const scan = scanOf(world);
  const check = (body: Body) => {
    if (!world.narrowphase.contactEquations.some((each) => holds(each, body))) onEdit();
  };
  return ["postBroadphase", "preSolve"].flatMap((name): Entries => {
    let heard = false;
    const before = () => {
      heard = gameListens(listenersOf(world), name);
      if (heard) scan.mark();
    };
    return [
      [name, "first", before],
      [name, "last", () => heard && scan.since(check)],
    ];
  });
}
