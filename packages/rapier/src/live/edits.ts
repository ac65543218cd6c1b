// Hears the game's edits, and writes them in the journal. The engine's classes all go through the raw sets of
// their world, so that is where it listens.
import { wrapMethods } from "truearc/adapter";
import { type Body, DYNAMIC, FIXED, type Method, type RigidBody } from "../engine/internals.js";
import type { BodyRef } from "../world/body-ref.js";
import type { Live } from "../world/live.js";

/** The methods of the raw sets that change something. Each takes a handle first. */
const BODY_EDIT = /^rb(Set|Add(Force|Torque)|Apply|Reset|Lock|Enable|Sleep|WakeUp|Recompute)/;
const COLLIDER_EDIT = /^(remove$|co(Set|Combine|Propagate))/;
const JOINT_EDIT = /^(remove$|createJoint|joint(Set|Configure))/;
const SOFT_EDIT =
  /^(insert|remove|add|cut|tear|wake|sb(Set|Add|Apply|Attach[A-Z]|Detach|Enable|Reset|Tear|Wake))/;

/** The edits of a body that may change its mass, or whether it is in the world. */
const MASS_EDIT = /^rb(SetEnabled$|SetEnabledT|SetAdditionalMass|Lock|Recompute)/;

/** Those that change only its pose, its velocity, its forces or its sleep. */
const MOTION_EDIT =
  /^rb(Set(Translation|Rotation|Linvel|Angvel|Next)|Add|Apply|Reset|Sleep|WakeUp)/;

/** Hears a call's first three arguments. */
type Note = (handle: number, second: number, third: number) => void;

/** Has `noteFor(name)` hear each call of the matching methods, before it is made. */
function listenTo(
  { journal }: Live,
  target: object,
  names: RegExp,
  noteFor: (name: string) => Note,
): () => void {
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(target));
  const wrappers = methods
    .filter((name) => names.test(name))
    .map((name) => {
      const note = noteFor(name) as Method;
      const wrap =
        (beneath: Method): Method =>
        (...args) => {
          if (journal.author !== "adapter") note(args[0], args[1], args[2]);
          return beneath.apply(target, args);
        };
      return [name, wrap];
    });
  return wrapMethods(target, Object.fromEntries(wrappers));
}

function withBody(live: Live, note: (ref: BodyRef, value: number) => void): Note {
  return (handle, value) => {
    const body = live.world.getRigidBody(handle);
    if (body?.handle === handle) note(live.refOf(body), value);
  };
}

function onBody(live: Live, name: string): Note {
  const { journal, forcedSleep, pushes } = live;
  // A game may hold a body in each frame, and finding its mass anew takes a copy of the world.
  if (name === "rbSetBodyType") {
    return withBody(live, (ref, type) =>
      type === ref.rigid?.bodyType() ? journal.edit(ref, "motion") : journal.reweigh(ref),
    );
  }
  if (MASS_EDIT.test(name)) return withBody(live, (ref) => journal.reweigh(ref));
  const [adds, resets] = [name.startsWith("rbAddForce"), name.startsWith("rbReset")];
  const kind = MOTION_EDIT.test(name) ? "motion" : "settings";
  const what = name === "rbAddForce" || name === "rbResetForces" ? "force" : kind;
  const sleeps = name === "rbSleep" && live.build.modern;
  return withBody(live, (ref) => {
    journal.edit(ref, what);
    if (forcedSleep.woken.size && ref.enabled) forcedSleep.woken.clear();
    if (sleeps && ref.awake) forcedSleep.active.add(ref.body.handle);
    if (resets && ref.type !== DYNAMIC) ref.mass = undefined;
    if (journal.author !== "game") return;
    journal.handled.add(ref);
    // A force that piles up counts even for a path that has its own in that force's place.
    if (adds && pushes.add(ref, live.steps)) ref.revision++;
    if (name === "rbResetForces") pushes.reset(ref);
    else if (name === "rbSetTranslation") ref.teleports = true;
    else if (name === "rbSetNextKinematicTranslation") ref.teleports = false;
  });
}

