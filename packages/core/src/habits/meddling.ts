import type { LiveTier } from "../adapter/adapter.js";
import type { ListenerWatch } from "../adapter/game-watch.js";
import { changeOf, type Reading } from "./reading.js";

/** Beyond this many in a step, contacts that merely go on are looked at in one step out of as many. */
const LOOKS = 32;

/** The bodies that listeners heard a body touch in a step, and in the one before it. */
interface Partners<B> {
  step: number;
  now: B[];
  before: B[];
}

/** Sees whether the game's contact listeners change a body, at once or when the step has ended. */
export class Meddling<B> implements ListenerWatch<B> {
  seen = false;
  private step = 0;
  private looks = 0;
  /** How many bodies had been edited when the running listeners began, if all are being looked at. */
  private editedBefore?: number;
  private readonly partners = new WeakMap<object, Partners<B>>();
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

  before(a: B, b: B): void {
    if (this.seen) return;
    const first = !this.struck.size;
    const [ofA, ofB] = [this.hear(a, b), this.hear(b, a)];
    const isNew = !(ofA.length < ofB.length ? ofA.includes(b) : ofB.includes(a));
    if (!isNew && this.looks++ >= LOOKS && this.step % LOOKS) return;
    for (const body of [a, b]) {
      if (isNew) this.struck.add(body);
      if (!this.hearing.has(body)) this.hearing.set(body, this.read(body));
    }
    // To look at all bodies costs too much to do for more than one new contact in a step.
    if (!first || !this.struck.size) return;
    const midStep = this.live.midStep();
    if (midStep) this.live.game?.edits.mark();
    this.editedBefore = midStep ? 0 : this.countEdited();
  }

  after(changedContact?: boolean): void {
    const { editedBefore } = this;
    this.editedBefore = undefined;
    this.seen ||=
      !!changedContact || (editedBefore !== undefined && this.countEdited() > editedBefore);
    for (const [body, was] of this.hearing) this.seen ||= this.differs(body, was);
    if (this.hearing.size) this.hearing.clear();
    // Some engines tell of contacts only when the step is over.
    if (!this.live.midStep()) this.endStep();
  }

  beginStep(): void {
    this.look();
    this.left.clear();
    this.step++;
    this.looks = 0;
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
  }

  /** Notes a contact, and gives the body's partners of the step before. */
  private hear(body: B, other: B): B[] {
    const { step } = this;
    let partners = this.partners.get(body as object);
    if (partners?.step !== step) {
      partners = { step, now: [], before: partners?.step === step - 1 ? partners.now : [] };
      this.partners.set(body as object, partners);
    }
    partners.now.push(other);
    return partners.before;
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
