import { type Collider, DYNAMIC, FIXED, type RigidBody } from "./engine.js";
import type { Entry } from "./entry.js";
import { intercept, type Method } from "./intercept.js";
import type { Space } from "./space.js";

/** The methods of the raw sets that change something. Each takes a handle first. */
const BODY_EDIT = /^rb(Set|Add(Force|Torque)|Apply|Reset|Lock|Enable|Sleep|WakeUp|Recompute)/;
const COLLIDER_EDIT = /^co(Set|Combine|Propagate)/;
const JOINT_EDIT = /^joint(Set|Configure)/;

/** The edits of a body that may change its mass, or whether it is part of the scenery. */
const KIND_EDIT = /^rb(SetEnabled|SetAdditionalMass|Lock|Recompute)/;

/**
 * Hears the game's edits to the live world. Much of what they set cannot be read back, and reading
 * the rest for every body in every frame would cost more than a step. All of the engine's classes go
 * through the raw sets, so that is where it listens.
 */
export class Journal {
  /** "rules" while a change is made that recordings foresee, and "adapter" while one does not count. */
  author: "game" | "rules" | "adapter" = "game";
  /** The bodies that have been edited, or have lost a neighbour, since the last step. */
  readonly edited = new Set<Entry>();
  /** Those of them whose mass the coming step works out anew. */
  readonly reweighed = new Set<Entry>();
  /** The ends of the joints that have been added or removed since the last step. */
  readonly rejoined: [RigidBody, RigidBody][] = [];
  /** True if one that was removed had no fixed end. */
  hasPartedMovers = false;
  /** The colliders on which the game has set a hook. */
  readonly hooked = new Set<number>();
  /** The bodies that the sweeps of 0.20 may take to be as they were before an edit. */
  unswept = new WeakSet<Entry>();
  /** Counts of changes: to the list of bodies, to fixed bodies, and to settings that cannot be read. */
  roster = 0;
  scenery = 0;
  settings = 0;
  /** A count of the changes to bodies that are fixed or disabled, or may become so. */
  stillEdits = 0;
  /** Told of a collider that has been made, or whose events the game has set. */
  onEvents?: (handle: number) => void;
  private revisions = 0;
  /** Handles that were heard of before they had their JavaScript objects. */
  private readonly newBodies: number[] = [];
  private readonly newColliders: number[] = [];

  constructor(private readonly space: Space) {}

