import type { Recorder } from "../../adapter/shadow.js";
import { blankKinematics } from "../../flight/track.js";
import { type Box, emptyBox, extend, grown } from "../../math/box.js";
import type { CheckedRule } from "../../rules/checked-rule.js";
import type { Touch } from "../../rules/contact-log.js";
import { Tape, TapedAccess } from "../../rules/tape.js";
import type { Deadline } from "../deadline.js";
import type { GameView } from "../game-view.js";
import { Simulation, type SimulationOwner } from "../simulation.js";
import { withDriver } from "./agreement.js";
import { Checkpoints, type Outlook } from "./checkpoints.js";
import { partition, type RecordedIsland } from "./islands.js";
import { GONE, type RecordedBody } from "./recorded-body.js";
import { replay } from "./replay.js";
import type { StillBodies } from "./still-bodies.js";
import { BLOCK, SweptBounds } from "./swept-bounds.js";
import type { Rest } from "./trembling-islands.js";

/** Islands are worked out afresh once in this many live steps. */
const PARTITION_EVERY = 64;

/** A recording whose rules are asked again in each call is given up once this many calls have used under half of it. */
const MOST_IDLE_CALLS = 8;

/** A recording of steered bodies takes their fingerprints for this many steps. */
const MOST_COMPARED_STEPS = BLOCK;

/** This many entries of a tape take about the memory of one recorded body step. */
const ENTRIES_PER_BODY_STEP = 4;

const scratch = blankKinematics();

/** How much a simulation has to listen for under these rules. */
function demandOf<B>(rules: readonly CheckedRule<B>[]): number {
  return rules.some((rule) => rule.onContact) ? 2 : Math.sign(rules.length);
}

/** What a recording needs of the cache that keeps it. */
interface Keeper<B> extends Outlook {
  accountsFor(body: B): boolean;
  readonly stillBodies: StillBodies<B>;
  readonly playsBack: boolean;
}

/** A shadow that runs ahead of the live world, and what its bodies have done in it. */
export class Recording<B> implements SimulationOwner<B> {
  readonly stillOnly = true;
  /** The contacts that begin, by step, if paths are played back. */
  readonly touches = new Map<number, readonly Touch<B>[]>();
  /** Bodies that the last step needed, each with the member that did so if that is known. */
  readonly missing = new Map<B, B | undefined>();
  /** The id of the view that it was started from. */
  readonly born: number;
  /** The last step that is recorded, and the last that has been checked against other recordings. */
  end: number;
  checked: number;
  /** The last step that may differ from the live world's. */
  lastInexact = -1;
  usesChannels = false;
  /** The last step that may be used in this call, if the deadline cut the replay of its rules short. */
  replayed = Infinity;
  /** The last step in which any member writes each side channel. */
  readonly written = new WeakMap<object, number>();
  /** True once a rule has looked at a fixed body. */
  hasRuleReads = false;
  /** True while it has held every active body from its start, so that nothing else has used a side channel. */
  holdsAllMovers = false;
  readonly checkpoints: Checkpoints;
  /** For its `Pace`. */
  readonly stepTimes = [0, 0];
  private simulation?: Simulation<B>;
  private knownHull?: SweptBounds;
  private readonly tapes = new Map<number, Tape>();
  /** The state of the side channels after each step, while it is solitary. */
  private readonly channels = new Map<number, number | undefined>();
  private readonly taped?: TapedAccess<B>;
  private readonly demand: number;
  private now: number;
  private partitioned: number;
  private sound = true;
  private idleCalls = 0;
  private coastsFrom?: number;

