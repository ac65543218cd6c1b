import type { LiveTier } from "../adapter/adapter.js";
import { fail } from "../input/error.js";

/**
 * A rule may close over a body for which it has no Actor. Each call guards this many of those, in turn,
 * so that the cost does not grow with the world.
 */
const MOST_BYSTANDERS = 32;

/** Notices when a rule calls the engine on a live body, in place of its Actor, and puts that body back. */
export class LiveGuard<B> {
  private saved?: Map<B, readonly number[]>;
  private layout: readonly unknown[] = [];

  constructor(
    private readonly live: LiveTier<B>,
    /** Counts the calls, and so says whose turn it is. */
    private readonly turn: number,
  ) {}

  /** To be called before a callback can reach this body. */
  save(body: B): void {
    if (!this.saved) {
      this.saved = new Map();
      const all = this.live.controls.bodies();
      this.layout = this.layoutOf(all);
      for (let i = 0; i < Math.min(all.length, MOST_BYSTANDERS); i++)
        this.save(all[(this.turn * MOST_BYSTANDERS + i) % all.length]);
    }
    if (!this.saved.has(body)) this.saved.set(body, this.stateOf(body));
  }

  check(): void {
    if (!this.saved) return;
    let changed = !same(this.layout, this.layoutOf(this.live.controls.bodies()));
    for (const [body, before] of this.saved) {
      const after = this.stateOf(body);
      if (same(before, after)) continue;
      changed = true;
      if (before.length && after.length) this.restore(body, before, after);
    }
    if (!changed) return;
    fail(
      "bad-input",
      "A rule changed the live world from a prediction. Use its Actors, as in self.setVelocity or other.remove, or put the change under if (world.live). Moves and pushes were undone, but other changes stay.",
    );
  }

  private layoutOf(bodies: readonly B[]): unknown[] {
    return [bodies.length, this.live.game?.settings()];
  }

  /** Empty for a body that is not in the world. */
  private stateOf(body: B): number[] {
    const { controls, game } = this.live;
    if (controls.membership(body) !== "in") return [];
    const { x, y, angle, vx, vy, spin } = controls.read(body);
    const force = game?.forceOn(body) ?? { x: 0, y: 0, torque: 0 };
    const settings = game?.settingsOf?.(body) ?? 0;
    return [x, y, angle, vx, vy, spin, force.x, force.y, force.torque, settings];
  }

  private restore(body: B, before: readonly number[], after: readonly number[]): void {
    const { controls } = this.live;
    const [x, y, angle, vx, vy, spin] = before;
    const excess = after.map((value, i) => value - before[i]);
    if (excess.slice(0, 3).some(Boolean)) controls.place?.(body, { x, y }, angle);
    if (excess.slice(3, 6).some(Boolean)) controls.setVelocity(body, { x: vx, y: vy }, spin);
    const [forceX, forceY, torque] = excess.slice(6);
    if (forceX || forceY) {
      // On an engine that keeps forces, an opposite one would cancel this for one step only.
      if (controls.clearForce && !before[6] && !before[7]) controls.clearForce(body);
      else controls.applyForce(body, { x: -forceX, y: -forceY });
    }
    if (torque) controls.applyTorque(body, -torque);
  }
}

function same(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((value, i) => Object.is(value, b[i]));
}
