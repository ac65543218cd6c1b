import type { ContactChange, Locate } from "../../adapter/contact-listener.js";
import type { Controls } from "../../adapter/controls.js";
import type { Shadow, ShadowHost } from "../../adapter/shadow.js";
import type { Reason } from "../../flight/doubt.js";
import type { Kinematics, Track } from "../../flight/track.js";
import { fail } from "../../input/error.js";
import type { Launched, WaitingLaunch } from "../../input/launch.js";
import { ContactLog, type Touch } from "../../rules/contact-log.js";
import type { Use } from "../../rules/direct-access.js";
import type { RuleData } from "../../rules/rule.js";
import type { GameView } from "../game-view.js";
import type { SimulationOwner } from "./owner.js";

/** Something that acts in a simulation beside the engine: the call's own options, habits, or rules and follows. */
export interface Influence<B> {
  /** True if it has nothing to do to the present movers. */
  readonly isIdle?: boolean;
  beforeStep(): void;
  afterStep?(touches: readonly Touch<B>[]): void;
  /** A launch or a removal has taken a body out of its hands. */
  letGo?(body: B): void;
  dataOf?(body: B): RuleData | undefined;
  /** Given if it has anything to do with contacts. */
  readonly contacts?: ContactInfluence<B>;
}

export interface ContactInfluence<B> {
  /** False if it only hears of contacts, and changes none. */
  readonly changesAny: boolean;
  /** Whether it would hear of a contact that begins between two bodies. */
  hears(a: B, b: B): boolean;
  /** Whether it would be asked about it in each step. */
  solves(a: B, b: B): boolean;
  solving(a: B, b: B, locate: Locate, first?: boolean): ContactChange | undefined;
}

/** A shadow, together with all that the game is known to do in it between steps. */
export class Simulation<B> {
  /** The world's step count, run on into the future, and that count at its start. */
  steps: number;
  openedAt: number;
  readonly shadow: Shadow<B>;
  /** Whether that can take in bodies from a checkpoint. */
  readonly canAdopt: boolean;
  readonly influences: readonly Influence<B>[];
  /** The launches that the game has asked for with a delay. */
  launches: readonly WaitingLaunch<B>[] = [];
  /** The bodies that rules have removed, each with the world's step count then. */
  readonly removed: { step: number; body: B }[] = [];
  /** True once the shadow has said that it should not have skipped steps. */
  needsEveryStep = false;
  /** The copies of the movers, and of the fixed bodies that they have reached. */
  readonly copies = new Map<B, B>();
  readonly log = new ContactLog<B>((body, into) => this.read(body, into));
  private readonly contacts: readonly ContactInfluence<B>[];
  /** The bodies that rules have launched or removed since they were last asked. */
  private readonly displaced: B[] = [];
  private state: "open" | "in mid-step" | "closed" = "in mid-step";

  constructor(
    public game: GameView<B>,
    readonly movers: Set<B>,
    readonly owner: SimulationOwner<B>,
    influencesOf: (simulation: Simulation<B>) => Influence<B>[],
  ) {
    const { binding, forced } = game;
    this.steps = this.openedAt = game.now;
    this.influences = influencesOf(this);
    this.contacts = this.influences.flatMap((each) => each.contacts ?? []);
    this.shadow = binding.shadows.take();
    try {
      this.shadow.open(game.view, [...movers], this.host());
    } catch (error) {
      this.close();
      throw error;
    }
    this.state = "open";
    this.canAdopt = !!this.shadow.recorder?.adopt;
    for (const body of movers) this.copies.set(body, this.shadow.copyOf(body));
    if (forced && movers.has(forced)) this.controls.clearForce?.(this.held(forced));
  }

  private host(): ShadowHost<B> {
    const { log, owner, contacts } = this;
    const rulesHear = this.game.rules.some((rule) => rule.onHit || rule.onContact);
    return {
      subject: owner.subject,
      persistent: owner.persistent,
      stillOnly: owner.stillOnly,
      subjectOnly: owner.subjectOnly,
      traced: owner.traced,
      ignores: owner.ignores,
      meet: (body) => this.meet(body),
      hears: (body) => rulesHear || owner.follows(body),
      began: (a, b, sensor, locate) =>
        owner.wants(a, b, sensor) || this.hears(a, b) ? log.add(a, b, sensor, locate) : undefined,
      solving: contacts.some((each) => each.changesAny)
        ? (a, b, locate, first) => this.solving(a, b, locate, first)
        : undefined,
      solves: contacts.length ? (a, b) => this.solves(a, b) : undefined,
      doubt: (reason, body) => owner.doubt(reason, body),
      needsEveryStep: () => {
        this.needsEveryStep = true;
      },
      listened: (a, b, reason) => this.listened(a, b, reason),
      reads: (channel, mover) => owner.reads(channel, mover),
      writes: (channel, mover) => owner.writes(channel, mover),
    };
  }

  private hears(a: B, b: B): boolean {
    for (const each of this.contacts) if (each.hears(a, b)) return true;
    return false;
  }

