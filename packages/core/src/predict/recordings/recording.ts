import type { Recorder } from "../../adapter/shadow.js";
import type { Reason } from "../../flight/doubt.js";
import { blankKinematics } from "../../flight/track.js";
import { type Box, emptyBox, extend } from "../../math/box.js";
import type { CheckedRule } from "../../rules/checked-rule.js";
import type { Touch } from "../../rules/contact-log.js";
import type { Deadline } from "../deadline.js";
import type { GameView } from "../game-view.js";
import { influencesOfGame } from "../simulation/influences.js";
import type { SimulationOwner } from "../simulation/owner.js";
import { SimulatedRules } from "../simulation/simulated-rules.js";
import { Simulation } from "../simulation/simulation.js";
import { withDriver } from "./agreement.js";
import { carryOver, drop } from "./carry-over.js";
import { ChannelUse } from "./channel-use.js";
import { Checkpoints, type Prospect } from "./checkpoints.js";
import { partition, type RecordedIsland } from "./islands.js";
import { type BodyDoubt, GONE, type RecordedBody } from "./recorded-body.js";
import { RuleTapes } from "./rule-tapes.js";
import type { StillBodies } from "./still-bodies.js";
import { BLOCK, SweptBounds } from "./swept-bounds.js";

/** Islands are worked out afresh once in this many live steps. */
const PARTITION_EVERY = 64;

/** A recording whose rules are asked again in each call is given up once this many calls have used under half of it. */
const MOST_IDLE_CALLS = 8;

const scratch = blankKinematics();

/** How much a simulation has to listen for under these rules. */
function demandOf<B>(rules: readonly CheckedRule<B>[]): number {
  return rules.some((rule) => rule.onContact) ? 2 : Math.sign(rules.length);
}

/** What a recording needs of the cache that keeps it. */
interface Keeper<B> extends Prospect {
  accountsFor(body: B): boolean;
  readonly stillBodies: StillBodies<B>;
  readonly playsBack: boolean;
}

/** A shadow that runs ahead of the live world, and what its bodies have done in it. */
export class Recording<B> implements SimulationOwner<B> {
  readonly stillOnly = true;
  readonly traced = true;
  /** The contacts that begin and the doubts that arise, by step, if paths are played back. */
  readonly events = new Map<number, { touches: readonly Touch<B>[]; doubts: BodyDoubt<B>[] }>();
  /** Bodies that the last step needed, each with the member that did so if that is known. */
  readonly missing = new Map<B, B | undefined>();
  readonly channels = new ChannelUse();
  readonly checkpoints: Checkpoints;
  readonly tapes?: RuleTapes<B>;
  /** The id of the view that it was started from. */
  readonly born: number;
  /** The last step that is recorded, and the last that has been checked against other recordings. */
  end: number;
  checked: number;
  /** The last step that may differ from the live world's for every member, and the last that may for any. */
  lastInexact = -1;
  lastDoubt = -1;
  /** Until it has got this far, a body that seems to be at rest may yet be disturbed, so none is taken out. */
  keepsAllUntil = -1;
  /** The last step that may be used in this call, if the deadline cut the replay of its rules short. */
  replayed = Infinity;
  /** True once a rule has looked at a fixed body. */
  hasRuleReads = false;
  /** The greatest speed that a member has had. */
  topSpeed = 0;
  private simulation?: Simulation<B>;
  private readonly rules?: SimulatedRules<B>;
  private knownHull?: SweptBounds;
  private doubts: BodyDoubt<B>[] = [];
  private readonly demand: number;
  private now: number;
  private partitioned: number;
  private idleCalls = 0;

  constructor(
    private game: GameView<B>,
    readonly members: Map<B, RecordedBody<B>>,
    readonly persistent: boolean,
    private readonly keeper: Keeper<B>,
    /** How many steps it is expected to hold at once. */
    steps: number,
  ) {
    const { now, rules } = game;
    this.knownHull = new SweptBounds(steps);
    this.checkpoints = new Checkpoints(this, keeper);
    this.born = game.id;
    this.end = this.checked = this.now = this.partitioned = now;
    this.demand = demandOf(rules);
    const simulation = new Simulation(game, new Set(members.keys()), this, influencesOfGame);
    this.simulation = simulation;
    this.rules = SimulatedRules.in(simulation);
    this.tapes = this.rules?.runner && new RuleTapes(this.rules, now, members);
    this.noteLinks(simulation);
  }

  /** False once it has given its shadow back, so that it cannot grow. */
  get open(): boolean {
    return !!this.simulation;
  }

