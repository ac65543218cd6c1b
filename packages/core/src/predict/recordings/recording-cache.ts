import { type Box, emptyBox } from "../../math/box.js";
import { type Deadline, NO_DEADLINE } from "../deadline.js";
import type { GameView } from "../game-view.js";
import { isWithinLimit, MAX_KEPT_STEPS } from "../limits.js";
import { agrees, settingsOf } from "./agreement.js";
import { clearOf, islandsOf, periodOf, type RecordedIsland } from "./islands.js";
import { GONE, type RecordedBody } from "./recorded-body.js";
import type { Recording } from "./recording.js";
import { RestingIslands } from "./resting.js";
import { StillBodies } from "./still-bodies.js";
import { TremblingIslands } from "./trembling-islands.js";

/** Asking the rules again may take this share of a budget. The path needs the rest. */
const REPLAY_SHARE = 0.6;

/** Paths up to this long are previews, which use recordings however many bodies move. */
const USUAL_STEPS = 1024;

/** Up to this many sleepers cost a recording less than meeting one, which makes it start again. */
export const FEW_SLEEPERS = 100;

/** A predictor's recordings. It keeps those that the live world still agrees with, and discards the rest. */
export class RecordingCache<B> {
  readonly recordings = new Set<Recording<B>>();
  /** The islands that repeat themselves or only tremble, and so need no shadow. */
  readonly resting = new RestingIslands<B>();
  /** Every recorded body, resting ones included. */
  readonly members = new Map<B, RecordedBody<B>>();
  /** Bodies that need a recording and have none. */
  readonly unrecorded = new Set<B>();
  /** Bodies that are to go into one recording, for which a call had no time. */
  postponed: B[] = [];
  /** Bodies whose last recording did not last one step: the game is steering them. */
  readonly steered = new WeakSet<object>();
  readonly stillBodies = new StillBodies<B>();
  readonly trembling = new TremblingIslands<B>();
  /** The walls around islands, as far as they have been looked for. */
  enclosures = new WeakMap<object, Box | undefined>();
  /** That of the call under way. */
  deadline = NO_DEADLINE;
  /** The body steps that have been recorded, ever. */
  work = 0;
  /** The bodies that this call has found to be off their recordings. */
  lost = 0;
  /** The most steps that this call has needed so far, and that the last one did. */
  horizon = 0;
  lastHorizon = 0;
  /** True once a path has been read from a recording. Until then none keeps its contacts, which are dear. */
  playsBack = false;
  /** The region that the prediction under way is about to reach. */
  approach: Box = emptyBox();
  /** The step at which the last one met another mover, while recordings are made ahead of need. */
  meeting = Infinity;
  /** The hash of the settings that its recordings were made under. */
  settings?: number;
  private timestep?: number;
  private now = -1;

  /** Whether a body's future is in a recording, or will be before any path relies on it. */
  readonly accountsFor = (body: B): boolean => this.members.has(body) || this.unrecorded.has(body);

  /** Brings it up to date with the live world. */
  sync(game: GameView<B>): void {
    const { view, binding, now } = game;
    this.lost = 0;
    const { wobbles } = binding.world.timesteps;
    const sameStep = view.timestep === this.timestep;
    if (!(sameStep || wobbles) || !this.holdsActive(game) || settingsOf(game) !== this.settings)
      this.clear();
    this.timestep = sameStep || !this.members.size ? view.timestep : undefined;
    if (this.postponed.length)
      this.postponed = this.postponed.filter((body) => binding.membership(body) === "in");
    if (this.unrecorded.size) {
      for (const each of this.recordings) each.channels.holdsAllMovers = false;
      this.unrecorded.clear();
    }
    if (this.members.size) this.validate(game, wobbles, this.deadline.part(REPLAY_SHARE));
    else if (this.stillBodies.known) this.stillBodies.clear();
    for (const body of game.active) if (!this.members.has(body)) this.unrecorded.add(body);
    this.now = now;
    this.meeting = Infinity;
    this.lastHorizon = this.horizon;
    this.horizon = 0;
  }

  /** The bodies that it would take too much memory to record for this many steps. Usually none. */
  beyondLimit(steps: number, movers: ReadonlySet<B>): B[] {
    const { recordings, unrecorded } = this;
    let weight = unrecorded.size;
    for (const recording of recordings) weight += recording.weight;
    if (weight * steps <= MAX_KEPT_STEPS || (steps <= USUAL_STEPS && isWithinLimit(weight, steps)))
      return [];
    const moving = [...unrecorded, ...[...recordings].flatMap((each) => [...each.members.keys()])];
    return moving.filter((body) => !movers.has(body));
  }

