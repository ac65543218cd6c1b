import type { ContactChange, Locate } from "../adapter/contact-listener.js";
import type { Controls } from "../adapter/controls.js";
import type { Checkpoint, Shadow, ShadowHost } from "../adapter/shadow.js";
import type { Reason } from "../flight/doubt.js";
import { blankKinematics, type Kinematics, type Track } from "../flight/track.js";
import { carryOn, type Outlook, steers } from "../habits/outlooks.js";
import { fail } from "../input/error.js";
import type { Launched, WaitingLaunch } from "../input/launch.js";
import { boxAround } from "../math/box.js";
import type { Vec } from "../math/vector.js";
import type { CheckedRule } from "../rules/checked-rule.js";
import { ContactLog, type Touch } from "../rules/contact-log.js";
import type { DataStore } from "../rules/data.js";
import type { RuledWorld, Use } from "../rules/direct-access.js";
import type { Driver } from "../rules/driver.js";
import type { RuleRunner } from "../rules/runner.js";
import type { GameView } from "./game-view.js";
import type { ShortForms } from "./short-forms.js";
import type { SimulationOwner } from "./simulation-owner.js";

const NONE: never[] = [];

const scratch = blankKinematics();

/** A shadow together with the rules, the habits and the follows that act in it. */
export class Simulation<B> implements RuledWorld<B> {
  /** The world's step count, run on into the future. */
  steps: number;
  data!: DataStore<B>;
  readonly runner?: RuleRunner<B>;
  readonly drivers = new Map<B, Driver<B>>();
  /** The launches that the game has asked for with a delay. */
  launches: readonly WaitingLaunch<B>[] = [];
  /** The bodies that rules have removed, each with the world's step count then. */
  readonly removed: { step: number; body: B }[] = [];
  /** True once the shadow has said that it should not have skipped steps. */
  needsEveryStep = false;
  readonly shadow: Shadow<B>;
  /** The world's step count at its start. */
  openedAt: number;
  /** The mover whose rule is running. */
  focused!: B;
  /** The copies of the movers, and of the fixed bodies that they have reached. */
  private readonly copies = new Map<B, B>();
  private readonly log = new ContactLog<B>((body, into) => this.read(body, into));

  /** The bodies that rules have launched or removed since they were last asked. */
  private readonly displaced: B[] = [];
  /** The movers that the game steers, once they have been looked for. */
  private steered?: { body: B; copy: B; outlook: Outlook }[];
  private state: "open" | "in mid-step" | "closed" = "in mid-step";

  constructor(
    public game: GameView<B>,
    readonly movers: Set<B>,
    rules: readonly CheckedRule<B>[],
    private readonly owner: SimulationOwner<B>,
    private readonly forms?: ShortForms<B>,
  ) {
    const { binding } = game;
    this.steps = this.openedAt = game.now;
    for (const [body, driver] of binding.world.drivers) {
      if (movers.has(body) && binding.membership(body) === "in")
        this.drivers.set(body, driver.fork());
    }
    if (rules.length) {
      this.data = binding.rulebook.forkData();
      this.runner = binding.rulebook.runnerIn(this, rules, this.log);
    }
    this.shadow = binding.shadows.take();
    try {
      this.shadow.open(game.view, [...movers], this.host(rules));
    } catch (error) {
      this.close();
      throw error;
    }
    this.state = "open";
    for (const body of movers) this.copies.set(body, this.shadow.copyOf(body));
  }

  private host(rules: readonly CheckedRule<B>[]): ShadowHost<B> {
    const { log, owner, forms } = this;
    return {
      subject: owner.subject,
      persistent: owner.persistent,
      stillOnly: owner.stillOnly,
      ignores: owner.ignores,
      meet: (body) => this.meet(body),
      began: (a, b, sensor, locate) =>
        owner.wants(a, b, sensor) || this.hears(a, b) ? log.add(a, b, sensor, locate) : undefined,
      solving:
        forms?.hasContactRule || rules.some((rule) => rule.onContact)
          ? (a, b, locate, first) => this.solving(a, b, locate, first)
          : undefined,
      solves: forms || rules.length ? (a, b) => this.solves(a, b) : undefined,
      doubt: (reason, body) => owner.doubt(reason, body),
      needsEveryStep: () => {
        this.needsEveryStep = true;
      },
      listened: (a, b, reason) => this.listened(a, b, reason),
      reads: (channel, mover) => owner.reads(channel, mover),
      writes: (channel, mover) => owner.writes(channel, mover),
    };
  }

  /** Whether the contact rule or a rule would hear of a contact that begins between two bodies. */
  private hears(a: B, b: B): boolean {
    return !!(this.forms?.covers(a, b) || this.runner?.hears(a, b));
  }

  /** Whether one of them would be asked about it in each step. */
  private solves(a: B, b: B): boolean {
    return !!(this.forms?.covers(a, b) || this.runner?.solves(a, b));
  }

