import {
  type Controls,
  collectLinks,
  inOrder,
  type Kinematics,
  type Launched,
  type Shadow,
  type ShadowHost,
  type WorldView,
} from "truearc/adapter";
import { ContactEvents } from "./contact-events.js";
import { ContactOrder } from "./contact-order.js";
import { applyLaunch, controlsOf, read } from "./controls.js";
import type { Engine } from "./engine.js";
import {
  type Body,
  edgesOf,
  proxiesOf,
  type StepArguments,
  type World,
} from "./internals/index.js";
import { Pairs } from "./pairs.js";
import { PlanckRecorder } from "./recorder.js";
import { Replica } from "./replica.js";
import type { PlanckScene } from "./scene.js";
import { guardScratch, stepShadow } from "./scratch.js";
import { addShortcuts } from "./shortcuts.js";
import { copySettings, setMotion } from "./state.js";
import { StaticPoses } from "./static-poses.js";

/** Shapes this many linear slops apart have no impact: planck looks for one at up to 1.25. */
const CLEAR_SLOPS = 2;

const jointsOf = (body: Body) => edgesOf(body.m_jointList).map((edge) => edge.joint);
const contactsOf = (body: Body) => edgesOf(body.m_contactList).map((edge) => edge.contact);

export class PlanckShadow implements Shadow<Body> {
  readonly controls: Controls<Body>;
  readonly recorder: PlanckRecorder;
  readonly read = read;
  private readonly world: World;
  private readonly replica: Replica;
  private readonly order: ContactOrder;
  private readonly pairs: Pairs;
  private readonly poses: StaticPoses;
  private readonly events: ContactEvents;
  private args!: StepArguments;
  private margin = 0;
  private keepsIterations = true;
  private restoreScratch?: () => void;

  constructor(private readonly engine: Engine) {
    const world = new engine.World();
    this.world = world;
    this.replica = new Replica(engine, world);
    const { original } = this.replica.bodyMap;
    this.order = new ContactOrder(this.replica);
    this.pairs = new Pairs(this.replica, this.order, () => this.recorder.scene.hasSleepers());
    this.poses = new StaticPoses(this.replica);
    this.recorder = new PlanckRecorder(this.replica, this.poses);
    this.events = new ContactEvents(original);
    this.controls = {
      ...controlsOf(world, original),
      launch: (copy, launch) => this.launch(copy, launch),
      remove: (copy) => this.remove(copy),
    };
    addShortcuts(world, () => this.margin, this.poses);
    this.wire();
  }

  open(surveyed: WorldView<Body>, movers: readonly Body[], host: ShadowHost<Body>): void {
    const { world, replica, engine, recorder } = this;
    const { live } = engine;
    const { bodyMap } = replica;
    const scene = surveyed as PlanckScene;
    this.restoreScratch = host.subject && guardScratch(live);
    replica.host = this.events.listener = host;
    recorder.scene = scene;
    this.args = engine.nextStep(scene.timestep);
    this.keepsIterations = engine.keeps(this.args);
    this.margin = CLEAR_SLOPS * scene.linearSlop();
    if (!engine.overrides.plainWorld()) replica.inexact();
    copySettings(world, live);
    Object.assign(world.s_step, live.s_step);
    replica.tree.open(live.m_broadPhase.m_tree);
    if (host.persistent) replica.tree.detach();
    this.pairs.open();

    // Everything is added oldest first, which rebuilds the live order of every list.
    for (const body of inOrder(movers, scene.bodyRank).reverse())
      recorder.addMover(replica.addMover(body));
    for (const joint of collectLinks(movers, jointsOf, scene.jointRank).reverse())
      replica.addJoint(joint);
    for (const contact of collectLinks(movers, contactsOf, scene.contactRank).reverse()) {
      if (!host.ignores?.(contact.m_fixtureA.m_body, contact.m_fixtureB.m_body))
        replica.addContact(contact);
    }
    for (const [body, copy] of bodyMap.copies) {
      copy.m_awakeFlag = body.m_awakeFlag;
      copy.m_sleepTime = body.m_sleepTime;
    }
  }

  add(body: Body): void {
    if (!this.replica.bodyMap.copies.has(body)) this.replica.addBody(body);
  }

  copyOf(body: Body): Body {
    return this.replica.bodyMap.copyOf(body);
  }

  launch(copy: Body, launch: Launched): void {
    if (!copy.m_activeFlag) this.pairs.enters(copy);
    applyLaunch(copy, launch);
  }

  // The body's padded boxes, and the tree's shape after their moves, decide the order of later contacts.
  skipStep(copy: Body, next: Kinematics): boolean {
    const { world } = this;
    if (world.m_contactList || world.m_newFixture || !world.m_clearForces || !copy.m_awakeFlag)
      return false;
    copy.m_sweep.forward();
    setMotion(copy, next);
    copy.m_force.x = copy.m_force.y = copy.m_torque = copy.m_sleepTime = 0;
    copy.synchronizeTransform();
    copy.synchronizeFixtures();
    world.s_step.reset(this.args.dt);
    world.findNewContacts();
    return true;
  }

  step(): void {
    const { world, replica } = this;
    // A recording may stay open after the callback that it was made in has returned.
    const restoreScratch = replica.host.subject ? undefined : guardScratch(this.engine.live);
    this.recorder.beforeStep();
    this.pairs.beforeStep();
    this.order.beforeStep();
    this.poses.beforeStep();
    try {
      stepShadow(world, this.args);
    } finally {
      this.events.endStep();
      restoreScratch?.();
    }
    this.order.afterStep();
    const iterates = world.m_contactList || world.m_jointList;
    if (!replica.exact || (iterates && !this.keepsIterations)) replica.inexact();
  }

  close(): void {
    this.order.clear();
    this.poses.clear();
    this.recorder.clear();
    this.replica.clear();
    this.restoreScratch?.();
    this.restoreScratch = undefined;
  }

  private remove(copy: Body): void {
    const { world, replica } = this;
    const body = replica.bodyMap.original(copy);
    // A fixed body's copy has no fixture list, by which the engine would find its proxies.
    const leftInTree = copy.m_fixtureList ? [] : proxiesOf(body);
    world.destroyBody(copy);
    for (const proxy of leftInTree) {
      replica.leafOf(proxy);
      world.m_broadPhase.destroyProxy(proxy.proxyId);
    }
  }

  /** Puts the shadow's own parts in the engine's way. */
  private wire(): void {
    const { world, replica, events, order, recorder } = this;
    const tree = world.m_broadPhase.m_tree;
    const { removeLeaf } = tree;
    world.findNewContacts = this.pairs.find;
    world.preSolve = events.preSolve;
    world.postSolve = events.postSolve;
    world.beginContact = (contact) => {
      order.began(contact);
      events.begin(contact);
    };
    world.destroyContact = (contact) => {
      order.destroyed(contact);
      replica.contacts.destroy(contact);
    };
    tree.removeLeaf = (leaf) => {
      const body = leaf.userData?.fixture.m_body;
      if (body?.m_world === world) {
        recorder.leaves(body, leaf);
        order.reshaped(replica.bodyMap.original(body));
      }
      removeLeaf.call(tree, leaf);
    };
  }
}
