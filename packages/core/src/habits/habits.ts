import type { Adapter } from "../adapter/adapter.js";
import type { Reason } from "../flight/doubt.js";
import { schemeStepper } from "../flight/motion.js";
import type { Boundary } from "../rules/boundary.js";
import type { Habit } from "./habit.js";
import { HabitRule, type Outlook } from "./habit-rule.js";
import { Histories } from "./histories.js";
import { FORCE, SETTINGS } from "./reading.js";
import { addScript, type Laws } from "./repeat.js";
import { FRAME_STEPS } from "./rhythm.js";

/** The body that a call is about, and what the caller has said of it. */
export interface Subject<B> {
  body: B;
  /** True if it is given a launch, which ends any hold on it. */
  launched: boolean;
  /** True if `forceEachStep` says all that pushes it. */
  forced: boolean;
  /** The steps until its launch. Default 0. */
  delay?: number;
}

/** The steps in a second of a world that has not stepped yet, and has not said. */
const USUAL_RATE = 60;

/** A push that starts with a launch has shown itself after this many steps. */
const TAKE_OFF = 2 * FRAME_STEPS;

const steered = (message: string): Reason => ({ cause: "steered", message });

const BY_HAND = steered(
  "The game moves or pushes this body between steps, and the path assumes that it goes on as it has. To make it exact, do that in a rule, with follow, or with forceEachStep.",
);
const BY_SCRIPT = steered(
  "A tween moves or changes this body. The path reads ahead where it can, and is then close. To make it exact, move the body with follow.",
);
const IN_FLIGHT = steered(
  "The game pushed this body in its last flight, and the path leaves that out. Pass the force as forceEachStep, or apply it in a rule.",
);
const BY_SETTING = steered(
  "The game keeps changing a setting, such as gravity or a body's size, and the path assumes that it stays as it is now.",
);

/** What the game's own code has been seen to do to bodies between steps. */
export class Habits<B> {
  /** Each predictor sets this as it is made. */
  boundary!: Boundary<B>;
  private readonly histories?: Histories<B>;
  /** The steps at which bodies that nothing was pushing have lately been launched. */
  private readonly takeOffs = new Map<B, number>();
  /** The bodies that the game pushed only once they flew, and those for which it has said so. */
  private readonly pushedInFlight = new WeakSet<object>();
  private readonly forced = new WeakSet<object>();
  private stepping = false;
  private timestep?: number;
  private trusting = 0;
  private unwatch?: () => void;

  constructor(private readonly adapter: Adapter<B>) {
    const { live } = adapter;
    this.histories = live?.game && new Histories(live, live.game);
  }

  /** True once one of the game's contact listeners has been seen to change a body. */
  get listenersMeddle(): boolean {
    return !!this.histories?.meddling.seen;
  }

  /** Watches the game's listeners for a predictor that trusts them, until the returned function is called. */
  trustListeners(): () => void {
    const { histories } = this;
    if (!this.trusting++) this.unwatch = histories?.game.watchListeners?.(histories.meddling);
    return () => --this.trusting || this.unwatch?.();
  }

  /** To be called before each step, ahead of truearc's own rules and follows. */
  beginStep(timestep: number): void {
    this.stepping = true;
    this.timestep = timestep;
    this.histories?.beginStep(this.unitsPerSecond / timestep);
  }

  /** To be called after each step, when they have acted. `steps` counts the steps that have ended. */
  endStep(steps: number): void {
    this.stepping = false;
    this.histories?.endStep(steps);
    for (const [body, step] of this.takeOffs) {
      if (steps < step + TAKE_OFF) break;
      this.takeOffs.delete(body);
      if (this.pushesOn(body).length || this.bearsForce(body))
        this.pushedInFlight.add(body as object);
    }
  }

  /** Makes a change of truearc's own to a live body. */
  change(body: B, make: () => void): void {
    if (this.histories) this.histories.change(body, make);
    else make();
  }

  /** A launch ends any hold on a body. With `byGame`, it was the game's own edit before the step under way. */
  launched(body: B, byGame: boolean): void {
    const { histories } = this;
    if (!histories) return;
    const history = histories.all.get(body);
    if (byGame) history?.forgetLastEdit();
    const pushes = this.pushesOn(body);
    history?.keepOnly(pushes);
    histories.meddling.launched(body);
    this.pushedInFlight.delete(body as object);
    this.takeOffs.delete(body);
    const isKnown =
      pushes.length || this.forced.has(body as object) || (!byGame && this.bearsForce(body));
    if (!isKnown) this.takeOffs.set(body, histories.now);
  }

