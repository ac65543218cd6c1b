import type { World } from "../engine/internals.js";

/**
 * Follows the bodies on which the game has called `sleep()`, by handle. From 0.20 only a whole island leaves
 * the active set. A body whose island stays awake reads as asleep and yet moves, with its joints switched off.
 */
export class ForcedSleep {
  /** Those that read as asleep and may still be in the active set. */
  readonly active: Set<number>;
  /**
   * Those that a step has woken since. The solver goes on without their joints until any body is edited,
   * falls asleep or wakes. A snapshot does not keep that, so a copy has the joints at once.
   */
  readonly woken = new Set<number>();

  constructor(
    private readonly world: World,
    active?: Iterable<number>,
  ) {
    this.active = new Set(active);
  }

  /** Finds those that were put to sleep while nobody listened. */
  find(): void {
    this.world.forEachActiveRigidBody((body) => {
      if (body.isSleeping()) this.active.add(body.handle);
    });
  }

  beginStep(): void {
    if (!this.active.size) return;
    for (const handle of this.active) if (!this.isSleeping(handle)) this.active.delete(handle);
  }

  endStep(): void {
    const { active, woken } = this;
    if (!active.size && !woken.size) return;
    const simulated = new Set<number>();
    this.world.islands.forEachActiveRigidBodyHandle((handle) => simulated.add(handle));
    for (const handle of [...active, ...woken]) {
      if (!simulated.has(handle)) {
        active.delete(handle);
        woken.delete(handle);
      } else if (!this.isSleeping(handle) && active.delete(handle)) woken.add(handle);
    }
  }

  private isSleeping(handle: number): boolean {
    const body = this.world.getRigidBody(handle);
    return body?.handle === handle && body.isSleeping();
  }
}
