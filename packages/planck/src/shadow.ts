import { collectLinks, inOrder, type Shadow } from "truearc/adapter";
import { ContactEvents } from "./contact-events.js";
import { applyLaunch, controlsOf } from "./controls.js";
import {
  type Body,
  type Contact,
  edgesOf,
  proxiesOf,
  type StepArguments,
  type World,
} from "./internals.js";
import { Replica } from "./replica.js";
import type { PlanckScene } from "./scene.js";
import { guardScratch } from "./scratch.js";
import { addShortcuts } from "./shortcuts.js";
import { setMotion, setVec } from "./state.js";

const SETTINGS = [
  "m_allowSleep",
  "m_clearForces",
  "m_newFixture",
  "m_stepComplete",
  "m_warmStarting",
  "m_continuousPhysics",
  "m_subStepping",
  "m_blockSolve",
] as const;

/** The shadow that is in mid-step, if a user's callback is predicting from inside it. */
let stepping: World | undefined;

/** `world` is an empty world of the same class as `live`. */
export function createShadow(
  live: World,
  world: World,
  nextStep: (timestep: number) => StepArguments,
): Shadow<Body> {
  const replica = new Replica(live, world);
  const { copies, copyOf, original } = replica.bodyMap;
  const broadPhase = world.m_broadPhase;
  const { createContact, findNewContacts } = world;
  let args: StepArguments;
  let scene: PlanckScene;
  let inheritedMoves = false;
  let restoreScratch: (() => void) | undefined;

  addShortcuts(world, copies, () => scene.slack / 4);

  const ends = ({ m_fixtureA: a, m_fixtureB: b }: Contact) =>
    [original(a.m_body), original(b.m_body)] as const;
  const ignored = (a: Body, b: Body) => replica.host.ignores?.(a, b);

  // The mirrored tree holds every live proxy, so this is where the shadow meets the rest of the world.
  world.createContact = (proxyA, proxyB) => {
    const [a, b] = [proxyA.fixture.m_body, proxyB.fixture.m_body];
    if (a === b || (a.m_world !== world && b.m_world !== world)) return;
    if (a.m_type !== "dynamic" && b.m_type !== "dynamic") return;
    if (!proxyB.fixture.shouldCollide(proxyA.fixture) || ignored(original(a), original(b))) return;
    const [ownA, ownB] = [replica.proxyOf(proxyA), replica.proxyOf(proxyB)];
    if (ownA && ownB) createContact.call(world, ownA, ownB);
  };

  // Of the live world's pending moves, only those that overlap a mover can make a contact here.
  world.findNewContacts = () => {
    if (inheritedMoves) {
      const tree = broadPhase.m_tree;
      for (const { proxyId } of [...copies.values()].flatMap(proxiesOf)) {
        tree.query(tree.m_nodes[proxyId].aabb, () => true);
      }
      broadPhase.m_moveBuffer = broadPhase.m_moveBuffer.filter((id) => id && tree.m_nodes[id]);
      inheritedMoves = false;
    }
    findNewContacts.call(world);
  };

  const events = new ContactEvents(original);
  world.beginContact = events.begin;
  world.preSolve = events.preSolve;
  world.postSolve = events.postSolve;

  const controls = controlsOf(world, original);

  return {
    read: controls.read,

    open(surveyed, movers, host) {
      scene = surveyed as PlanckScene;
      const interrupted = stepping ?? (live.m_locked ? live : undefined);
      restoreScratch = interrupted && guardScratch(interrupted);
      replica.host = events.listener = host;
      args = nextStep(scene.timestep);
      for (const key of SETTINGS) world[key] = live[key];
      setVec(world.m_gravity, live.m_gravity);
      Object.assign(world.s_step, live.s_step);
      replica.tree.open(live.m_broadPhase.m_tree);
      broadPhase.m_moveBuffer = [...live.m_broadPhase.m_moveBuffer];
      inheritedMoves = broadPhase.m_moveBuffer.length > 0;

      // Everything is added oldest first, which rebuilds the live order of every list.
      for (const body of inOrder(movers, scene.bodyRank).reverse()) replica.addMover(body);
      const jointsOf = (body: Body) => edgesOf(body.m_jointList).map((edge) => edge.joint);
      for (const joint of collectLinks(movers, jointsOf, scene.jointRank).reverse())
        replica.addJoint(joint);
      const contactsOf = (body: Body) => edgesOf(body.m_contactList).map((edge) => edge.contact);
      for (const contact of collectLinks(movers, contactsOf, scene.contactRank).reverse()) {
        if (!ignored(...ends(contact))) replica.addContact(contact);
      }
      for (const [body, copy] of copies) {
        copy.m_awakeFlag = body.m_awakeFlag;
        copy.m_sleepTime = body.m_sleepTime;
      }
    },

    add: (body) => replica.addBody(body),
    copyOf,
    launch: applyLaunch,

    controls: {
      ...controls,
      remove(copy) {
        const leftInTree = copy.m_fixtureList ? [] : proxiesOf(original(copy));
        world.destroyBody(copy);
        for (const proxy of leftInTree) {
          replica.leafOf(proxy);
          broadPhase.destroyProxy(proxy.proxyId);
        }
      },
    },

    // The body's padded boxes, and the tree's shape after their moves, decide the order of later contacts.
    skipStep(copy, next) {
      if (world.m_contactList || world.m_newFixture || !world.m_clearForces || !copy.m_awakeFlag)
        return false;
      copy.m_sweep.forward();
      setMotion(copy, next);
      copy.m_force.x = copy.m_force.y = copy.m_torque = copy.m_sleepTime = 0;
      copy.synchronizeTransform();
      copy.synchronizeFixtures();
      world.s_step.reset(args.dt);
      world.findNewContacts();
      return true;
    },

    step() {
      const outer = stepping;
      stepping = world;
      try {
        world.step(args.dt, args.velocityIterations, args.positionIterations);
      } finally {
        stepping = outer;
        events.endStep();
      }
    },

    close() {
      replica.clear();
      restoreScratch?.();
    },
  };
}