  /** A rule that carries on what the game does, with a doubt for each body. Undefined if it does nothing. */
  rule(subject: Subject<B>): HabitRule<B> | undefined {
    const { histories, stepping } = this;
    if (!histories) return undefined;
    const { now } = histories;
    if (!stepping) histories.meddling.look();
    const scripts = histories.game.scripts?.();
    const unsettled = histories.settingChanges.goesOn(now);
    const { launched, forced } = subject;
    if (launched) this.forced[forced ? "add" : "delete"](subject.body as object);
    const isPushed =
      launched &&
      !forced &&
      this.pushedInFlight.has(subject.body as object) &&
      !this.bearsForce(subject.body);
    const reason = unsettled ? BY_SETTING : isPushed ? IN_FLIGHT : undefined;
    if (!histories.all.size && !scripts?.size && !reason) return undefined;

    const outlooks = new Map<B, Outlook>();
    for (const [body, history] of histories.all) {
      const found = history.isEmpty ? undefined : histories.read(body);
      if (!found) continue;
      const habits = history.habits(stepping ? undefined : found, this.weigher(body));
      const outlook = outlookOf(habits, now, body === subject.body ? subject : undefined);
      if (outlook) outlooks.set(body, { ...outlook, roams: history.roaming(habits) });
    }
    for (const [body, script] of scripts ?? []) {
      const found = histories.read(body);
      if (!found) continue;
      const laws = outlooks.get(body)?.laws ?? [];
      if (script) addScript(laws, script, found, now, this.stepLength / this.unitsPerSecond);
      const roams = script ? undefined : outlooks.get(body)?.roams;
      outlooks.set(body, { laws, reason: BY_SCRIPT, roams });
    }
    const own = outlooks.get(subject.body);
    if (reason && !own?.reason) outlooks.set(subject.body, { laws: own?.laws ?? [], reason });
    return outlooks.size ? new HabitRule(outlooks, this.boundary) : undefined;
  }

  /** Some engines keep a force from step to step, so that a steady one is no edit. */
  private bearsForce(body: B): boolean {
    return !!this.histories?.read(body)?.slice(FORCE, SETTINGS).some(Boolean);
  }

  private pushesOn(body: B): Habit[] {
    const history = this.histories?.all.get(body);
    const habits = history?.left ? history.habits(undefined, this.weigher(body)) : [];
    return habits.filter(({ kind }) => kind === "push");
  }

  private get unitsPerSecond(): number {
    return this.adapter.unitsPerSecond ?? 1;
  }

  private get stepLength(): number {
    return this.adapter.timestep() ?? this.timestep ?? this.unitsPerSecond / USUAL_RATE;
  }

  /** Gives the force of gravity on a body, along x or y. */
  private weigher(body: B): (axis: number) => number {
    return (axis) => {
      const motion = this.adapter.describe(body, undefined, this.stepLength);
      const { gravity, inverseMass } = "run" in motion ? motion : schemeStepper(motion);
      return axis ? gravity.y / inverseMass.y : gravity.x / inverseMass.x;
    };
  }
}

/** Puts a body's habits together. `subject` is given if the call is about that body. */
function outlookOf<B>(habits: Habit[], now: number, subject?: Subject<B>): Outlook | undefined {
  const laws: Laws = [];
  let reason: Reason | undefined;
  for (const habit of habits) {
    const { index, law, kind } = habit;
    const end = subject ? now + stepsLeft(habit, subject) : Infinity;
    if (end === now) continue;
    // A hold and friction may both be known of one velocity.
    const other = laws[index];
    laws[index] = law ? (step, present) => (step < end ? law : other)?.(step, present) : other;
    if (kind === "setting") reason ??= BY_SETTING;
    else if (kind !== "hold" || end === Infinity) reason = BY_HAND;
  }
  return laws.length ? { laws, reason } : undefined;
}

/** For how many steps a habit of the predicted body itself goes on. */
function stepsLeft<B>(
  { kind, isForce }: Habit,
  { launched, forced, delay = 0 }: Subject<B>,
): number {
  if (forced && isForce) return 0;
  return launched && (kind === "hold" || kind === "steer") ? delay : Infinity;
}
