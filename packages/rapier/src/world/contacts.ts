import { type ContactListener, fail } from "truearc/adapter";
import {
  type Body,
  type Collider,
  DO_NOT_SOLVE,
  DYNAMIC,
  FILTER_CONTACTS,
  type PhysicsHooks,
  pairKey,
  SOLVE,
  slotOf,
} from "../engine/internals.js";
import type { Query } from "./body-index.js";
import type { BodyRef, Fixture } from "./body-ref.js";
import { type Solved, solvedContact } from "./manifold.js";
import { upcomingContacts } from "./upcoming.js";
import type { WorldRef } from "./world-ref.js";

const NOWHERE = () => undefined;

const NO_PAIRS: ReadonlySet<number> = new Set();

/**
 * A world's contacts, step by step, as the live world and a copy both report them. The movers' `state` has
 * to be from before the step.
 */
export class Contacts {
  /** The pairs that began to touch. The engine's order depends on far bodies, so they get sorted. */
  readonly started: [Collider, Collider][] = [];
  /** Answers for the colliders that the game has hooked. */
  game?: PhysicsHooks;
  /** The pairs that pass through each other as if a filter said so. */
  ignored = NO_PAIRS;
  /** The pairs that a rule lets pass, and whether the narrow phase has seen them yet. */
  private readonly passing = new Map<number, boolean>();
  private readonly flagged: Collider[] = [];

  constructor(
    private readonly worldRef: WorldRef,
    private readonly listener: ContactListener<Body>,
    /** The colliders on which the game has set a hook. */
    private readonly hooked: ReadonlySet<number>,
    /** The pairs of colliders that rules were asked about in the last step. */
    public asked = NO_PAIRS,
  ) {}

  /** What to step with. Nothing in them may call into WASM. */
  readonly hooks: PhysicsHooks = {
    filterContactPair: (a, b, first, second) => {
      const { game, hooked, passing } = this;
      const key = pairKey(a, b);
      const seen = passing.get(key);
      // The narrow phase asks first, and keeps a passing contact for events. A sweep must not stop at it.
      if (seen || this.ignored.has(key)) return null;
      if (seen === false) return passing.set(key, true) && DO_NOT_SOLVE;
      return game && (hooked.has(a) || hooked.has(b))
        ? game.filterContactPair(a, b, first, second)
        : SOLVE;
    },
    filterIntersectionPair: (a, b, first, second) =>
      !this.ignored.has(pairKey(a, b)) &&
      (!this.game || this.game.filterIntersectionPair(a, b, first, second)),
  };

  /** Takes one of the engine's collision events. False for a pair that is ignored. */
  hear(a: number, b: number, started: boolean): boolean {
    if (this.ignored.has(pairKey(a, b))) return false;
    const [first, second] = [this.worldRef.collider(a), this.worldRef.collider(b)];
    if (started && first && second)
      this.started.push(slotOf(a) < slotOf(b) ? [first, second] : [second, first]);
    return true;
  }

  beginStep(): void {
    this.started.length = 0;
    if (this.passing.size) this.passing.clear();
    if (!this.listener.solving) this.asked = NO_PAIRS;
  }

  /** Puts the coming step's contacts to the rules. */
  ask(
    movers: readonly BodyRef[],
    fixedIn: Query<Fixture>,
    ignores?: (a: Body, b: Body) => boolean,
  ): void {
    const { worldRef, listener } = this;
    const wanted = ({ original: a }: BodyRef, { original: b }: BodyRef) =>
      !ignores?.(a, b) && (listener.solves?.(a, b) ?? true);
    const passed: Collider[] = [];
    const asked = new Set<number>();
    for (const { key, a, b, at, ongoing } of upcomingContacts(worldRef, movers, fixedIn, wanted)) {
      const [first, second] = [worldRef.ownerOf(a), worldRef.ownerOf(b)];
      const isNew = !ongoing && !this.asked.has(key);
      const change = listener.solving?.(first.original, second.original, () => at, isNew);
      asked.add(key);
      if (!change) continue;
      if ((change.friction ?? change.restitution ?? change.surfaceSpeed) !== undefined) {
        fail(
          "unsupported",
          "Rapier cannot change one contact's friction, restitution or surface speed from JavaScript.",
        );
      }
      if (!change.pass) continue;
      this.passing.set(key, false);
      // The hook changes the last bits of all of a collider's contacts, and a fixed one has far ones.
      passed.push(first.type === DYNAMIC ? a : b);
    }
    this.asked = asked;
    for (const collider of passed) this.flag(collider);
  }

  /** Has the engine ask the hooks about a collider's pairs, in this step only. */
  flag(collider: Collider): void {
    const hooks = collider.activeHooks();
    if (hooks & FILTER_CONTACTS) return;
    this.worldRef.unnoticed(() => collider.setActiveHooks(hooks | FILTER_CONTACTS));
    this.flagged.push(collider);
  }

  /** Ends the step, and tells the listener of the contacts that began. */
  report(): void {
    const { worldRef, started, flagged } = this;
    for (const collider of flagged)
      worldRef.unnoticed(() => collider.setActiveHooks(collider.activeHooks() & ~FILTER_CONTACTS));
    flagged.length = 0;
    if (!started.length) return;
    started.sort(([a, b], [c, d]) => pairKey(a.handle, b.handle) - pairKey(c.handle, d.handle));
    for (const [a, b] of started) this.began(a, b);
  }

  private began(a: Collider, b: Collider): void {
    const { worldRef, listener } = this;
    const sensor = a.isSensor() || b.isSensor();
    let solved: Solved | undefined;
    const locate = () => {
      solved ??= solvedContact(worldRef, a, b);
      return solved;
    };
    const [first, second] = [worldRef.ownerOf(a).original, worldRef.ownerOf(b).original];
    const impact = listener.began(first, second, sensor, sensor ? NOWHERE : locate);
    if (!impact || sensor) return;
    if (this.passing.has(pairKey(a.handle, b.handle))) impact.solid = false;
    else impact.impulse += locate()?.impulse ?? 0;
  }
}
