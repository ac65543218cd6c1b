import {
  type Controls,
  collectLinks,
  inOrder,
  type Kinematics,
  type Launched,
  type Reason,
  type Recorder,
  type Shadow,
  type ShadowHost,
} from "truearc/adapter";
import type { Body, StepArguments, World } from "../engine/internals.js";
import { edgesOf, proxiesOf } from "../engine/lists.js";
import type { Planck } from "../engine/planck.js";
import { guardScratch, stepShadow } from "../engine/scratch.js";
import { applyLaunch, copySettings, read, setMotion } from "../engine/state.js";
import { ContactEvents } from "../world/contacts.js";
import { controlsOf } from "../world/controls.js";
import type { PlanckView } from "../world/view.js";
import { WorldCopy } from "./copy.js";
import { CONTACT_EVENTS, type ContactEvent, listened, listenerFor } from "./listeners.js";
import { meetWhenPaired } from "./pairs.js";
import { addShortcuts } from "./shortcuts.js";

/** The full entry's part of a shadow. It hears of each step by wrapping methods of the shadow's world. */
export interface ShadowRecorder extends Recorder<Body> {
  /** The movers have been copied in. */
  open(): void;
  /** A launch is about to give an inactive copy its proxies. */
  enters(copy: Body): void;
  /** A copy's settings may have changed. */
  changed(copy: Body): void;
}

export type RecorderClass = new (worldCopy: WorldCopy) => ShadowRecorder;

/** Shapes this many linear slops apart have no impact: planck looks for one at up to 1.25. */
const CLEAR_SLOPS = 2;

const jointsOf = (body: Body) => edgesOf(body.m_jointList).map((edge) => edge.joint);
const contactsOf = (body: Body) => edgesOf(body.m_contactList).map((edge) => edge.contact);

export class PlanckShadow implements Shadow<Body> {
  readonly controls: Controls<Body>;
  readonly recorder?: ShadowRecorder;
  readonly read = read;
  private readonly world: World;
  private readonly worldCopy: WorldCopy;
  private readonly events: ContactEvents;
  private readonly listeners: Partial<Record<ContactEvent, Reason>> = {};
  private args!: StepArguments;
  private margin = 0;
  private iterationsDoubt?: Reason;
  private restoreScratch?: () => void;

  constructor(
    private readonly engine: Planck,
    Recorder?: RecorderClass,
  ) {
    const world = new engine.World();
    this.world = world;
    this.worldCopy = new WorldCopy(engine, world);
    const { original } = this.worldCopy.bodyMap;
    this.events = new ContactEvents(original);
    const controls = controlsOf(world, original);
    this.controls = {
      ...controls,
      launch: (copy, launch) => this.launch(copy, launch),
      remove: (copy) => this.remove(copy),
      setDamping: (copy, linear, angular) => {
        controls.setDamping(copy, linear, angular);
        this.recorder?.changed(copy);
      },
    };
    this.wire();
    meetWhenPaired(this.worldCopy);
    this.recorder = Recorder && new Recorder(this.worldCopy);
    // The recorder lies beneath these, so that it sees which contacts they have marked.
    addShortcuts(world, () => this.margin);
  }

