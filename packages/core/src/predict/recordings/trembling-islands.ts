import type { GameView } from "../game-view.js";
import type { RecordedIsland } from "./islands.js";
import { FEWEST_STEPS, strayOf, TRUST, trembles } from "./tremor.js";

/** No trembling island is trusted for a longer path. */
const LONGEST_PATH = 1024;

/** An island that did not stay at rest is recorded for this many steps before it may rest again, and then twice as many. */
const FIRST_WAIT = 64;

const NONE: never[] = [];

/**
 * Finds the islands that repeat themselves but for their last bits, as bodies at rest do where rounding keeps
 * them from settling. Such an island stays where it is, though its recording no longer has its exact states.
 */
export class TremblingIslands<B> {
  /** The islands that are taken to be at rest, each with the most steps ahead that this holds for. */
  private readonly trusted = new Map<RecordedIsland<B>, number>();
  /** No island's trust is shorter than this. */
  private shortest = Infinity;
  private readonly waits = new WeakMap<object, { until: number; steps: number }>();

  /** Takes an island to be at rest from now on if it only trembles up to `end`, which serves paths of `horizon` steps. */
  settle(game: GameView<B>, island: RecordedIsland<B>, end: number, horizon: number): boolean {
    const { now, view } = game;
    const { members } = island;
    const trust = Math.min(TRUST * (end - now), LONGEST_PATH);
    if (!view.fingerprints?.trembles || end - now < FEWEST_STEPS || trust < horizon) return false;
    const isFree = (body: B) => (this.waits.get(body as object)?.until ?? now) <= now;
    if (!members.every((member) => trembles(game, member, now, end) && isFree(member.body)))
      return false;
    for (const member of members) {
      const speeds = member.meanSpeeds(now, end);
      member.tremor = {
        pose: member.stateAt(now),
        speeds,
        fingerprint: view.fingerprints.apartFromMotion?.(member.body),
        perStep: game.perStep,
      };
      member.swept.freeze(now + 1, end, strayOf(game, member.body, speeds, trust));
    }
    island.cycle = { since: now, period: 1 };
    this.trusted.set(island, trust);
    this.shortest = Math.min(this.shortest, trust);
    return true;
  }

  /** The islands that are not known to stay put for this many steps. */
  outlastedBy(steps: number): RecordedIsland<B>[] {
    if (steps <= this.shortest) return NONE;
    const outlasted: RecordedIsland<B>[] = [];
    this.shortest = Infinity;
    for (const [island, trust] of this.trusted) {
      if (trust < steps) outlasted.push(island);
      else this.shortest = Math.min(this.shortest, trust);
    }
    return outlasted;
  }

  /** Keeps some bodies from being taken to be at rest for a while, since their exact states are wanted. */
  keepExact(bodies: readonly B[], now: number): void {
    for (const body of bodies) {
      const { until = now, steps = FIRST_WAIT / 2 } = this.waits.get(body as object) ?? {};
      if (until < now + FIRST_WAIT)
        this.waits.set(body as object, { until: now + 2 * FIRST_WAIT, steps });
    }
  }

  /** To be called for each island that is discarded. */
  forget(island: RecordedIsland<B>, now: number): void {
    if (!this.trusted.delete(island)) return;
    for (const body of island) {
      const steps = 2 * (this.waits.get(body as object)?.steps ?? FIRST_WAIT / 2);
      this.waits.set(body as object, { until: now + steps, steps });
    }
  }

  clear(): void {
    this.trusted.clear();
  }
}
