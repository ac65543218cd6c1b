import { engineClass } from "truearc/adapter";
import type { Body, Fixture, World } from "./internals/index.js";
import {
  type Methods,
  sameBodyMethods,
  sameFixtureMethods,
  sameSolverMethods,
  sameWorldMethods,
} from "./same-methods.js";

const methodsOf = (object: object) => object as Methods;

/**
 * A game can also patch the engine's prototypes, and then there is no original to compare with. But a
 * wrapper lacks the engine's private field names, which minifiers keep. These patterns find them.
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
  setAwake: /\.m_sleepTime/,
  synchronizeTransform: /\.m_sweep\.getTransform/,
};
const PATTERNS = Object.values(SOURCES);

/** The methods that `SOURCES` names, in its order. */
function steppingMethods(body: Body): unknown[] {
  const world = methodsOf(body.m_world);
  const solver = methodsOf(body.m_world.m_solver);
  return [
    world.step,
    world.findNewContacts,
    world.createContact,
    world.destroyContact,
    world.updateContacts,
    world.clearForces,
    solver.solveWorld,
    solver.solveIsland,
    solver.solveWorldTOI,
    body.setAwake,
    body.synchronizeTransform,
  ];
}

/** A filter is often rewritten whole, so the engine's is known by naming nothing but its own fields. */
const FIXTURE_FILTER = /^[^.]*(\.m_filter\w+[^.]*){8}$/;
const BODY_FILTER = /^[^.]*(\.(m_type|m_jointList|next|other|joint|m_collideConnected)\b[^.]*){7}$/;
const COMMENTS = /\/\/.*|\/\*[\s\S]*?\*\//g;

const ADVICE = "Write what it does as a rule.";

const verdicts = new WeakMap<object, boolean>();

function matches(method: unknown, source: RegExp): boolean {
  let verdict = verdicts.get(method as object);
  if (verdict === undefined) {
    verdict = source.test(String(method).replace(COMMENTS, ""));
    verdicts.set(method as object, verdict);
  }
  return verdict;
}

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
  private engineFixture?: Fixture;
  /** The functions that were last found to be the engine's. */
  private stepping: unknown[] = [];
  private fixtureFilter: unknown;
  private bodyFilter: unknown;

  /** `engineBody` is a body that the game has never had, in a world of the same kind. */
  constructor(
    private readonly live: World,
    private readonly engineBody: Body,
  ) {}

  /** Whether the world steps by the engine's own code. */
  plainWorld(): boolean {
    return this.inheritsStep() && this.inheritsRest() && this.unpatched();
  }

  /**
   * Why a body may go elsewhere than a prediction says. A wrapper that the game has put around `step` is
   * taken to be its loop, like a listener, and gives no cause.
   */
  doubtAbout(body: Body): string | undefined {
    if (!this.plainBody(body)) return `The game has replaced a method of this body. ${ADVICE}`;
    const wrapsAtMost =
      (this.inheritsStep() || Object.hasOwn(this.live, "step")) &&
      this.inheritsRest() &&
      steppingMethods(this.engineBody).every((method, i) => !i || matches(method, PATTERNS[i]));
    return wrapsAtMost ? undefined : `The game has replaced a part of planck's step. ${ADVICE}`;
  }

  plainBody(body: Body): boolean {
    return sameBodyMethods(methodsOf(body), methodsOf(this.engineBody));
  }

  plainFixture(fixture: Fixture): boolean {
    this.engineFixture ??= engineClass(fixture, "createProxies").prototype as Fixture;
    return sameFixtureMethods(methodsOf(fixture), methodsOf(this.engineFixture));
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

  private inheritsStep(): boolean {
    return this.live.step === this.engineBody.m_world.step || stepIsAlias(this.live);
  }

  private inheritsRest(): boolean {
    const { live } = this;
    const engine = this.engineBody.m_world;
    return (
      sameWorldMethods(methodsOf(live), methodsOf(engine)) &&
      sameSolverMethods(methodsOf(live.m_solver), methodsOf(engine.m_solver))
    );
  }

  private unpatched(): boolean {
    const methods = steppingMethods(this.engineBody);
    for (let i = 0; i < methods.length; i++)
      if (methods[i] !== this.stepping[i] && !matches(methods[i], PATTERNS[i])) return false;
    this.stepping = methods;
    return true;
  }
}
