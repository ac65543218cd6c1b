// A planck world and what it holds, as they are at run time. The engine's typings hide the `m_` fields.
import type { Vec } from "truearc";
import type { ListenerTable } from "truearc/adapter";
import type { Aabb, Manifold, Shape, Sweep, TimeStep, Transform } from "./values.js";

export type * from "./values.js";

export interface FixtureProxy {
  aabb: Aabb;
  fixture: Fixture;
  childIndex: number;
  proxyId: number;
}

export interface Fixture {
  m_body: Body;
  m_next: Fixture | null;
  m_shape: Shape;
  m_proxies: FixtureProxy[];
  m_proxyCount: number;
  m_isSensor: boolean;
  m_friction: number;
  m_restitution: number;
  m_density: number;
  /** In a copy, the live fixture. */
  m_userData: unknown;
  m_filterGroupIndex: number;
  m_filterCategoryBits: number;
  m_filterMaskBits: number;
  shouldCollide(other: Fixture): boolean;
}

export interface Contact {
  m_prev: Contact | null;
  m_next: Contact | null;
  m_fixtureA: Fixture;
  m_fixtureB: Fixture;
  m_indexA: number;
  m_indexB: number;
  m_manifold: Manifold;
  m_friction: number;
  m_restitution: number;
  m_tangentSpeed: number;
  m_enabledFlag: boolean;
  m_touchingFlag: boolean;
  m_filterFlag: boolean;
  m_toi: number;
  m_toiCount: number;
  m_toiFlag: boolean;
  m_islandFlag: boolean;
  v_pointCount: number;
  v_points: { normalImpulse: number; velocityBias: number }[];
  initConstraint(step: TimeStep): void;
  initVelocityConstraint(step: TimeStep): void;
  solvePositionConstraint(step: TimeStep): void;
  solvePositionConstraintTOI(step: TimeStep, a: Body, b: Body): void;
  getWorldManifold(into: null): { normal: Vec; points: Vec[]; pointCount: number } | undefined;
}

export interface Joint {
  m_next: Joint | null;
  m_bodyA: Body;
  m_bodyB: Body;
  m_edgeA: object;
  m_edgeB: object;
  m_type: string;
  m_collideConnected: boolean;
  /** The joints that a gear joint couples. */
  m_joint1?: Joint;
  m_joint2?: Joint;
  initVelocityConstraints(step: TimeStep): void;
  solveVelocityConstraints(step: TimeStep): void;
  solvePositionConstraints(step: TimeStep): boolean;
}

export type Edge<T> = (T & { other: Body; next: Edge<T> }) | null;

export interface Body {
  m_world: World;
  m_prev: Body | null;
  m_next: Body | null;
  m_fixtureList: Fixture | null;
  m_contactList: Edge<{ contact: Contact }>;
  m_jointList: Edge<{ joint: Joint }>;
  m_type: "static" | "kinematic" | "dynamic";
  m_xf: Transform;
  m_sweep: Sweep;
  /** The solver works on these. */
  c_position: { c: Vec; a: number };
  c_velocity: { v: Vec; w: number };
  m_linearVelocity: Vec;
  m_angularVelocity: number;
  m_force: Vec;
  m_torque: number;
  m_mass: number;
  m_invMass: number;
  m_I: number;
  m_invI: number;
  m_linearDamping: number;
  m_angularDamping: number;
  m_gravityScale: number;
  m_sleepTime: number;
  m_awakeFlag: boolean;
  m_autoSleepFlag: boolean;
  m_activeFlag: boolean;
  m_bulletFlag: boolean;
  m_fixedRotationFlag: boolean;
  m_islandFlag: boolean;
  m_destroyed: boolean;
  m_userData: unknown;
  /** p5play's sprite. Its table names each other sprite that the sketch checks it against. */
  sprite?: { _uid: number; _hasOverlap?: Record<number, boolean | undefined> };
  shouldCollide(other: Body): boolean;
  createFixture(shape: Shape): Fixture;
  setType(type: "dynamic"): void;
  setActive(active: boolean): void;
  setAwake(awake: boolean): void;
  setTransform(position: Vec, angle: number): void;
  setLinearVelocity(velocity: Vec): void;
  setAngularVelocity(spin: number): void;
  applyForce(force: Vec, point: Vec, wake: boolean): void;
  applyForceToCenter(force: Vec, wake: boolean): void;
  applyTorque(torque: number, wake: boolean): void;
  applyLinearImpulse(impulse: Vec, point: Vec, wake: boolean): void;
  resetMassData(): void;
  synchronizeTransform(): void;
  synchronizeFixtures(): void;
}

export interface TreeNode {
  id: number;
  aabb: Aabb;
  height: number;
  userData: FixtureProxy | null;
  parent: TreeNode | null;
  child1: TreeNode | null;
  child2: TreeNode | null;
}

export interface Tree {
  m_root: TreeNode | null;
  m_nodes: Record<number, TreeNode>;
  m_lastProxyId: number;
  allocateNode(): TreeNode;
  freeNode(node: TreeNode): void;
  createProxy(box: Aabb, proxy: FixtureProxy | null): number;
  destroyProxy(id: number): void;
  moveProxy(id: number, box: Aabb, displacement: Vec): void;
  query(box: Aabb, visit: (id: number) => boolean): void;
  insertLeaf(leaf: TreeNode): void;
  removeLeaf(leaf: TreeNode): void;
}

/** The arguments of the game's next `world.step`. */
export type StepArguments = Pick<TimeStep, "dt" | "velocityIterations" | "positionIterations">;

export interface World {
  _listeners?: ListenerTable;
  s_step: TimeStep;
  m_solver: {
    m_bodies: Body[];
    m_contacts: Contact[];
    m_joints: Joint[];
    clear(): void;
    solveIsland(step: TimeStep): void;
    solveWorldTOI(step: TimeStep): void;
  };
  m_broadPhase: {
    m_tree: Tree;
    m_moveBuffer: (number | null)[];
    m_queryProxyId: number;
    destroyProxy(id: number): void;
  };
  m_bodyList: Body | null;
  m_bodyCount: number;
  m_contactList: Contact | null;
  m_jointList: Joint | null;
  m_gravity: Vec;
  m_allowSleep: boolean;
  m_clearForces: boolean;
  m_newFixture: boolean;
  m_locked: boolean;
  m_stepComplete: boolean;
  m_warmStarting: boolean;
  m_continuousPhysics: boolean;
  m_subStepping: boolean;
  m_blockSolve: boolean;
  m_velocityIterations: number;
  m_positionIterations: number;
  /** p5play steps with these, and listens to contacts with the two methods. */
  velocityIterations?: number;
  positionIterations?: number;
  _beginContact?: unknown;
  _endContact?: unknown;
  step(dt: number, velocityIterations?: number, positionIterations?: number): void;
  createBody(def?: object): Body;
  destroyBody(body: Body): void;
  createJoint(joint: Joint): void;
  destroyJoint(joint: Joint): void;
  createContact(a: FixtureProxy, b: FixtureProxy): void;
  destroyContact(contact: Contact): void;
  findNewContacts(): void;
  beginContact(contact: Contact): void;
  endContact(contact: Contact): void;
  preSolve(contact: Contact): void;
  postSolve(contact: Contact): void;
}
