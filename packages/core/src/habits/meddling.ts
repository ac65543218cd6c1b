import type { LiveTier } from "../adapter/adapter.js";
import type { ListenerWatch } from "../adapter/game-watch.js";
import { changeOf, type Reading } from "./reading.js";

/**
 * Looking at a contact costs about as much as solving it. So each step earns one look, and this many can be saved
 * up. Old contacts, and looks at all bodies, get only what is saved beyond half of that.
 */
const MOST_LOOKS = 64;

/** A look at all bodies counts as this many. */
const WIDE_LOOK = 16;

/** Sees whether the game's contact listeners change a body, at once or when the step has ended. */
export class Meddling<B> implements ListenerWatch<B> {
  seen = false;
  private looks = MOST_LOOKS;
  /** The bodies that have been launched. Their new contacts are always looked at. */
  private readonly shots = new WeakSet<object>();
  /** How many bodies had been edited when the running listeners began, if all are being looked at. */
  private editedBefore?: number;
  /** The bodies that the running listeners hear of, as they were. */
  private readonly hearing = new Map<B, Reading | undefined>();
  /** The bodies with a new contact in the step under way. */
  private readonly struck = new Set<B>();
  /** The same once it has ended, as it left them. */
  private readonly left = new Map<B, Reading | undefined>();

  constructor(
    private readonly live: LiveTier<B>,
    /** Gives nothing for a body that is not in the world. */
    private readonly read: (body: B) => Reading | undefined,
    /** Whether the game edits a body in every frame anyway. */
    private readonly isSteered: (body: B) => boolean,
  ) {}

  before(a: B, b: B, isOld?: boolean): void {
    const { live, shots } = this;
    const canSpare = this.looks > MOST_LOOKS / 2;
    if (this.seen || (isOld && !canSpare)) return;
    const isShot = !isOld && (shots.has(a as object) || shots.has(b as object));
    if (this.looks <= 0 && !isShot) return;
    if (!isShot) this.looks--;
    for (const body of [a, b]) {
      if (!isOld) this.struck.add(body);
      if (!this.hearing.has(body)) this.hearing.set(body, this.read(body));
    }
    if (isOld || !(canSpare || (isShot && this.looks > 0)) || this.editedBefore !== undefined)
      return;
    this.looks -= WIDE_LOOK;
    if (live.midStep()) live.game?.edits.mark();
    // A scan may visit bodies that have not changed, so only more of them count.
    this.editedBefore = this.countEdited();
  }

  after(changedContact?: boolean): void {
    const { editedBefore, hearing } = this;
    if (changedContact) this.seen = true;
    if (!hearing.size) return;
    this.seen ||= editedBefore !== undefined && this.countEdited() > editedBefore;
    for (const [body, was] of hearing) this.seen ||= this.differs(body, was);
    this.editedBefore = undefined;
    hearing.clear();
    // Some engines tell of contacts only when the step is over.
    if (!this.live.midStep()) this.endStep();
  }

  beginStep(): void {
    this.look();
    if (this.left.size) this.left.clear();
    this.looks = Math.min(this.looks + 1, MOST_LOOKS);
  }

  endStep(): void {
    for (const body of this.struck) this.left.set(body, this.read(body));
    if (this.struck.size) this.struck.clear();
  }

  /** Looks for what a listener put off until after the step. */
  look(): void {
    for (const [body, was] of this.left)
      this.seen ||= this.differs(body, was) && !(this.isSteered(body) && this.read(body));
  }

  /** A launch that waited for the end of the step came from a listener. A later one is the player's. */
  launched(body: B): void {
    this.seen ||= this.struck.has(body);
    this.left.delete(body);
    this.shots.add(body as object);
  }

  private countEdited(): number {
    let count = 0;
    this.live.game?.edits.since(() => count++);
    return count;
  }

  private differs(body: B, was: Reading | undefined): boolean {
    const now = this.read(body);
    return was && now ? now.some((_, i) => changeOf(was, now, i)) : was !== now;
  }
}