  constructor(
    private game: GameView<B>,
    readonly members: Map<B, RecordedBody<B>>,
    readonly persistent: boolean,
    private readonly keeper: Keeper<B>,
    /** How many steps it is expected to hold at once. */
    steps: number,
  ) {
    const { binding, now, rules } = game;
    this.knownHull = new SweptBounds(steps);
    this.checkpoints = new Checkpoints(this, keeper);
    this.born = game.id;
    this.end = this.checked = this.now = this.partitioned = now;
    this.demand = demandOf(rules);
    const simulation = new Simulation(
      game,
      binding.shadows.take(),
      new Set(members.keys()),
      rules,
      this,
    );
    this.simulation = simulation;
    this.noteLinks(simulation);
    const { runner } = simulation;
    if (!runner) return;
    this.taped = new TapedAccess(simulation, runner.access, () =>
      this.noteCall(simulation.focused),
    );
    runner.caller.access = this.taped;
  }

  /** False once it has given its shadow back, so that it cannot grow. */
  get open(): boolean {
    return !!this.simulation;
  }

  get isNew(): boolean {
    return this.persistent && this.born === this.game.id;
  }

  /** A box around all its members, in each step. */
  get hull(): SweptBounds {
    this.knownHull ??= SweptBounds.around(this.members.values(), this.now + 1, this.end);
    return this.knownHull;
  }

  /** The memory that each of its steps takes, in body steps. */
  get weight(): number {
    return this.members.size + (this.tapes.get(this.end)?.size ?? 0) / ENTRIES_PER_BODY_STEP;
  }

  /** Notes that a call needs it up to a step. */
  need(step: number): void {
    if (2 * (step - this.now + BLOCK) >= this.end - this.now) this.idleCalls = 0;
  }

  /** Whether it can serve in a later call at all. */
  serves(game: GameView<B>): boolean {
    if (this.tapes.size && this.idleCalls >= MOST_IDLE_CALLS) return false;
    // Only a step to come shows whether a changed fixed body is near its members.
    return this.end > game.now && demandOf(game.rules) <= this.demand;
  }

  /** Whether the live world's side channels are as it has them, and only its own bodies will use them. */
  ownsChannels({ view, now }: GameView<B>): boolean {
    return this.holdsAllMovers && this.channels.get(now) === view.fingerprints?.channels?.();
  }

  /** Goes on in a later call. `onChange` discards an island whose rules now do something else. */
  resume(
    game: GameView<B>,
    changed: readonly B[],
    deadline: Deadline,
    onChange: (island: RecordedIsland<B>) => void,
  ): void {
    for (; this.now < game.now; this.now++) {
      this.touches.delete(this.now + 1);
      this.tapes.delete(this.now + 1);
      this.channels.delete(this.now);
      this.checkpoints.byStep.delete(this.now + 1);
    }
    this.game = game;
    this.checked = Math.max(this.checked, game.now);
    this.simulation?.resume(game, changed);
    if (this.taped) {
      const { reached, data } = replay(game, this.tapes, this.end, deadline, onChange);
      this.replayed = reached < this.end ? reached : Infinity;
      this.idleCalls++;
      if (this.simulation?.runner) {
        this.simulation.data = data;
        this.simulation.runner.rules = game.rules;
      }
    }
    if (this.now < this.partitioned + PARTITION_EVERY) return;
    this.partitioned = this.now;
    partition([...this.members.values()], this.now);
  }

  /** Records one more step. */
  step(): void {
    const simulation = this.simulation as Simulation<B>;
    const { shadow, drivers } = simulation;
    const recorder = shadow.recorder as Recorder<B>;
    const { now, taped } = this;
    const step = this.end + 1;
    if (taped) taped.tape = new Tape();
    if (this.holdsAllMovers) this.channels.set(this.end, recorder.channels?.());
    this.sound = false;
    simulation.beforeStep();
    shadow.step();
    this.sound = true;
    this.noteLinks(simulation);
    const touches = simulation.afterStep();
    if (taped?.tape.numbers.length) this.tapes.set(step, taped.tape);
    if (touches.length && this.keeper.playsBack) this.touches.set(step, touches);

    const hull = emptyBox();
    // One that will not last has only to show, in the next call, whether the game still steers its bodies.
    const compared = this.persistent || step <= now + MOST_COMPARED_STEPS;
    for (const member of this.members.values()) {
      const copy = member.copyIn(simulation);
      const state = shadow.read(copy, scratch);
      let fingerprint = member.absent;
      if (!taped || simulation.controls.membership(copy) === "in") {
        const driver = drivers.size ? drivers.get(member.body) : undefined;
        fingerprint = compared ? withDriver(recorder.fingerprint(copy), driver) : Number.NaN;
        member.absent = GONE;
      }
      member.put(step, state, fingerprint, now);
      const box = member.trace(simulation, copy, state, now + 1);
      extend(hull, box[0], box[1], box[2], box[3]);
    }
    this.knownHull?.add(step, hull, now + 1);
    this.end = step;
    this.checkpoints.offer(recorder, hull, now);
  }

