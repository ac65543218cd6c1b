import type { HiddenState } from "../engine/hidden-state.js";
import {
  type Body,
  type Collider,
  FIXED,
  isRigidBody,
  type RigidBody,
} from "../engine/internals.js";
import { hasSoftBodies, listSoftPieces } from "../engine/step.js";
import type { BodyRef } from "./body-ref.js";
import type { WorldRef } from "./world-ref.js";

/**
 * What the game has changed in the live world, as `live/edits.ts` hears it. Much of what a game sets cannot be
 * read back, and reading the rest for every body in every frame would cost more than a step.
 */
export class Journal {
  /** "rules" while a change is made that recordings foresee, and "adapter" while one does not count. */
  author: "game" | "rules" | "adapter" = "game";
  /** The bodies that have been edited, or have lost a neighbour, since the last step. */
  readonly edited = new Set<BodyRef>();
  /** Those of them whose mass the coming step works out anew. */
  readonly reweighed = new Set<BodyRef>();
  /** Gives hidden states from one snapshot, until a step or an edit. A call may describe many bodies, or one often. */
  hiddenOf?: (body: RigidBody) => HiddenState | undefined;
  /** The bodies that the game's own code has changed since the core last asked. */
  readonly handled = new Set<BodyRef>();
  /** The ends of the joints that have been added or removed since the last step. */
  readonly rejoined: [RigidBody, RigidBody][] = [];
  /** True if one that was removed may have had no fixed end. */
  hasPartedMovers = false;
  /** True if the game may have changed any body since the last step. */
  mayHaveEditedAny = true;
  /** The colliders on which the game has set a hook, and the events that it has asked of each, by handle. */
  readonly hooked = new Set<number>();
  readonly events = new Map<number, number>();
  /** The bodies that the sweeps of 0.20 may take to be as they were before an edit. */
  unswept = new WeakSet<BodyRef>();
  /** True if a fixed body has changed since they were last indexed. */
  hasEditedFixed = false;
  /** Counts of changes: to the list of bodies, and to whatever belongs to no known body. */
  listRevision = 0;
  otherRevision = 0;
  /** Told of a collider that has been made, or whose events the game has set. */
  onEvents?: (handle: number) => void;
  /** Bodies and colliders that came or went at a moment when the world could not be read. */
  private readonly arrivals: Body[] = [];
  /** True if soft bodies may have made or lost pieces that the world's lists do not show yet. */
  private mayHaveTorn = false;

  constructor(private readonly worldRef: WorldRef) {}

  /** Takes in what has come and gone. To be called before anything is looked at. */
  catchUp(): void {
    const { worldRef, arrivals, author } = this;
    if (this.mayHaveTorn) listSoftPieces(worldRef.world);
    this.mayHaveTorn = false;
    if (!arrivals.length) return;
    this.author = "game";
    for (const each of arrivals.splice(0)) {
      if (!isRigidBody(each) && worldRef.holds(each)) this.noteFlags(each);
      const ref = isRigidBody(each) ? worldRef.refOf(each) : worldRef.ownerOf(each);
      if (!ref.removed) this.reshape(ref);
    }
    this.author = author;
  }

  /** A step has dealt with all edits. */
  endStep(): void {
    if (this.edited.size) this.edited.clear();
    if (this.reweighed.size) this.reweighed.clear();
    this.rejoined.length = 0;
    this.hiddenOf = undefined;
    this.hasPartedMovers = this.mayHaveEditedAny = false;
    this.mayTear();
  }

  mayTear(): void {
    this.mayHaveTorn = hasSoftBodies(this.worldRef.world);
  }

  /** A body or a collider is entering or leaving its list. */
  relist(body: Body): void {
    this.listRevision++;
    this.arrivals.push(body);
  }

  edit(ref: BodyRef, what: "force" | "motion" | "settings" = "settings"): void {
    this.edited.add(ref);
    this.hiddenOf = undefined;
    if (this.worldRef.build.cachesTargets && this.worldRef.steps) this.unswept.add(ref);
    this.hasEditedFixed ||= !!ref.fixtures;
    ref.fixtures = undefined;
    if (this.author !== "game") return;
    if (what === "force") ref.forceRevision++;
    else ref.revision++;
    if (what === "settings") ref.settingsRevision++;
  }

  /** An edit whose bodies the engine does not tell, as of a soft body or a multibody joint. */
  editUnknown(): void {
    this.mayHaveEditedAny = true;
    this.hiddenOf = undefined;
    this.otherRevision++;
  }

  disturb(ref: BodyRef): void {
    if (ref.type !== FIXED) this.edit(ref, "motion");
  }

  /** An edit that may change a body's mass, its type or whether it is enabled. */
  reweigh(ref: BodyRef): void {
    this.edit(ref);
    this.reweighed.add(ref);
    this.listRevision++;
    if (!ref.removed) ref.mass = ref.extent = ref.knownType = undefined;
  }

  reshape(ref: BodyRef): void {
    this.edit(ref);
    this.reweighed.add(ref);
    ref.mass = ref.extent = ref.knownGeometry = undefined;
  }

  /** To be called just before a body is removed. */
  remove(ref: BodyRef): void {
    this.catchUp();
    this.worldRef.links(ref, (other) => this.disturb(other));
    this.edit(ref);
    ref.read();
    ref.retire();
  }

  /** The events that the game gets for a pair of colliders. */
  eventsOf(a: number, b: number): number {
    return (this.events.get(a) ?? 0) | (this.events.get(b) ?? 0);
  }

  noteFlags(collider: Collider): void {
    this.setHooks(collider.handle, collider.activeHooks());
    this.setEvents(collider.handle, collider.activeEvents());
  }

  setHooks(handle: number, hooks: number): void {
    if (hooks) this.hooked.add(handle);
    else this.hooked.delete(handle);
  }

  setEvents(handle: number, events: number): void {
    if (events) this.events.set(handle, events);
    else this.events.delete(handle);
    this.onEvents?.(handle);
  }
}
