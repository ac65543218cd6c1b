import type { LiveTier } from "../adapter/adapter.js";
import type { GameWatch } from "../adapter/game-watch.js";
import { Flights } from "./flights.js";
import { History } from "./history.js";
import { Meddling } from "./meddling.js";
import { FORCE, type Reading, SETTINGS } from "./reading.js";
import { FRAME_STEPS, Rhythm } from "./rhythm.js";

/** In seconds: how far back a history goes. It is enough to confirm a cycle of 20. */
const MEMORY = 24;

/** The steps that all histories together may hold, at 16 bytes for each number that is edited, and the least for one. */
const MOST_STEPS = 100_000;
const FEWEST_STEPS = 64;

/**
 * Among more than this many edited bodies, as when a level is laid out, one that was edited only once is soon let
 * go. It is kept if it is edited again within half of MEMORY.
 */
const CROWD = 8;

/** Watches the live world between its steps, and keeps a history of each body that the game edits there. */
export class Histories<B> {
  readonly all = new Map<B, History>();
  readonly flights = new Flights<B>();
  readonly settingChanges = new Rhythm();
  readonly meddling: Meddling<B>;
  /** The world's count of steps that have ended. */
  now = 0;
  private settings?: number;
  /** The step at which each body was let go. */
  private readonly letGo = new WeakMap<object, number>();
  /** The bodies that have been changed since the last step, and those that truearc itself has changed. */
  private readonly edited = new Set<B>();
  private readonly own = new Set<B>();

  constructor(
    private readonly live: LiveTier<B>,
    readonly game: GameWatch<B>,
  ) {
    const isSteered = (body: B) =>
      this.now - (this.all.get(body)?.lastEdit ?? -Infinity) <= FRAME_STEPS;
    this.meddling = new Meddling(live, (body) => this.read(body), isSteered);
  }

  /** A body as it is now, if it is in the world. */
  read(body: B): Reading | undefined {
    const { game } = this;
    const { controls } = this.live;
    if (!this.isIn(body)) return undefined;
    const { x, y, angle, vx, vy, spin } = game.read?.(body) ?? controls.read(body);
    const force = game.forceOn(body);
    const settings = game.settingsOf?.(body) ?? 0;
    return [x, y, angle, vx, vy, spin, force.x, force.y, force.torque, settings];
  }

  /** Takes note of what the game has done since the last step. */
  beginStep(stepsPerSecond: number): void {
    const { all, edited, flights, game, now } = this;
    this.meddling.beginStep();
    const settings = game.settings();
    if (settings !== (this.settings ?? settings)) this.settingChanges.note(now, FRAME_STEPS);
    this.settings = settings;

    if (now) game.edits.since(this.visit);
    if (!all.size) return;
    const memory = Math.ceil(MEMORY * stepsPerSecond);
    const limit = Math.max(Math.min(memory, Math.floor(MOST_STEPS / all.size)), FEWEST_STEPS);
    const crowded = all.size > CROWD;
    for (const [body, history] of all) {
      const { left } = history;
      const isFlying = flights.has(body);
      // No scan need tell of a body that has left the world.
      const isAsLeft = now && left && !edited.has(body) && (!isFlying || this.isIn(body));
      const found = isAsLeft ? left : this.read(body);
      if (found) history.add(now, found, stepsPerSecond, limit);
      flights.add(body, now, left, found, history.wrapped);
      const once =
        crowded &&
        history.isEmpty &&
        history.lastEdit - (this.letGo.get(body as object) ?? -Infinity) > memory / 2;
      const idle = now - history.lastEdit > (once ? FRAME_STEPS : memory);
      if (found && (!idle || isFlying || history.remembersFriction)) continue;
      all.delete(body);
      if (once) this.letGo.set(body as object, now);
    }
    edited.clear();
  }

  endStep(now: number): void {
    this.now = now;
    this.game.edits.mark();
    this.meddling.endStep();
    if (this.own.size) this.own.clear();
    for (const [body, history] of this.all) history.left = this.read(body);
  }

  /** Starts to watch a flight with step `start`. `known` says of which numbers the edits are accounted for. */
  takeOff(body: B, start: number, known: (index: number) => boolean): void {
    const history = this.all.get(body) ?? new History(start, -Infinity);
    this.all.set(body, history);
    this.flights.begin(body, start, history.left ?? this.read(body), known);
  }

  /** Makes a change of truearc's own to a body, which is then not put down to the game. */
  change(body: B, make: () => void): void {
    const history = this.all.get(body);
    const before = history && this.read(body);
    make();
    this.own.add(body);
    if (!history) return;
    const { left } = history;
    // Forces add up, so the game's own for the coming step can still be told apart.
    history.left = this.read(body)?.map((value, i) =>
      i >= FORCE && i < SETTINGS && left && before ? left[i] + (value - before[i]) : value,
    );
  }

  private isIn(body: B): boolean {
    return this.live.controls.membership(body) === "in";
  }

  private readonly visit = (body: B): void => {
    if (this.all.has(body)) this.edited.add(body);
    else if (!this.own.has(body)) this.all.set(body, new History(this.now));
  };
}
