import type { EventQueue, Method, PhysicsHooks, World } from "./internals.js";

/**
 * Steps a private world as `world.step` does. On 0.21 that goes on to look through every body for the pieces
 * of torn soft bodies, which costs many times what the step of a lone body does.
 */
export function stepPrivately(world: World, queue?: EventQueue, hooks?: PhysicsHooks): void {
  const { integrationParameters, islands, broadPhase, narrowPhase, bodies, colliders } = world;
  const { gravity, softBodies, impulseJoints, multibodyJoints, ccdSolver } = world;
  const first = [
    gravity,
    integrationParameters,
    islands,
    broadPhase,
    narrowPhase,
    bodies,
    colliders,
  ];
  const last = [impulseJoints, multibodyJoints, ccdSolver, queue, hooks];
  // Before 0.21 there is no set of soft bodies, and no argument for it.
  const soft = softBodies ? [softBodies] : [];
  (world.physicsPipeline.step as Method)(...first, ...soft, ...last);
}

export function hasSoftBodies(world: World): boolean {
  return !!world.softBodies?.len();
}

/** Brings a world's JavaScript objects up to date with the bodies and colliders that soft bodies have made or lost. */
export function listSoftPieces(world: World): void {
  // A new piece gets no object while a lost one still holds its slot.
  world.bodies.unmapRemovedBodies();
  world.colliders.unmapRemovedColliders();
  world.mapNewSoftBodies();
}