  private solving(a: B, b: B, locate: Locate, first?: boolean): ContactChange | undefined {
    const { forms, log } = this;
    const passes =
      forms?.covers(a, b) &&
      forms.passes(this, a, b, locate, first ?? log.between(a, b).length > 0);
    const change = this.runner?.solving(a, b, locate, first);
    if (!passes) return change;
    for (const touch of log.between(a, b)) touch.solid = false;
    return { ...change, pass: true };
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

  get liveControls(): Controls<B> {
    return this.game.binding.live("A rule that names a body").controls;
  }

  /** Applies the habits, the rules and the follows for the coming step. */
  beforeStep(): void {
    this.shadow.beginStep?.();
    this.forms?.beforeStep(this);
    if (this.game.habits.size) this.carryOnHabits();
    this.runner?.beforeStep(this.steps);
    this.noteRemovals();
    if (!this.drivers.size) return;
    const { binding, view } = this.game;
    const seconds = this.shadow.simulatedSeconds?.() ?? binding.seconds(view.timestep);
    for (const [body, driver] of this.drivers)
      driver.steer(this.controls, this.held(body), seconds);
  }

  private carryOnHabits(): void {
    // A run keeps a doubt from where it was raised. A recording's first steps are soon past, so it needs each step's.
    const raises = !this.steered || !this.owner.subject;
    for (const { body, copy, outlook } of this.steeredMovers()) {
      const { controls, shadow } = this;
      if (raises && outlook.reason) this.owner.doubt(outlook.reason, body);
      if (controls.membership(copy) === "in")
        carryOn(controls, copy, shadow.read(copy, scratch), outlook.laws, this.steps);
    }
  }

  private steeredMovers() {
    this.steered ??= [...this.movers].flatMap((body) => {
      const outlook = this.game.habits.get(body);
      return steers(outlook) ? [{ body, copy: this.held(body), outlook }] : [];
    });
    return this.steered;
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
    this.forms?.afterStep(this);
    this.runner?.afterStep(this.steps, touches);
    this.noteRemovals();
    for (const [body, driver] of this.drivers.size ? this.drivers : NONE) {
      if (driver.finish(this.controls, this.held(body))) this.drivers.delete(body);
    }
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
    this.drivers.delete(body);
    this.shadow.launch(this.held(body), launch);
  }

  /** Whether a contact can change a mover's motion. */
  canBePushed(body: B): boolean {
    return this.shadow.controls?.isDynamic(this.held(body)) ?? true;
  }

  /** Takes the only mover through some steps of free flight at once, if nothing has to act between them. */
  skipSpan(body: B, track: Track, first: number, last: number): boolean {
    if (this.runner || this.forms || this.drivers.size || steers(this.game.habits.get(body)))
      return false;
    if (!this.shadow.skipSpan?.(this.held(body), track, first, last)) return false;
    this.steps += last - first + 1;
    return true;
  }

  /** The live bodies that it holds copies of. */
  get bodies(): B[] {
    return [...this.copies.keys()];
  }

  /** Takes all its steps to be some steps later than they were, as when the world has stood still meanwhile. */
  postpone(by: number): void {
    this.steps += by;
    this.openedAt += by;
    for (const removal of this.removed) removal.step += by;
  }

  /** Goes on in a later frame. `changed` are fixed bodies that it has to copy anew. */
  resume(game: GameView<B>, changed: readonly B[]): void {
    this.game = game;
    this.steered = undefined;
    const others = changed.filter((body) => !this.movers.has(body));
    for (const body of others) this.copies.delete(body);
    if (this.owner.persistent) this.shadow.recorder?.resume(game.view, others);
  }

  /** Goes on with a later call's rules, which have been seen to do the same so far, and their data. */
  takeRules(rules: readonly CheckedRule<B>[], data: DataStore<B>): void {
    this.data = data;
    if (this.runner) this.runner.rules = rules;
  }

  /** Takes in recorded bodies as they are at this step. False if the shadow cannot. */
  adopt(checkpoint: Checkpoint, bodies: readonly B[]): boolean {
    const { shadow } = this;
    if (!shadow.recorder?.adopt?.(checkpoint, bodies)) return false;
    this.steered = undefined;
    for (const body of bodies) {
      this.movers.add(body);
      this.copies.set(body, shadow.copyOf(body));
    }
    return true;
  }

  /** Stops simulating some movers that nothing else here depends on. */
  drop(bodies: readonly B[]): void {
    this.shadow.recorder?.drop(bodies.map((body) => this.held(body)));
    this.steered = undefined;
    for (const body of bodies) {
      this.movers.delete(body);
      this.copies.delete(body);
      this.drivers.delete(body);
    }
  }

  /** The copy of a body that is known to have one. */
  held(body: B): B {
    return this.copies.get(body) as B;
  }

  copyOf(body: B): B | undefined {
    return this.copies.get(body);
  }

  use(body: B, use: Use): B | undefined {
    const { owner, focused, game } = this;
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

  focus(self: B, other?: B): void {
    this.focused = other && !this.movers.has(self) ? other : self;
  }

  candidates(point: Vec, radius: number): B[] {
    const { movers, owner } = this;
    const box = boxAround(point, radius);
    const bodies = [...movers];
    owner.probes(box, this.focused);
    this.game.centredIn(box, (body) => {
      if (!movers.has(body) && !owner.isElsewhere(body)) bodies.push(body);
    });
    return bodies;
  }

  doubt(reason: Reason, body?: B): void {
    this.owner.doubt(reason, body);
  }

  unfollow(body: B): void {
    this.drivers.delete(body);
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
