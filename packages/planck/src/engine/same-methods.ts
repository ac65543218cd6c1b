// Whether an object has the engine's own version of each method that a step or a launch calls on it.
// These run for every mover in every call, and a loop over their names is far slower.

export type Methods = Record<string, object>;

export function sameWorldMethods(own: Methods, engine: Methods): boolean {
  return (
    own.findNewContacts === engine.findNewContacts &&
    own.createContact === engine.createContact &&
    own.updateContacts === engine.updateContacts &&
    own.destroyContact === engine.destroyContact &&
    own.clearForces === engine.clearForces &&
    own.preSolve === engine.preSolve &&
    own.publish === engine.publish
  );
}

export function sameSolverMethods(own: Methods, engine: Methods): boolean {
  return (
    own.solveWorld === engine.solveWorld &&
    own.solveIsland === engine.solveIsland &&
    own.solveWorldTOI === engine.solveWorldTOI &&
    own.solveIslandTOI === engine.solveIslandTOI
  );
}

export function sameFixtureMethods(own: Methods, engine: Methods): boolean {
  return (
    own.isSensor === engine.isSensor &&
    own.getShape === engine.getShape &&
    own.getMassData === engine.getMassData &&
    own.synchronize === engine.synchronize
  );
}

export function sameBodyMethods(own: Methods, engine: Methods): boolean {
  return (
    own.isAwake === engine.isAwake &&
    own.isActive === engine.isActive &&
    own.isStatic === engine.isStatic &&
    own.isDynamic === engine.isDynamic &&
    own.isBullet === engine.isBullet &&
    own.setAwake === engine.setAwake &&
    own.advance === engine.advance &&
    own.synchronizeTransform === engine.synchronizeTransform &&
    own.synchronizeFixtures === engine.synchronizeFixtures &&
    own.setType === engine.setType &&
    own.setActive === engine.setActive &&
    own.setTransform === engine.setTransform &&
    own.setLinearVelocity === engine.setLinearVelocity &&
    own.setAngularVelocity === engine.setAngularVelocity &&
    own.applyForce === engine.applyForce &&
    own.applyForceToCenter === engine.applyForceToCenter &&
    own.applyTorque === engine.applyTorque &&
    own.applyLinearImpulse === engine.applyLinearImpulse &&
    own.resetMassData === engine.resetMassData
  );
}