function onCollider(live: Live, name: string): Note {
  const { journal } = live;
  const hasNeighbour = /Combine.*Voxel|Propagate/.test(name);
  return (handle, second) => {
    const collider = live.collider(handle);
    if (!collider) return;
    const ref = live.ownerOf(collider);
    if (name === "remove") {
      if (ref.body === collider) journal.remove(ref);
      else live.links(ref, (other) => journal.disturb(other));
      journal.mayTear();
      return;
    }
    if (name === "coSetActiveEvents") journal.setEvents(handle, second);
    if (name === "coSetActiveHooks") journal.setHooks(handle, second);
    const neighbour = hasNeighbour && live.collider(second);
    if (neighbour) journal.reshape(live.ownerOf(neighbour));
    journal.reshape(ref);
    if (journal.author === "game") journal.handled.add(ref);
  };
}

function onJoint(live: Live, name: string): Note {
  const { journal, world } = live;
  function rejoin(a: RigidBody | null, b: RigidBody | null): void {
    if (!a || !b) return;
    for (const ref of [live.refOf(a), live.refOf(b)]) if (ref.type !== FIXED) journal.edit(ref);
    if (!name.startsWith("joint")) journal.rejoined.push([a, b]);
    journal.hasPartedMovers ||= name === "remove" && !a.isFixed() && !b.isFixed();
  }
  if (name === "createJoint")
    return (_, first, second) => rejoin(world.getRigidBody(first), world.getRigidBody(second));
  return (handle) => {
    const joint = world.getImpulseJoint(handle);
    if (joint?.handle === handle) rejoin(joint.body1(), joint.body2());
  };
}

/**
 * Hears each body or collider that enters or leaves a set's table of JavaScript objects. Those that soft bodies
 * make and lose show nowhere else. One that leaves is gone from WASM already, so nothing may be asked of it.
 */
function listenToTable(live: Live, set: { get(handle: number): Body | null }): () => void {
  const { journal } = live;
  const { map } = set as unknown as { map: object };
  return listenTo(live, map, /^(set|delete)$/, (name) => (handle, added) => {
    const body = name === "set" ? (added as unknown as Body) : set.get(handle);
    if (!body) return;
    journal.relist(body);
    if (name === "set") return;
    if (set === live.world.bodies) live.refOf(body).retire();
    else {
      journal.setHooks(handle, 0);
      journal.setEvents(handle, 0);
    }
  });
}

/** Starts to hear the game's edits. Returns the functions that stop. */
export function listenToEdits(live: Live): (() => void)[] {
  const { world, journal } = live;
  const { bodies, colliders, impulseJoints, multibodyJoints, softBodies } = world;
  world.forEachCollider((collider) => journal.noteFlags(collider));
  if (live.build.modern) live.forcedSleep.find();
  const removeBody = withBody(live, (ref) => {
    journal.remove(ref);
    journal.mayTear();
  });
  const unknown = (name: string) => () => {
    journal.editUnknown();
    journal.hasPartedMovers ||= name === "remove";
  };
  return [
    listenToTable(live, bodies),
    listenToTable(live, colliders),
    // By the time that the raw set hears of a removal, the body's colliders and joints are unlisted.
    listenTo(live, bodies, /^remove$/, () => removeBody),
    listenTo(live, bodies.raw, BODY_EDIT, (name) => onBody(live, name)),
    listenTo(live, colliders.raw, COLLIDER_EDIT, (name) => onCollider(live, name)),
    listenTo(live, impulseJoints.raw, JOINT_EDIT, (name) => onJoint(live, name)),
    listenTo(live, multibodyJoints.raw, JOINT_EDIT, unknown),
    ...(softBodies ? [listenTo(live, softBodies.raw, SOFT_EDIT, unknown)] : []),
  ];
}
