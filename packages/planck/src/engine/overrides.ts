import { cannotRun, engineCheck, engineClass, oneForEach, type Reason } from "truearc/adapter";
import type { Body, Fixture, World } from "./internals.js";

type Methods = Record<string, object>;

const methodsOf = (object: object) => object as Methods;

/**
 * A game can also wrap the methods of the engine's prototypes, and then there is no original to compare with.
 * A wrapper may act only sometimes, so no probe can clear it. But it lacks the private field names that these
 * patterns find, and minifiers keep.
 */
const SOURCES = {
  step: /\.m_stepComplete/,
  findNewContacts: /\.updatePairs/,
  createContact: /\.m_contactCount/,
  destroyContact: /\.m_contactCount/,
  updateContacts: /\.m_filterFlag/,
  clearForces: /\.m_torque/,
  solveWorld: /\.m_islandFlag/,
  solveIsland: /\.c_position/,
  solveWorldTOI: /\.m_toiCount/,
  solveIslandTOI: /\.c_position/,
  setAwake: /\.m_sleepTime/,
  synchronizeTransform: /\.m_sweep\.getTransform/,
};
const PATTERNS = Object.values(SOURCES);

/** The methods that `SOURCES` names, in its order, and two that only pass events on. */
export function steppingMethods(world: World, body: Body): object[] {
  const [own, solver] = [methodsOf(world), methodsOf(world.m_solver)];
  return [
    // The live world's own is looked at apart, since it may be the game's loop.
    body.m_world.step,
    own.findNewContacts,
    own.createContact,
    own.destroyContact,
    own.updateContacts,
    own.clearForces,
    solver.solveWorld,
    solver.solveIsland,
    solver.solveWorldTOI,
    solver.solveIslandTOI,
    body.setAwake,
    body.synchronizeTransform,
    own.preSolve,
    own.publish,
  ];
}

/** Of the methods that a step or a launch calls on a body. This runs for each mover in each call, and a loop is far slower. */
function sameBodyMethods(own: Methods, engine: Methods): boolean {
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

const FIXTURE_METHODS = ["isSensor", "getShape", "getMassData", "synchronize"];

/** A filter is often rewritten whole, so the engine's is known by naming nothing but its own fields. */
const FIXTURE_FILTER = /^[^.]*(\.m_filter\w+[^.]*){8}$/;
const BODY_FILTER = /^[^.]*(\.(m_type|m_jointList|next|other|joint|m_collideConnected)\b[^.]*){7}$/;
const COMMENTS = /\/\/.*|\/\*[\s\S]*?\*\//g;

export const BODY_METHOD = cannotRun("What the game has put in place of a method of this body");
export const FIXTURE_METHOD = cannotRun("What the game has put in place of a fixture's method");
const STEP_PART = cannotRun("What the game has put in place of a part of planck's step");

/** Such a wrapper is taken to be the game's loop, like a listener, so it bars no shot. */
const WRAPPED_STEP: Reason = {
  cause: "game-code",
  message:
    "The game has wrapped world.step, and a prediction does not run the wrapper. Move its code to a pre-step or post-step listener, or around the call.",
};

const matches = oneForEach((method: object, source: RegExp) =>
  source.test(String(method).replace(COMMENTS, "")),
);

/**
 * Whether `step` is only a second name for a framework's frame function, as in p5play. That is the
 * game's loop around the engine's step, and no change to the step itself.
 */
function stepIsAlias(world: World): boolean {
  const { name } = world.step;
  return name !== "step" && Object.getPrototypeOf(world)[name] === world.step;
}

/**
 * Tells the engine's own code from the game's. A replaced method could change the live game if it
 * were run for a copy, so it is not run, and the path is not exact. Filters are the exception.
 */
export class Overrides {
  private readonly hasEngineParts: () => boolean;
  private engineFixture?: Methods;
  private fixtureFilter: unknown;
  private bodyFilter: unknown;

  /** `engineBody` is a body that the game has never had, in a world of the same kind. */
  constructor(
    private readonly live: World,
    private readonly engineBody: Body,
  ) {
    const parts = () => steppingMethods(live, engineBody);
    this.hasEngineParts = engineCheck(parts, () => {
      const stock = steppingMethods(engineBody.m_world, engineBody);
      return parts().every(
        (part, i) => !i || (part === stock[i] && (!PATTERNS[i] || matches(part, PATTERNS[i]))),
      );
    });
  }

  /** Why the world does not step by the engine's own code, if it does not. */
  worldDoubt(): Reason | undefined {
    const { live } = this;
    const { step } = this.engineBody.m_world;
    const inheritsStep = live.step === step || stepIsAlias(live);
    if (!this.hasEngineParts() || !(inheritsStep || Object.hasOwn(live, "step"))) return STEP_PART;
    return inheritsStep && matches(step, SOURCES.step) ? undefined : WRAPPED_STEP;
  }

  plainBody(body: Body): boolean {
    return sameBodyMethods(methodsOf(body), methodsOf(this.engineBody));
  }

  plainFixture(fixture: Fixture): boolean {
    this.engineFixture ??= engineClass(fixture, "createProxies").prototype;
    return FIXTURE_METHODS.every((name) => methodsOf(fixture)[name] === this.engineFixture?.[name]);
  }

  plainFixtureFilter({ shouldCollide: filter }: Fixture): boolean {
    if (filter !== this.fixtureFilter && !matches(filter, FIXTURE_FILTER)) return false;
    this.fixtureFilter = filter;
    return true;
  }

  plainBodyFilter({ shouldCollide: filter }: Body): boolean {
    if (filter !== this.bodyFilter && !matches(filter, BODY_FILTER)) return false;
    this.bodyFilter = filter;
    return true;
  }
}