  private solves(a: B, b: B): boolean {
    for (const each of this.contacts) if (each.solves(a, b)) return true;
    return false;
  }

  private solving(a: B, b: B, locate: Locate, first?: boolean): ContactChange | undefined {
    let total: ContactChange | undefined;
    for (const each of this.contacts) {
      const change = each.solving(a, b, locate, first);
      if (change) total = { ...change, pass: change.pass || !!total?.pass };
    }
    if (total?.pass) for (const touch of this.log.between(a, b)) touch.solid = false;
    return total;
  }

  /** Gives the shadow back. False if that has been done. */
  close(): boolean {
    const { state } = this;
    this.state = "closed";
    if (state !== "closed") this.game.binding.shadows.giveBack(this.shadow, state === "open");
    return state !== "closed";
  }

  get controls(): Controls<B> {
    return (
      this.shadow.controls ??
      fail(
        "unsupported",
        "This adapter cannot apply forces, rules or follows in a copy of its world.",
      )
    );
  }

  /** Lets the influences act for the coming step. */
  beforeStep(): void {
    this.shadow.beginStep?.();
    for (const each of this.influences) each.beforeStep();
    this.noteRemovals();
  }

  /** One step of the engine's own solver. */
  step(): void {
    this.state = "in mid-step";
    this.shadow.step();
    this.state = "open";
  }

  /** Ends a step that the shadow has taken or skipped, and gives the wanted contacts that began in it. */
  afterStep(): readonly Touch<B>[] {
    const touches = this.log.endStep();
    this.steps++;
    for (const each of this.influences) each.afterStep?.(touches);
    this.noteRemovals();
    for (const { body, launch, due } of this.launches)
      if (due === this.steps) this.launch(body, launch);
    return touches;
  }

  hasRemoved(body: B): boolean {
    return this.removed.some((each) => each.body === body);
  }

  /** A launch that has been waiting ends with its body. */
  launch(body: B, launch: Launched): void {
    if (this.hasRemoved(body)) return;
    for (const each of this.influences) each.letGo?.(body);
    this.shadow.launch(this.held(body), launch);
  }

  /** Whether a contact can change a mover's motion. */
  canBePushed(body: B): boolean {
    return this.shadow.controls?.isDynamic(this.held(body)) ?? true;
  }

  /** Takes the only mover through some steps of free flight at once, if nothing has to act between them. */
  skipSpan(body: B, track: Track, first: number, last: number): boolean {
    if (!this.influences.every((each) => each.isIdle)) return false;
    if (!this.shadow.skipSpan?.(this.held(body), track, first, last)) return false;
    this.steps += last - first + 1;
    return true;
  }

  /** The copy of a body that is known to have one. */
  held(body: B): B {
    return this.copies.get(body) as B;
  }

  /** The copy of a body that a rule uses on account of the mover `focused`. The simulation may find that it lacks it. */
  use(body: B, use: Use, focused: B): B | undefined {
    const { owner, game } = this;
    if (body === focused) return this.copies.get(body);
    if (this.movers.has(body)) {
      owner.onRuleRead(body, focused);
      return this.copies.get(body);
    }
    const membership = game.binding.membership(body);
    if (membership === "foreign") return undefined;
    if (use === "move" || membership === "out" || !game.isFixed(body) || owner.isElsewhere(body)) {
      owner.onMissingBody(body, focused);
      return undefined;
    }
    this.meet(body);
    if (use === "alter") owner.onRuleWrite(body, focused);
    else owner.onRuleRead(body, focused);
    return this.copies.get(body);
  }

  /** A rule has launched or removed a body. */
  displace(body: B): void {
    for (const each of this.influences) each.letGo?.(body);
    this.displaced.push(body);
  }

  private noteRemovals(): void {
    if (!this.displaced.length) return;
    for (const body of new Set(this.displaced.splice(0))) {
      if (this.controls.membership(this.held(body)) !== "in")
        this.removed.push({ step: this.steps, body });
    }
  }

  private listened(a: B, b: B, reason: Reason): void {
    const { owner, movers, game } = this;
    const answered = reason.decides
      ? this.solves(a, b)
      : game.binding.trustsListeners || this.hears(a, b);
    if (answered) return;
    if (movers.has(a)) owner.doubt(reason, a, b);
    if (movers.has(b)) owner.doubt(reason, b, a);
  }

  private meet(body: B): void {
    if (this.copies.has(body) || this.movers.has(body) || this.owner.isElsewhere(body)) return;
    if (!this.game.isFixed(body) || this.shadow.add?.(body) === false) {
      this.owner.onMissingBody(body);
      return;
    }
    this.copies.set(body, this.shadow.copyOf(body));
    this.owner.copied?.(body);
  }

  /** The state of any body: of its copy, if it has one. */
  read(body: B, into: Kinematics): Kinematics {
    const copy = this.copies.get(body);
    return copy ? this.shadow.read(copy, into) : this.game.binding.copy.read(body);
  }
}