  /** Forgets the future of some islands. Their bodies are to be recorded again. */
  discard(game: GameView<B>, islands: readonly RecordedIsland<B>[]): void {
    if (!islands.length) return;
    const doomed = [...new Set(islands)];
    for (const recording of this.recordings) {
      recording.channels.holdsAllMovers = false;
      this.dropFrom(
        recording,
        doomed.filter(({ members }) => recording.members.has(members[0].body)),
      );
    }
    for (const island of doomed) {
      island.discarded = true;
      this.resting.delete(island);
      this.trembling.forget(island, game.now);
      for (const body of island) {
        this.members.delete(body);
        if (game.binding.membership(body) !== "in") continue;
        const activity = game.activity(body);
        if (activity !== "active") this.stillBodies.expectNewcomer();
        // A sleeper may have been recorded as knocked aside, so those that pass its place are checked anew.
        if (activity !== "fixed") this.unrecorded.add(body);
      }
    }
  }

  /** The bodies whose recordings do not last, and that the game is expected to go on steering. */
  steeredIn({ habits }: GameView<B>): B[] {
    return [...habits.keys()].filter((body) => this.steered.has(body as object));
  }

  /** Whether a small level's sleepers have to be in its recordings, so that paths can be read from those. */
  keepsSleepers({ view }: GameView<B>): boolean {
    return this.playsBack && !!view.fingerprints?.needsSleepers;
  }

  /** Takes the islands that have come to rest out of a recording. */
  retire(recording: Recording<B>, game: GameView<B>): void {
    if (recording.end < recording.keepsAllUntil) return;
    if (this.keepsSleepers(game) && recording.members.size <= 2 * FEW_SLEEPERS) return;
    const { now } = game;
    const horizon = Math.max(this.horizon, this.lastHorizon);
    // Until a stretch has been checked, another recording may yet turn out to disturb it.
    const end = Math.min(recording.end, recording.checked);
    const retired: RecordedIsland<B>[] = [];
    const staying: RecordedIsland<B>[] = [];
    const periods = new Map<RecordedIsland<B>, number>();
    for (const island of islandsOf(recording.members.values())) {
      const period = periodOf(island, now, recording.end);
      const mayTremble = !period && recording.lastInexact <= now;
      if (period && now + period <= end) periods.set(island, period);
      else if (mayTremble && this.trembling.settle(game, island, end, horizon))
        retired.push(island);
      else staying.push(island);
    }
    for (const island of clearOf(staying, [...periods.keys()], recording.end)) {
      const period = periods.get(island) as number;
      for (const { swept } of island.members) swept.freeze(now + 1, now + period);
      island.cycle = { since: now, period };
      retired.push(island);
    }
    if (!retired.length) return;
    this.dropFrom(recording, retired);
    for (const island of retired) {
      const gone = island.members.every((member) => member.fingerprintAt(now) === GONE);
      if (gone) for (const body of island) this.members.delete(body);
      else this.resting.add(island);
    }
    // A resting island is there for good, which the others' steps beyond this recording have not been checked for.
    for (const other of this.recordings) other.checked = Math.min(other.checked, end);
  }

  clear(): void {
    if (!this.members.size && !this.unrecorded.size && !this.stillBodies.known) return;
    for (const recording of this.recordings) recording.close();
    this.recordings.clear();
    this.resting.clear();
    this.trembling.clear();
    this.members.clear();
    this.unrecorded.clear();
    this.stillBodies.clear();
  }

  private holdsActive(game: GameView<B>): boolean {
    return game.active.some((body) => this.members.has(body));
  }

  private validate(game: GameView<B>, wobbles: boolean, deadline: Deadline): void {
    const { now } = game;
    const { fixed, places } = this.stillBodies.update(game, (body) => this.members.has(body));
    const stale: RecordedIsland<B>[] = [];
    if (fixed.length) this.enclosures = new WeakMap();

    const holds = (member: RecordedBody<B>, end: number) => {
      for (const place of places) if (member.swept.meetsBox(place, now + 1, end)) return false;
      if (member.ruleReads.size)
        for (const body of fixed) if (member.ruleReads.has(body)) return false;
      return agrees(game, member, wobbles);
    };
    const check = (island: RecordedIsland<B>, end: number) => {
      let held = true;
      for (const member of island.members) held &&= holds(member, end);
      if (!held) this.reject(island, stale);
      else if (now !== this.now && !island.confirmed) {
        island.confirmed = true;
        for (const body of island) this.steered.delete(body as object);
      }
    };
    for (const island of this.resting) check(island, now + 1);
    for (const recording of this.recordings) {
      if (!recording.persistent) recording.close();
      if (places.length) recording.channels.holdsAllMovers = false;
      const serves = recording.serves(game);
      for (const island of islandsOf(recording.members.values())) {
        if (serves) check(island, recording.end);
        else stale.push(island);
      }
    }
    this.discard(game, stale.splice(0));

    for (const recording of this.recordings) {
      recording.resume(game, fixed, deadline, (island) => {
        this.lost += island.members.length;
        this.discard(game, [island]);
      });
      this.retire(recording, game);
    }
  }

  private reject(island: RecordedIsland<B>, stale: RecordedIsland<B>[]): void {
    stale.push(island);
    this.lost += island.members.length;
    if (!island.confirmed) for (const body of island) this.steered.add(body as object);
  }

  private dropFrom(recording: Recording<B>, islands: readonly RecordedIsland<B>[]): void {
    if (islands.length) recording.drop(islands);
    if (!recording.members.size) this.recordings.delete(recording);
  }
}
