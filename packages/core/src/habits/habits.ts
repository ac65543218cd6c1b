import type { Adapter, LiveTier } from "../adapter/adapter.js";
import type { GameWatch } from "../adapter/game-watch.js";
import { schemeStepper } from "../flight/motion.js";
import { Flights } from "./flights.js";
import { BY_SETTING, type Habit, type Subject } from "./habit.js";
import { History } from "./history.js";
import { Meddling } from "./meddling.js";
import { outlookOf, withScript } from "./outlook.js";
import type { Outlook, Outlooks } from "./outlooks.js";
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

/** The steps in a second of a world that has not stepped yet, and has not said. */
const USUAL_RATE = 60;

const NONE = new Map<never, Outlook>();

/** Watches what the game's own code does to bodies between steps, and says what it is expected to go on doing. */
export class Habits<B> {
  private readonly game?: GameWatch<B>;
  private readonly histories = new Map<B, History>();
  private readonly flights = new Flights<B>();
  private readonly meddling: Meddling<B>;
  private readonly settingChanges = new Rhythm();
  /** The step at which each body was let go. */
  private readonly letGo = new WeakMap<object, number>();
  /** The bodies that the game has changed since the last step, and those that truearc itself has changed. */
  private readonly edited = new Set<B>();
  private readonly own = new Set<B>();
  /** The world's count of steps that have ended. */
  private now = 0;
  private stepping = false;
  private timestep?: number;
  private settings?: number;
  private trusting = 0;
  private unwatch?: () => void;

  constructor(private readonly adapter: Adapter<B>) {
    const isSteered = (body: B) =>
      this.now - (this.histories.get(body)?.lastEdit ?? -Infinity) <= FRAME_STEPS;
    this.game = adapter.live?.game;
    this.meddling = new Meddling(adapter.live as LiveTier<B>, (body) => this.read(body), isSteered);
  }

  /** True once one of the game's contact listeners has been seen to change a body. */
  get listenersMeddle(): boolean {
    return this.meddling.seen;
  }

  /** Watches the game's listeners for a predictor that trusts them, until the returned function is called. */
  trustListeners(): () => void {
    if (!this.trusting++) this.unwatch = this.game?.watchListeners?.(this.meddling);
    return () => --this.trusting || this.unwatch?.();
  }

  /** To be called before each step, ahead of truearc's own rules and follows. */
  beginStep(timestep: number): void {
    const { game, now } = this;
    this.stepping = true;
    this.timestep = timestep;
    this.meddling.beginStep();
    const settings = game?.settings();
    if (settings !== (this.settings ?? settings)) this.settingChanges.note(now, FRAME_STEPS);
    this.settings = settings;
    if (now) game?.edits.since(this.visit);
    if (this.histories.size) this.addStep((this.adapter.unitsPerSecond ?? 1) / timestep);
  }

  /** To be called after each step, when they have acted. `steps` counts the steps that have ended. */
  endStep(steps: number): void {
    this.stepping = false;
    this.now = steps;
    this.game?.edits.mark();
    this.meddling.endStep();
    if (this.own.size) this.own.clear();
    for (const [body, history] of this.histories) history.left = this.read(body);
  }

  /** Makes a change of truearc's own to a live body, which is then not put down to the game. */
  change(body: B, make: () => void): void {
    const history = this.histories.get(body);
    const before = history && this.read(body);
    make();
    if (this.game) this.own.add(body);
    if (!history) return;
    const { left } = history;
    // Forces add up, so the game's own for the coming step can still be told apart.
    history.left = this.read(body)?.map((value, i) =>
      i >= FORCE && i < SETTINGS && left && before ? left[i] + (value - before[i]) : value,
    );
  }

  /** A launch ends any hold on a body. With `byGame`, it was the game's own edit before the step under way. */
  launched(body: B, byGame: boolean): void {
    if (!this.game) return;
    const start = this.now + (this.stepping && !byGame ? 1 : 0);
    const history = this.histories.get(body) ?? new History(start, -Infinity);
    this.histories.set(body, history);
    history.launched(this.now, byGame, this.weigher(body));
    this.meddling.launched(body);
    this.flights.begin(body, start, history.left ?? this.read(body));
  }