  /** Starts to listen. Returns the function that stops. */
  attach(): () => void {
    const { world } = this.space;
    world.forEachCollider((collider) => this.noteHooks(collider));
    if (this.space.engine.modern) this.space.forcedSleep.find();
    const stops = [
      intercept(world.bodies.raw, (name, call) => this.onBodies(name, call)),
      // By the time that the raw set hears of a removal, the body's colliders and joints are unlisted.
      intercept(world.bodies, (name, call) =>
        name === "remove" ? this.withBody(call, (entry) => this.remove(entry)) : undefined,
      ),
      intercept(world.colliders.raw, (name, call) => this.onColliders(name, call)),
      intercept(world.impulseJoints.raw, (name, call) => this.onJoints(name, call)),
      intercept(world.integrationParameters.raw, (name, call) =>
        name === "contact_natural_frequency" ? this.ahead(call, () => this.settings++) : undefined,
      ),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** Takes in the bodies and colliders that have been made. To be called before anything is looked at. */
  catchUp(): void {
    if (!this.newBodies.length && !this.newColliders.length) return;
    const { author } = this;
    this.author = "game";
    for (const handle of this.newBodies.splice(0)) {
      const body = this.space.world.getRigidBody(handle);
      if (body?.handle === handle) this.reshape(this.space.entryOf(body));
    }
    for (const handle of this.newColliders.splice(0)) {
      const collider = this.space.collider(handle);
      if (!collider) continue;
      this.noteHooks(collider);
      this.reshape(this.space.ownerOf(collider));
    }
    this.author = author;
  }

  /** A step has dealt with all edits. */
  endStep(): void {
    if (this.edited.size) this.edited.clear();
    if (this.reweighed.size) this.reweighed.clear();
    this.rejoined.length = 0;
    this.hasPartedMovers = false;
  }

  private edit(entry: Entry): void {
    this.edited.add(entry);
    if (this.space.engine.cachesTargets && this.space.steps) this.unswept.add(entry);
    if (this.author === "game") entry.revision = ++this.revisions;
    if (entry.knownType === FIXED) this.scenery++;
    if (!entry.movable) this.stillEdits++;
  }

  /** Wraps a method so that `note` hears of each call first. */
  private ahead(
    call: Method,
    note: (first: number, second: number, third: number) => void,
  ): Method {
    return (...args) => {
      if (this.author !== "adapter") note(args[0] as number, args[1] as number, args[2] as number);
      return call(...args);
    };
  }

  private withBody(call: Method, note: (entry: Entry, value: number) => void): Method {
    return this.ahead(call, (handle, value) => {
      const body = this.space.world.getRigidBody(handle);
      if (body?.handle === handle) note(this.space.entryOf(body), value);
    });
  }

  private onBodies(name: string, call: Method): Method | undefined {
    if (name === "createRigidBody") {
      return (...args) => {
        const handle = call(...args) as number;
        this.roster++;
        this.newBodies.push(handle);
        return handle;
      };
    }
    // A game may hold a body in each frame, and finding its mass anew takes a copy of the world.
    if (name === "rbSetBodyType") {
      return this.withBody(call, (entry, type) =>
        type === entry.rigid?.bodyType() ? this.edit(entry) : this.reweigh(entry),
      );
    }
    if (KIND_EDIT.test(name)) return this.withBody(call, (entry) => this.reweigh(entry));
    if (!BODY_EDIT.test(name)) return undefined;
    const resets = name.startsWith("rbReset");
    const { engine, forcedSleep } = this.space;
    const sleeps = name === "rbSleep" && engine.modern;
    return this.withBody(call, (entry) => {
      this.edit(entry);
      if (forcedSleep.woken.size && entry.enabled) forcedSleep.woken.clear();
      if (sleeps && entry.awake) forcedSleep.active.add(entry.body.handle);
      if (resets && entry.type !== DYNAMIC) entry.mass = undefined;
    });
  }

  private onColliders(name: string, call: Method): Method | undefined {
    const { space } = this;
    if (name === "createCollider") {
      return (...args) => {
        const handle = call(...args) as number;
        this.roster++;
        this.newColliders.push(handle);
        this.onEvents?.(handle);
        return handle;
      };
    }
    if (name !== "remove" && !COLLIDER_EDIT.test(name)) return undefined;
    return this.ahead(call, (handle, second) => {
      const collider = space.collider(handle);
      if (!collider) return;
      const entry = space.ownerOf(collider);
      if (name === "remove" && entry.body === collider) this.remove(entry);
      else if (name === "remove") space.links(entry, (other) => this.disturb(other));
      else if (name === "coSetActiveEvents") this.onEvents?.(handle);
      else if (name === "coSetActiveHooks") this.noteHooks(collider, second);
      const neighbour = /Combine.*Voxel|Propagate/.test(name) && space.collider(second);
      if (neighbour) this.reshape(space.ownerOf(neighbour));
      this.reshape(entry);
    });
  }

  private onJoints(name: string, call: Method): Method | undefined {
    const { world } = this.space;
    if (name === "createJoint") {
      return this.ahead(call, (_, first, second) =>
        this.rejoin(world.getRigidBody(first), world.getRigidBody(second), true),
      );
    }
    if (name !== "remove" && !JOINT_EDIT.test(name)) return undefined;
    return this.ahead(call, (handle) => {
      const joint = world.getImpulseJoint(handle);
      if (joint?.handle !== handle) return;
      const [a, b] = [joint.body1(), joint.body2()];
      this.rejoin(a, b, name === "remove");
      this.hasPartedMovers ||= name === "remove" && !a.isFixed() && !b.isFixed();
    });
  }

  private rejoin(a: RigidBody | null, b: RigidBody | null, relinked: boolean): void {
    if (!a || !b) return;
    this.disturb(this.space.entryOf(a));
    this.disturb(this.space.entryOf(b));
    if (relinked) this.rejoined.push([a, b]);
  }

  private noteHooks(collider: Collider, hooks: number = collider.activeHooks()): void {
    if (hooks) this.hooked.add(collider.handle);
    else this.hooked.delete(collider.handle);
  }

  private disturb(entry: Entry): void {
    if (entry.type !== FIXED) this.edit(entry);
  }

  private reweigh(entry: Entry): void {
    this.edit(entry);
    this.reweighed.add(entry);
    this.roster++;
    this.stillEdits++;
    if (!entry.removed) entry.mass = entry.extent = entry.knownType = undefined;
  }

  private reshape(entry: Entry): void {
    this.edit(entry);
    this.reweighed.add(entry);
    entry.mass = entry.extent = entry.knownGeometry = undefined;
  }

  private remove(entry: Entry): void {
    this.catchUp();
    this.space.links(entry, (other) => this.disturb(other));
    this.edit(entry);
    this.roster++;
    for (const { collider } of entry.geometry.parts) this.hooked.delete(collider.handle);
    entry.retire();
  }
}
