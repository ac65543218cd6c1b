import { type ContactListener, type ContactPoint, fail, type Kinematics } from "truearc/adapter";
import type { Query } from "./census.js";
import {
  type Body,
  type Collider,
  DO_NOT_SOLVE,
  DYNAMIC,
  FILTER_CONTACTS,
  FIXED,
  type PhysicsHooks,
  pairKey,
  SOLVE,
  slotOf,
} from "./engine.js";
import type { Entry } from "./entry.js";
import type { Space } from "./space.js";
import { upcomingContacts } from "./upcoming.js";

const NOWHERE = () => undefined;

/** A body's speed along a contact's normal, at its point. */
function speedAlong({ x, y, vx, vy, spin }: Kinematics, { point, normal }: ContactPoint): number {
  return (vx - spin * (point.y - y)) * normal.x + (vy + spin * (point.x - x)) * normal.y;
}

/**
 * The contacts of one step, as the live world and a copy both report them. The movers' `state` has to be
 * from before the step.
 */
export class Contacts {
  /** The pairs of colliders that rules were asked about. */
  readonly asked = new Set<number>();
  /** The pairs that began to touch. The engine's order depends on far bodies, so they get sorted. */
  readonly started: [Collider, Collider][] = [];
  /** The pairs that a rule lets pass, and whether the narrow phase has seen them yet. */
  private readonly passing = new Map<number, boolean>();
  private readonly flagged: Collider[] = [];

  constructor(
    private readonly space: Space,
    private readonly listener: ContactListener<Body>,
    /** The colliders on which the game has set a hook. */
    private readonly hooked: ReadonlySet<number>,
  ) {}

  /** Puts the coming step's contacts to the rules. `before` are the pairs of the last step. */
  ask(
    movers: readonly Entry[],
    before: ReadonlySet<number>,
    fixedIn: Query<Collider>,
    ignores?: (a: Body, b: Body) => boolean,
  ): void {
    const { space, listener } = this;
    const wanted = ({ original: a }: Entry, { original: b }: Entry) =>
      !ignores?.(a, b) && (listener.solves?.(a, b) ?? true);
    const passed: Collider[] = [];
    for (const { key, a, b, at, ongoing } of upcomingContacts(space, movers, fixedIn, wanted)) {
      const [first, second] = [space.ownerOf(a), space.ownerOf(b)];
      const isNew = !ongoing && !before.has(key);
      const change = listener.solving?.(first.original, second.original, () => at, isNew);
      this.asked.add(key);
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
    for (const collider of passed) this.flag(collider);
  }

  /** Has the engine ask the hooks about a collider's pairs, in this step only. */
  flag(collider: Collider): void {
    const hooks = collider.activeHooks();
    if (hooks & FILTER_CONTACTS) return;
    this.space.unnoticed(() => collider.setActiveHooks(hooks | FILTER_CONTACTS));
    this.flagged.push(collider);
  }

  /**
   * The hooks to step with. `game` answers for the colliders that the game has hooked, and `ignores` rules
   * pairs out. Nothing in them may call into WASM.
   */
  hooks(game?: PhysicsHooks, ignores?: (a: number, b: number) => boolean): PhysicsHooks {
    const { passing, hooked } = this;
    return {
      filterContactPair(a, b, first, second) {
        if (ignores?.(a, b)) return null;
        const seen = passing.get(pairKey(a, b));
        // The narrow phase asks first, and keeps the contact for events. A sweep must not stop at it.
        if (seen !== undefined)
          return seen ? null : passing.set(pairKey(a, b), true) && DO_NOT_SOLVE;
        const isGames = game && (hooked.has(a) || hooked.has(b));
        return isGames ? game.filterContactPair(a, b, first, second) : SOLVE;
      },
      filterIntersectionPair: (a, b, first, second) =>
        !ignores?.(a, b) && (!game || game.filterIntersectionPair(a, b, first, second)),
    };
  }

  noteStart(a: number, b: number): void {
    const [first, second] = [this.space.collider(a), this.space.collider(b)];
    if (first && second)
      this.started.push(slotOf(a) < slotOf(b) ? [first, second] : [second, first]);
  }

  /** Ends the step, and tells the listener of the contacts that began. */
  report(): void {
    const { space, started } = this;
    for (const collider of this.flagged)
      space.unnoticed(() => collider.setActiveHooks(collider.activeHooks() & ~FILTER_CONTACTS));
    started.sort(([a, b], [c, d]) => pairKey(a.handle, b.handle) - pairKey(c.handle, d.handle));
    for (const [a, b] of started) this.began(a, b);
  }

  private began(a: Collider, b: Collider): void {
    const [first, second] = [this.space.ownerOf(a), this.space.ownerOf(b)];
    const sensor = a.isSensor() || b.isSensor();
    let found: ReturnType<Contacts["measure"]>;
    const locate = () => {
      found ??= this.measure(a, b);
      return found;
    };
    // The listener reads both bodies, which brings their states up to the end of the step.
    const before = [first, second].map((each) => ({
      ...(each.type === FIXED ? each.read() : each.state),
    }));
    const impact = this.listener.began(
      first.original,
      second.original,
      sensor,
      sensor ? NOWHERE : locate,
    );
    Object.assign(first.state, before[0]);
    Object.assign(second.state, before[1]);
    const at = impact && !sensor && locate();
    if (!impact || !at) return;
    const passes = this.passing.has(pairKey(a.handle, b.handle));
    impact.approachSpeed = Math.max(0, speedAlong(before[0], at) - speedAlong(before[1], at));
    if (passes) impact.solid = false;
    else impact.impulse += at.impulse;
  }

  /** A contact that the step has solved: its mean point, the normal of its deepest part, and its impulse. */
  private measure(a: Collider, b: Collider): (ContactPoint & { impulse: number }) | undefined {
    const sum = { x: 0, y: 0 };
    const normal = { x: 0, y: 0 };
    let [count, impulse, least] = [0, 0, Infinity];
    this.space.world.contactPair(a, b, (manifold, flipped) => {
      const points = manifold.numSolverContacts();
      for (let i = 0; i < points; i++) {
        const { x, y } = manifold.solverContactPoint(i) ?? sum;
        sum.x += x;
        sum.y += y;
        if (manifold.solverContactDist(i) >= least) continue;
        least = manifold.solverContactDist(i);
        const direction = manifold.normal();
        normal.x = flipped ? -direction.x : direction.x;
        normal.y = flipped ? -direction.y : direction.y;
      }
      count += points;
      for (let i = 0; points && i < manifold.numContacts(); i++)
        impulse += manifold.contactImpulse(i);
    });
    return count ? { point: { x: sum.x / count, y: sum.y / count }, normal, impulse } : undefined;
  }
}
