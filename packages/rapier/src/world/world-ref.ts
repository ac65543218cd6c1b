import {
  type Body,
  type Collider,
  DYNAMIC,
  FIXED,
  isRigidBody,
  type RigidBody,
  slotOf,
  type World,
} from "../engine/internals.js";
import type { Build } from "../engine/version.js";
import type { Load } from "../flight/free-body.js";
import type { BodyRef } from "./body-ref.js";
import { ForcedSleep } from "./forced-sleep.js";
import { standingOf } from "./mass.js";

/** Beyond the prediction distance, the broadphase pairs colliders up to this far apart, in length units. */
const BROADPHASE_MARGIN = 0.16;

function push(body: RigidBody, load: Load): void {
  if (load.x || load.y) body.addForce(load, false);
  if (load.torque) body.addTorque(load.torque, false);
}

/** A world of the engine, live or copied, with a BodyRef for each body that has been looked at. */
export abstract class WorldRef<Ref extends BodyRef = BodyRef> {
  /** The live world's count of steps, which a copy runs on. */
  steps = 0;
  /** True while the live world's contacts of a step are reported, when movers read as they were before it. */
  reporting = false;
  /** True once a body has been seen to have a shape that is made of several pieces. */
  hasComposite = false;
  /** The bodies that have a `load`. */
  readonly loaded = new Set<BodyRef>();
  readonly forcedSleep: ForcedSleep;
  private readonly refs = new WeakMap<Body, Ref>();
  private readonly owners = new WeakMap<Collider, Ref>();

  constructor(
    readonly build: Build,
    readonly world: World,
    source?: WorldRef,
  ) {
    this.forcedSleep = new ForcedSleep(world, source?.forcedSleep.active);
  }

  /** Asks nothing of WASM, so the body may have been removed. */
  refOf(body: Body): Ref {
    let ref = this.refs.get(body);
    if (!ref) {
      ref = this.newRef(body);
      if (!this.holds(body)) ref.retire();
      this.refs.set(body, ref);
    }
    return ref;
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
  collidersOf(ref: BodyRef): readonly Collider[] {
    const { geometry } = ref;
    if (ref.removed) return [];
    if (ref.colliders?.geometry !== geometry) {
      const list = geometry.parts.flatMap(({ collider }) => this.collider(collider.handle) ?? []);
      ref.colliders = { geometry, list };
    }
    return ref.colliders.list;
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

  ownerOf(collider: Collider): Ref {
    let owner = this.owners.get(collider);
    if (!owner) {
      owner = this.refOf(this.bodyOf(collider));
      this.owners.set(collider, owner);
    }
    return owner;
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
  jointsOf({ rigid }: BodyRef, visit: (other: Ref, joint: number) => void): void {
    const { impulseJoints } = this.world;
    if (!rigid || !impulseJoints.len()) return;
    impulseJoints.forEachJointHandleAttachedToRigidBody(rigid.handle, (handle) => {
      const joint = impulseJoints.get(handle);
      if (!joint) return;
      const first = joint.body1();
      visit(this.refOf(first === rigid ? joint.body2() : first), handle);
    });
  }

  countJoints(ref: BodyRef): number {
    let count = 0;
    this.jointsOf(ref, () => count++);
    return count;
  }

  /** Visits the colliders that the narrow phase pairs with a body's, touching or not. */
  pairsOf(ref: BodyRef, visit: (own: Collider, other: Collider) => void): void {
    for (const own of this.collidersOf(ref)) {
      this.world.narrowPhase.contactPairsWith(own.handle, (handle) => {
        const other = this.collider(handle);
        if (other) visit(own, other);
      });
    }
  }

  /** Visits the bodies that a change to this one would wake. */
  links(ref: BodyRef, visit: (other: Ref) => void): void {
    this.pairsOf(ref, (_, other) => visit(this.ownerOf(other)));
    this.jointsOf(ref, visit);
  }

  /** How many manifolds the solver had between two colliders in the last step. 0 if they did not touch. */
  manifolds(a: Collider, b: Collider): number {
    let count = 0;
    this.world.contactPair(a, b, (manifold) => {
      if (manifold.numSolverContacts()) count++;
    });
    return count;
  }

  /** The bodies that one touched in the last step, each once for every manifold. */
  touching(ref: BodyRef): Ref[] {
    const found: Ref[] = [];
    this.pairsOf(ref, (own, other) => {
      for (let left = this.manifolds(own, other); left; left--) found.push(this.ownerOf(other));
    });
    return found;
  }

  /** Takes a body out of the world as a game would. */
  remove(ref: BodyRef): void {
    const { body } = ref;
    if (ref.removed) return;
    if (ref.type === FIXED) this.forgetTargets();
    ref.read();
    this.foreseen(() => {
      if (isRigidBody(body)) this.world.removeRigidBody(body);
      else this.world.removeCollider(body, true);
    });
    ref.retire();
    ref.outdate(true);
  }

  /** Has the sweeps list the fixed colliders anew, as those of a restored snapshot do. */
  forgetTargets(): void {
    const { ccdSolver } = this.world;
    if (!this.build.cachesTargets) return;
    ccdSolver.free();
    ccdSolver.raw = new this.build.rapier.CCDSolver().raw;
  }

  loadOf(ref: BodyRef): Load {
    this.loaded.add(ref);
    ref.load ??= { x: 0, y: 0, torque: 0 };
    return ref.load;
  }

  /** Hands the loads to the engine for one step. The returned function puts back the game's own forces. */
  applyLoads(): (() => void) | undefined {
    if (!this.loaded.size) return undefined;
    const pushed: [RigidBody, Load][] = [];
    for (const ref of this.loaded) {
      const { rigid, load } = ref;
      ref.load = undefined;
      if (!rigid || !load || ref.type !== DYNAMIC) continue;
      pushed.push([rigid, standingOf(rigid)]);
      push(rigid, load);
    }
    this.loaded.clear();
    return () => {
      for (const [rigid, standing] of pushed) {
        rigid.resetForces(false);
        rigid.resetTorques(false);
        push(rigid, standing);
      }
    };
  }

  protected abstract newRef(body: Body): Ref;

  /** Makes a change that rules make in copies too, so that recordings foresee it. */
  abstract foreseen(change: () => void): void;

  /** Does work of the adapter's own, which is undone again or changes no result. */
  abstract unnoticed<T>(work: () => T): T;
}
