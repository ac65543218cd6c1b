import { listenerRuns, type Reason, type ShadowHost } from "truearc/adapter";
import {
  type Body,
  COLLISION_EVENTS,
  type EventQueue,
  type PhysicsHooks,
  SOLVE,
} from "../engine/internals.js";
import type { Live } from "../world/live.js";
import type { Copy } from "./copy.js";

const COLLISION_LISTENER = listenerRuns("The game's drainCollisionEvents callback");
const FORCE_LISTENER = listenerRuns("The game's drainContactForceEvents callback");

const ADVICE =
  "a prediction does not run those. Say what they do with contactRule, ignore or a rule's onContact.";

const HOOK_DECIDES: Reason = {
  cause: "game-code",
  message: `The body meets a collider whose contacts the game's physics hooks decide, and ${ADVICE}`,
  barsShots: true,
  decides: true,
};

/** For a pair that is merely near, or that the predicted body is no part of. Neither stands in a shot's way. */
const HOOK_ASKED: Reason = {
  cause: "game-code",
  message: `Rapier would ask the game's physics hooks about two colliders here, and ${ADVICE}`,
  decides: true,
};

/**
 * Tells the host where the game's own code would run for a copy's contacts. It takes the place of the game's
 * hooks, and lets every pair meet.
 */
export class GameListeners implements PhysicsHooks {
  /** The pairs of colliders that the game would have been asked about in this step. */
  private readonly asked: [number, number][] = [];

  constructor(
    private readonly live: Live,
    private readonly copy: Copy,
    private readonly host: ShadowHost<Body>,
  ) {}

  private get hasEvents(): boolean {
    return this.live.usesQueue && this.live.journal.events.size > 0;
  }

  filterContactPair(a: number, b: number): number {
    this.asked.push([a, b]);
    return SOLVE;
  }

  filterIntersectionPair(a: number, b: number): boolean {
    this.asked.push([a, b]);
    return true;
  }

  /** Takes a collision event of the copy, for a contact that begins or ends. */
  hear(a: number, b: number): void {
    if (this.hasEvents && this.live.journal.eventsOf(a, b) & COLLISION_EVENTS)
      this.tell(a, b, COLLISION_LISTENER);
  }

  endStep(queue: EventQueue): void {
    const { asked } = this;
    if (this.hasEvents) {
      queue.drainContactForceEvents((event) =>
        this.tell(event.collider1(), event.collider2(), FORCE_LISTENER),
      );
    }
    if (asked.length) for (const [a, b] of asked.splice(0)) this.tell(a, b, HOOK_ASKED);
  }

  private tell(first: number, second: number, reason: Reason): void {
    const { copy, host } = this;
    const [a, b] = [copy.collider(first), copy.collider(second)];
    if (!a || !b) return;
    const [one, other] = [copy.ownerOf(a).original, copy.ownerOf(b).original];
    const standsInWay =
      reason === HOOK_ASKED &&
      (one === host.subject || other === host.subject) &&
      (copy.manifolds(a, b) > 0 || copy.world.intersectionPair(a, b));
    host.listened(one, other, standsInWay ? HOOK_DECIDES : reason);
  }
}