  /** Whether it is a persistent one in its first call. */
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
    return this.members.size + (this.tapes?.weightOf(this.end) ?? 0);
  }

  /** The bodies that its rules have removed, each with the step. */
  get removed(): Simulation<B>["removed"] {
    return this.simulation?.removed ?? [];
  }

  /** Notes that a call needs it up to a step. */
  need(step: number): void {
    if (2 * (step - this.now + BLOCK) >= this.end - this.now) this.idleCalls = 0;
  }

  /** Whether it can serve in a later call at all. */
  serves(game: GameView<B>): boolean {
    if (this.tapes?.byStep.size && this.idleCalls >= MOST_IDLE_CALLS) return false;
    // Only a step to come shows whether a changed fixed body is near its members.
    if (this.end <= game.now) return false;
    return demandOf(game.rules) <= this.demand;
  }

  /** Goes on in a later call. `onChange` discards an island whose rules now do something else. */
  resume(
    game: GameView<B>,
    changed: readonly B[],
    deadline: Deadline,
    onChange: (island: RecordedIsland<B>) => void,
  ): void {
    for (; this.now < game.now; this.now++) {
      this.events.delete(this.now + 1);
      this.tapes?.byStep.delete(this.now + 1);
      this.channels.states.delete(this.now);
      this.checkpoints.byStep.delete(this.now + 1);
    }
    this.game = game;
    this.checked = Math.max(this.checked, game.now);
    if (this.simulation) carryOver(this.simulation, game, changed);
    if (this.tapes) {
      const { reached, data } = this.tapes.replay(game, this.end, deadline, onChange);
      this.replayed = reached < this.end ? reached : Infinity;
      this.idleCalls++;
      this.rules?.takeOver(game.rules, data);
    }
    if (this.now < this.partitioned + PARTITION_EVERY) return;
    this.partitioned = this.now;
    partition([...this.members.values()], this.now);
  }

  /** Records one more step. */
  step(): void {
    const simulation = this.simulation as Simulation<B>;
    const { shadow } = simulation;
    const recorder = shadow.recorder as Recorder<B>;
    const { now, tapes, channels, rules } = this;
    const { habits } = this.game;
    const step = this.end + 1;
    if (channels.holdsAllMovers) channels.states.set(this.end, recorder.channels?.());
    simulation.beforeStep();
    simulation.step();
    this.noteLinks(simulation);
    const touches = simulation.afterStep();
    tapes?.endStep();
    if (this.keeper.playsBack && (touches.length || this.doubts.length)) {
      this.events.set(step, { touches, doubts: this.doubts });
      this.doubts = [];
    }

    const hull = emptyBox();
    // One that will not last has only to show, in the next call, whether the game still steers its bodies.
    const compared = this.persistent || step <= now + BLOCK;
    for (const member of this.members.values()) {
      const copy = member.copyIn(simulation);
      const state = shadow.read(copy, scratch);
      let fingerprint = member.absent;
      if (!tapes || simulation.controls.membership(copy) === "in") {
        const driver = rules?.drivers.size ? rules.drivers.get(member.body) : undefined;
        fingerprint = compared ? withDriver(recorder.fingerprint(copy), driver) : Number.NaN;
        member.absent = GONE;
      }
      if (habits.size && habits.has(member.body)) member.lastCall = step;
      member.put(step, state, fingerprint, now);
      if (member.topSpeed > this.topSpeed) this.topSpeed = member.topSpeed;
      const box = member.trace(simulation, copy, state, now + 1);
      extend(hull, box[0], box[1], box[2], box[3]);
    }
    this.knownHull?.add(step, hull, now + 1);
    this.end = step;
    this.checkpoints.offer(recorder, hull, now);
  }

  /** Stops recording some islands. */
  drop(islands: readonly RecordedIsland<B>[]): void {
    const bodies = islands.flatMap((island) => [...island]);
    for (const body of bodies) this.members.delete(body);
    this.knownHull = undefined;
    if (!this.members.size) this.close();
    else if (this.simulation) drop(this.simulation, bodies);
  }

  close(): void {
    this.simulation?.close();
    this.simulation = undefined;
  }

  isElsewhere(body: B): boolean {
    return this.keeper.accountsFor(body);
  }

  follows(): boolean {
    return true;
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

  doubt(reason: Reason, body?: B, about = body): void {
    const step = this.end + 1;
    const member = body && this.members.get(body);
    this.lastDoubt = step;
    if (!member) {
      this.lastInexact = step;
      return;
    }
    member.doubt = { step, reason, body: member.body, about };
    if (this.keeper.playsBack) this.doubts.push(member.doubt);
  }

  reads(channel: object, mover: B): void {
    this.channels.anyRead = true;
    this.members.get(mover)?.reads.set(channel, this.end + 1);
  }

  writes(channel: object, mover: B): void {
    this.members.get(mover)?.writes.set(channel, this.end + 1);
    this.channels.write(channel, this.end + 1);
  }

  private noteLinks({ shadow }: Simulation<B>): void {
    if (this.members.size > 1) shadow.recorder?.links(this.link);
  }

  private readonly link = (a: B, b: B): void => {
    const other = this.members.get(b);
    if (other) this.members.get(a)?.link(other, this.end + 1);
  };
}
