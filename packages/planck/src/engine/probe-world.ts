import type { Launched } from "truearc/adapter";
import type { Aabb, Body, TimeStep, Tree, World } from "./internals.js";
import { applyLaunch, copyForNextStep } from "./state.js";

/** What the game's `Settings` come to. */
export interface Limits {
  /** The longest move and the largest turn in one step. */
  maxTranslation: number;
  maxRotation: number;
  /** A body at least this fast is not counted as still. */
  sleepSpeed: number;
  /** A still body stays awake for at least this many seconds. */
  sleepTime: number;
}

/** Faster than any cap, and a power of two, so that cutting it to the cap gives the cap exactly. */
export const HUGE = 2 ** 60;

/** First guesses, a little on the safe side of planck's defaults. */
const SLEEP_SPEED = 0.0101;
const SLEEP_TIME = 0.49;

/** The engine's class of boxes. */
export function aabbClass(tree: Tree): new () => Aabb {
  const sample = tree.allocateNode();
  tree.freeNode(sample);
  return sample.aabb.constructor as new () => Aabb;
}

/**
 * One shapeless body in a private world of the game's own copy of planck.
 *
 * `Settings` cannot be reached from a world, and `import` and `require` load two copies of them, so
 * the limits are measured here with the engine's own integrator. That integrator also takes the
 * steps in which a limit is at work.
 */
export class ProbeWorld {
  readonly body: Body;
  private readonly timeStep: TimeStep;
  private readonly point: Aabb;
  private readonly far: Aabb;

  constructor(readonly world: World) {
    const body = world.createBody();
    this.body = body;
    this.timeStep = world.s_step;
    this.timeStep.positionIterations = 1;
    world.m_solver.m_bodies.push(body);
    const Aabb = aabbClass(world.m_broadPhase.m_tree);
    this.point = new Aabb();
    this.far = new Aabb();
    this.far.lowerBound.x = this.far.upperBound.x = HUGE;
  }

  /** Makes the stand-in what `source` would be after a launch. */
  load(source: Body, launch?: Launched): Body {
    copyForNextStep(this.body, source);
    if (launch) {
      this.release(source);
      applyLaunch(this.body, launch);
    }
    return this.body;
  }

  /** Integrates the stand-in, with caps and sleep. */
  step(dt: number): void {
    this.timeStep.dt = dt;
    this.world.m_solver.solveIsland(this.timeStep);
  }

  limits(): Limits {
    const { body } = this;
    this.glide(HUGE, HUGE, 0, 1);
    const maxTranslation = body.m_linearVelocity.x;
    const maxRotation = body.m_angularVelocity;
    let sleepSpeed = SLEEP_SPEED;
    while (sleepSpeed < HUGE && this.glide(sleepSpeed, 0, 0, 1 / HUGE).m_sleepTime) sleepSpeed *= 4;
    const sleepTime = this.glide(0, 0, SLEEP_TIME, 1 / HUGE).m_awakeFlag ? SLEEP_TIME : 0;
    return { maxTranslation, maxRotation, sleepSpeed, sleepTime };
  }

  /** How far the broadphase pads every box, and the steps of travel by which it stretches one. */
  padding(): { margin: number; lookAhead: number } {
    const tree = this.world.m_broadPhase.m_tree;
    const { point, far } = this;
    const id = tree.createProxy(point, null);
    const { aabb } = tree.m_nodes[id];
    const margin = aabb.upperBound.x;
    tree.moveProxy(id, far, far.upperBound);
    const lookAhead = aabb.upperBound.x / HUGE - 1;
    tree.destroyProxy(id);
    // The nodes are keyed by this count, and a large one would slow their table down.
    tree.m_lastProxyId = 0;
    return { margin, lookAhead };
  }

  /**
   * `setType("dynamic")` for the stand-in. It takes its mass from the source's fixtures, but nothing
   * else may see them, or it would move their live proxies.
   */
  private release(source: Body): void {
    const { body } = this;
    if (body.m_type === "dynamic") return;
    body.m_type = "dynamic";
    body.m_fixtureList = source.m_fixtureList;
    body.resetMassData();
    body.m_fixtureList = null;
    body.m_force.x = body.m_force.y = body.m_torque = 0;
  }

  /** Takes one step with no gravity or damping. */
  glide(speed: number, spin: number, sleepTime: number, dt: number): Body {
    const { body } = this;
    this.world.m_allowSleep = body.m_autoSleepFlag = body.m_awakeFlag = true;
    body.m_type = "kinematic";
    body.m_sweep.a = body.m_linearVelocity.y = 0;
    body.m_linearVelocity.x = speed;
    body.m_angularVelocity = spin;
    body.m_sleepTime = sleepTime;
    this.step(dt);
    return body;
  }
}