  /** For the rest of this call, takes its members to stay where they are. It takes no more steps. */
  coast({ until, strayOf }: Rest<B>): void {
    const first = this.now + 1;
    for (const member of this.members.values()) {
      const box = grown(member.swept.enclose(emptyBox(), this.end, this.end), strayOf(member));
      for (let step = this.end + 1; step <= until; step++) member.swept.add(step, box, first);
    }
    this.coastsFrom = this.end;
    this.end = until;
    this.knownHull = undefined;
    this.close();
  }

  /** To be called in the next call for one that is not persistent. What it has really recorded may still serve. */
  expire(): void {
    this.close();
    this.end = this.coastsFrom ?? this.end;
    this.checked = Math.min(this.checked, this.end);
  }

  /** Stops recording some islands. */
  drop(islands: readonly RecordedIsland<B>[]): void {
    const bodies = islands.flatMap((island) => [...island]);
    for (const body of bodies) this.members.delete(body);
    this.knownHull = undefined;
    if (this.members.size) this.simulation?.drop(bodies);
    else this.close();
  }

  close(): void {
    if (this.simulation) this.game.binding.shadows.giveBack(this.simulation.shadow, this.sound);
    this.simulation = undefined;
  }

  isElsewhere(body: B): boolean {
    return this.keeper.accountsFor(body);
  }

  copied(body: B): void {
    this.keeper.stillBodies.reach(this.game, body);
  }

  onMissingBody(body: B, mover?: B): void {
    this.missing.set(body, mover);
  }

  wants(a: B, b: B): boolean {
    const [first, second] = [this.members.get(a), this.members.get(b)];
    if (first) first.lastTouch = this.end + 1;
    if (second) second.lastTouch = this.end + 1;
    return this.keeper.playsBack;
  }

  probes(box: Box, mover: B): void {
    this.members.get(mover)?.probe(box);
  }

  onRuleRead(body: B, mover: B): void {
    const [member, other] = [this.members.get(mover), this.members.get(body)];
    if (other) member?.link(other, this.end + 1);
    else member?.ruleReads.add(body);
    this.hasRuleReads ||= !other;
  }

  /** Other simulations would go on taking the body to be fixed, unless it is a member. */
  onRuleWrite(body: B, mover: B): void {
    this.onMissingBody(body, mover);
  }

  doubt(): void {
    this.lastInexact = this.end + 1;
  }

  reads(channel: object, mover: B): void {
    this.usesChannels = true;
    this.members.get(mover)?.reads.set(channel, this.end + 1);
  }

  writes(channel: object, mover: B): void {
    this.members.get(mover)?.writes.set(channel, this.end + 1);
    this.written.set(channel, this.end + 1);
  }

  private noteCall(body: B): RecordedBody<B> | undefined {
    const member = this.members.get(body);
    if (member) member.lastCall = this.end + 1;
    return member;
  }

  private noteLinks({ shadow }: Simulation<B>): void {
    if (this.members.size > 1) shadow.recorder?.links(this.link);
  }

  private readonly link = (a: B, b: B): void => {
    const other = this.members.get(b);
    if (other) this.members.get(a)?.link(other, this.end + 1);
  };
}
