import type { Vec } from "truearc";
import {
  type Body,
  type Collider,
  DYNAMIC,
  type Engine,
  FIXED,
  isRigidBody,
  slotOf,
  type World,
} from "./engine.js";
import { Entry, type Load } from "./entry.js";
import { ForcedSleep } from "./forced-sleep.js";

const f = Math.fround;

/** Beyond the prediction distance, the broadphase pairs colliders up to this far apart, in length units. */
const BROADPHASE_MARGIN = 0.16;

/** Adds a force at an arm from the centre of mass to a load, as the engine would. */
export function addToLoad(load: Load, force: Vec, arm?: Vec): void {
  load.x = f(load.x + f(force.x));
  load.y = f(load.y + f(force.y));
  if (arm) load.torque = f(load.torque + moment(arm, force));
}

export function armOf(point: Vec, centre: Vec): Vec {
  return { x: f(f(point.x) - centre.x), y: f(f(point.y) - centre.y) };
}

export function moment(arm: Vec, force: Vec): number {
  return f(f(arm.x * f(force.y)) - f(arm.y * f(force.x)));
}

/** A world of the engine, live or copied, with an entry for each body that has been looked at. */
export class Space {
  /** The live world's count of steps, which a copy runs on. */
  steps = 0;
  /** True while the contacts that began in a step are reported, when movers read as they were before it. */
  reporting = false;
  /** The entries that have a `load`. */
  readonly loaded = new Set<Entry>();
  readonly forcedSleep: ForcedSleep;
  protected readonly entries = new WeakMap<Body, Entry>();

  constructor(
    readonly engine: Engine,
    readonly world: World,
    source?: Space,
  ) {
    this.forcedSleep = new ForcedSleep(world, source?.forcedSleep.active);
  }

  /** The entry of a body of this world. Asks nothing of WASM. */
  entryOf(body: Body): Entry {
    let entry = this.entries.get(body);
    if (!entry) {
      entry = new Entry(this, body);
      entry.removed = !this.holds(body);
      if (entry.removed) entry.rigid = undefined;
      this.entries.set(body, entry);
    }
    return entry;
  }

  /** False for a body of another world, and for a removed one whose slot has been used again. */
  holds(body: Body): boolean {
    const { bodies, colliders } = this.world;
    return (isRigidBody(body) ? bodies : colliders)?.get(body.handle) === body;
  }

  /** Undefined once it has been removed. */
  collider(handle: number): Collider | undefined {
    const collider = this.world.getCollider(handle);
    return collider?.handle === handle ? collider : undefined;
  }

  /** A body's colliders in this world. */
  collidersOf(entry: Entry): readonly Collider[] {
    const { geometry } = entry;
    if (entry.removed) return [];
    if (entry.colliders?.geometry !== geometry) {
      const list = geometry.parts.flatMap(({ collider }) => this.collider(collider.handle) ?? []);
      entry.colliders = { geometry, list };
    }
    return entry.colliders.list;
  }

  /** A collider's rigid body, or else itself. */
  bodyOf(collider: Collider): Body {
    const parent = collider.parent();
    if (!parent) return collider;
    // In a restored world, a collider that has no body names the one in the first slot.
    const suspect = slotOf(parent.handle) === 0 && this.holds(collider);
    return suspect && this.world.colliders.raw.coParent(collider.handle) === undefined
      ? collider
      : parent;
  }

  ownerOf(collider: Collider): Entry {
    return this.entryOf(this.bodyOf(collider));
  }

  /** Shapes that are nearer than this get a contact. */
  get predictionDistance(): number {
    const { normalizedPredictionDistance, lengthUnit } = this.world.integrationParameters;
    return normalizedPredictionDistance * lengthUnit;
  }

  /** Shapes that are further apart than this know nothing of each other. */
  get slack(): number {
    return this.predictionDistance + BROADPHASE_MARGIN * this.world.lengthUnit;
  }

  /** Visits a body's impulse joints by handle, each with the body at its other end. */
  jointsOf({ rigid }: Entry, visit: (other: Entry, joint: number) => void): void {
    const { impulseJoints } = this.world;
    if (!rigid || !impulseJoints.len()) return;
    impulseJoints.forEachJointHandleAttachedToRigidBody(rigid.handle, (handle) => {
      const joint = impulseJoints.get(handle);
      if (!joint) return;
      const first = joint.body1();
      visit(this.entryOf(first === rigid ? joint.body2() : first), handle);
    });
  }

  countJoints(entry: Entry): number {
    let count = 0;
    if (this.world.impulseJoints.len()) this.jointsOf(entry, () => count++);
    return count;
  }

  /** Visits the colliders that the narrow phase pairs with a body's, touching or not. */
  pairsOf(entry: Entry, visit: (own: Collider, other: Collider) => void): void {
    for (const own of this.collidersOf(entry)) {
      this.world.narrowPhase.contactPairsWith(own.handle, (handle) => {
        const other = this.collider(handle);
        if (other) visit(own, other);
      });
    }
  }

  /** Visits the bodies that a change to this one would wake. */
  links(entry: Entry, visit: (other: Entry) => void): void {
    this.pairsOf(entry, (_, other) => visit(this.ownerOf(other)));
    this.jointsOf(entry, visit);
  }

  /** How many manifolds the solver had between two colliders in the last step. 0 if they did not touch. */
  manifolds(a: Collider, b: Collider): number {
    let count = 0;
    this.world.contactPair(a, b, (manifold) => {
      if (manifold.numSolverContacts()) count++;
    });
    return count;
  }

  /** Takes a body out of the world as a game would. */
  remove(entry: Entry): void {
    const { body } = entry;
    if (entry.removed) return;
    if (entry.type === FIXED) this.forgetTargets();
    this.foreseen(() => {
      if (isRigidBody(body)) this.world.removeRigidBody(body);
      else this.world.removeCollider(body, true);
    });
  }

  /** Has the sweeps list the fixed colliders anew, as those of a restored snapshot do. */
  forgetTargets(): void {
    const { ccdSolver } = this.world;
    if (!this.engine.cachesTargets) return;
    ccdSolver.free();
    ccdSolver.raw = new this.engine.rapier.CCDSolver().raw;
  }

  loadOf(entry: Entry): Load {
    this.loaded.add(entry);
    entry.load ??= { x: 0, y: 0, torque: 0 };
    return entry.load;
  }

  /** Hands the loads to the engine for one step. The returned function puts back the game's own forces. */
  applyLoads(): (() => void) | undefined {
    if (!this.loaded.size) return undefined;
    const undo: (() => void)[] = [];
    for (const entry of this.loaded) {
      const { rigid, load } = entry;
      entry.load = undefined;
      if (!rigid || !load || entry.type !== DYNAMIC) continue;
      if (load.x || load.y) {
        const standing = rigid.userForce();
        rigid.addForce(load, false);
        undo.push(() => {
          rigid.resetForces(false);
          if (standing.x || standing.y) rigid.addForce(standing, false);
        });
      }
      if (load.torque) {
        const standing = rigid.userTorque();
        rigid.addTorque(load.torque, false);
        undo.push(() => {
          rigid.resetTorques(false);
          rigid.addTorque(standing, false);
        });
      }
    }
    this.loaded.clear();
    return () => {
      for (const each of undo) each();
    };
  }

  /** Makes a change that rules make in copies too, so that recordings foresee it. */
  foreseen(change: () => void): void {
    change();
  }

  /** Does work of the adapter's own, which is undone again or changes no result. */
  unnoticed<T>(work: () => T): T {
    return work();
  }
}