  open(view: PlanckView, movers: readonly Body[], host: ShadowHost<Body>): void {
    const { world, worldCopy, engine, recorder } = this;
    const { live } = engine;
    const { bodyMap } = worldCopy;
    this.restoreScratch = host.persistent ? undefined : guardScratch(live);
    worldCopy.host = this.events.listener = host;
    worldCopy.view = view;
    this.args = engine.nextStep(view.timestep);
    this.iterationsDoubt = engine.iterationsDoubt();
    this.margin = CLEAR_SLOPS * engine.pair.linearSlop();
    for (const event of CONTACT_EVENTS) this.listeners[event] = listenerFor(engine, event);
    copySettings(world, live);
    Object.assign(world.s_step, live.s_step);
    worldCopy.tree.open(live.m_broadPhase.m_tree);
    world.m_broadPhase.m_moveBuffer = [...live.m_broadPhase.m_moveBuffer];
    world.m_newFixture = live.m_newFixture;

    // Everything is added oldest first, which rebuilds the live order of every list.
    for (const body of inOrder(movers, view.bodyRank).reverse()) worldCopy.addMover(body);
    for (const joint of collectLinks(movers, jointsOf, view.jointRank).reverse())
      worldCopy.addJoint(joint);
    for (const contact of collectLinks(movers, contactsOf, view.contactRank).reverse()) {
      if (!host.ignores?.(contact.m_fixtureA.m_body, contact.m_fixtureB.m_body))
        worldCopy.addContact(contact);
    }
    for (const [body, copy] of bodyMap.copies) {
      copy.m_awakeFlag = body.m_awakeFlag;
      copy.m_sleepTime = body.m_sleepTime;
    }
    recorder?.open();
  }

  add(body: Body): void {
    if (!this.worldCopy.bodyMap.copies.has(body)) this.worldCopy.addBody(body);
  }

  copyOf(body: Body): Body {
    return this.worldCopy.bodyMap.copyOf(body);
  }

  launch(copy: Body, launch: Launched): void {
    if (!copy.m_activeFlag) this.recorder?.enters(copy);
    applyLaunch(copy, launch);
    this.recorder?.changed(copy);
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
    const { world, worldCopy } = this;
    const { host, doubts } = worldCopy;
    // A persistent shadow may stay open after the callback that it was made in has returned.
    const restoreScratch = host.persistent ? guardScratch(this.engine.live) : undefined;
    try {
      stepShadow(world, this.args);
    } finally {
      this.events.endStep();
      restoreScratch?.();
    }
    if (doubts.size) for (const [body, reason] of doubts) host.doubt(reason, body);
    for (let joint = this.iterationsDoubt && world.m_jointList; joint; joint = joint.m_next)
      this.solved(joint.m_bodyA, joint.m_bodyB);
  }

  close(): void {
    this.worldCopy.clear();
    this.restoreScratch?.();
    this.restoreScratch = undefined;
  }

  private remove(copy: Body): void {
    const { world, worldCopy } = this;
    const body = worldCopy.bodyMap.original(copy);
    // A fixed body's copy has no fixture list, by which the engine would find its proxies.
    const leftInTree = copy.m_fixtureList ? [] : proxiesOf(body);
    world.destroyBody(copy);
    for (const proxy of leftInTree) {
      worldCopy.leafOf(proxy);
      world.m_broadPhase.destroyProxy(proxy.proxyId);
    }
  }

  /** The solver has worked on a contact or a joint between two copies. */
  private solved(a: Body, b: Body): void {
    const { host, bodyMap } = this.worldCopy;
    if (!this.iterationsDoubt) return;
    for (const copy of [a, b])
      if (copy.m_type === "dynamic") host.doubt(this.iterationsDoubt, bodyMap.original(copy));
  }

  /** Hears the contacts of the shadow's world. */
  private wire(): void {
    const { world, worldCopy, events, listeners } = this;
    world.beginContact = (contact) => {
      events.begin(contact);
      if (listeners.beginContact) listened(worldCopy, contact, listeners.beginContact);
    };
    world.preSolve = (contact) => {
      events.preSolve(contact);
      if (listeners.preSolve) listened(worldCopy, contact, listeners.preSolve);
    };
    world.postSolve = (contact) => {
      events.postSolve(contact);
      this.solved(contact.m_fixtureA.m_body, contact.m_fixtureB.m_body);
      if (listeners.postSolve) listened(worldCopy, contact, listeners.postSolve);
    };
    world.endContact = (contact) => {
      if (listeners.endContact) listened(worldCopy, contact, listeners.endContact);
    };
  }
}