  /** What the game is expected to do to bodies from now on. */
  outlooks(subject: Subject<B>): Outlooks<B> {
    const { histories, flights, stepping, now } = this;
    if (!stepping) this.meddling.look();
    const scripts = this.game?.scripts?.();
    const unsettled = this.settingChanges.goesOn(now);
    const lessons = flights.lessonsFor(subject);
    if (!histories.size && !scripts?.size && !unsettled && !lessons.length) return NONE;

    const outlooks = new Map<B, Outlook>();
    for (const body of new Set([...histories.keys(), ...(scripts?.keys() ?? []), subject.body])) {
      const [history, script] = [histories.get(body), scripts?.get(body)];
      const own = body === subject.body ? subject : undefined;
      if (!own && history?.isEmpty && !scripts?.has(body)) continue;
      const found = this.read(body);
      let habits: Habit[] =
        (found && history?.habits(now, stepping ? undefined : found, this.weigher(body))) ?? [];
      const roams = script ? undefined : history?.roaming(habits);
      if (found && scripts?.has(body))
        habits = withScript(habits, script, found, now, this.seconds);
      if (own)
        habits.push(...lessons.flatMap((each) => flights.habitOf(each, own, now, found, habits)));
      if (own && unsettled) habits.push({ index: SETTINGS, kind: "push", reason: BY_SETTING });
      const outlook = outlookOf(habits, roams, now, own);
      if (outlook) outlooks.set(body, outlook);
    }
    return outlooks;
  }

  /** Adds what the game has done since the last step to each history. */
  private addStep(stepsPerSecond: number): void {
    const { histories, edited, flights, now } = this;
    const memory = Math.ceil(MEMORY * stepsPerSecond);
    const limit = Math.max(Math.min(memory, Math.floor(MOST_STEPS / histories.size)), FEWEST_STEPS);
    const crowded = histories.size > CROWD;
    for (const [body, history] of histories) {
      const { left } = history;
      const isFlying = flights.has(body);
      // No scan need tell of a body that has left the world.
      const isAsLeft = now && left && !edited.has(body) && (!isFlying || this.isIn(body));
      const found = isAsLeft ? left : this.read(body);
      if (found) history.add(now, found, stepsPerSecond, limit);
      if (isFlying) flights.add(body, now, left, found, history.placed);
      const once =
        crowded &&
        history.isEmpty &&
        history.lastEdit - (this.letGo.get(body as object) ?? -Infinity) > memory / 2;
      const idle = now - history.lastEdit > (once ? FRAME_STEPS : memory);
      if (found && (!idle || isFlying || history.remembersFriction)) continue;
      histories.delete(body);
      if (once) this.letGo.set(body as object, now);
    }
    if (edited.size) edited.clear();
  }

  private readonly visit = (body: B): void => {
    if (this.histories.has(body)) this.edited.add(body);
    else if (!this.own.has(body)) this.histories.set(body, new History(this.now));
  };

  private isIn(body: B): boolean {
    return this.adapter.live?.controls.membership(body) === "in";
  }

  /** A body as it is now, if it is in the world. */
  private read(body: B): Reading | undefined {
    const { game } = this;
    if (!game || !this.isIn(body)) return undefined;
    const { x, y, angle, vx, vy, spin } =
      game.read?.(body) ?? (this.adapter.live as LiveTier<B>).controls.read(body);
    const force = game.forceOn(body);
    const settings = game.settingsOf?.(body) ?? 0;
    return [x, y, angle, vx, vy, spin, force.x, force.y, force.torque, settings];
  }

  /** The length of the coming steps. */
  private get seconds(): number {
    const { adapter } = this;
    const timestep = adapter.timestep() ?? this.timestep;
    return timestep ? timestep / (adapter.unitsPerSecond ?? 1) : 1 / USUAL_RATE;
  }

  /** Gives the force of gravity on a body, along x or y. Only a body that has been through a step is weighed. */
  private weigher(body: B): (axis: number) => number {
    return (axis) => {
      const motion = this.adapter.describe(body, undefined, this.timestep as number);
      const { gravity, inverseMass } = "run" in motion ? motion : schemeStepper(motion);
      return axis ? gravity.y / inverseMass.y : gravity.x / inverseMass.x;
    };
  }
}
