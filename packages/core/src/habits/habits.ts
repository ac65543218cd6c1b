import type { Adapter } from "../adapter/adapter.js";
import { schemeStepper } from "../flight/motion.js";
import { Histories } from "./histories.js";
import { addLessons, BY_SCRIPT, BY_SETTING, outlookOf, type Subject } from "./outlook.js";
import type { Outlook, Outlooks } from "./outlooks.js";
import { VELOCITY } from "./reading.js";
import { addScript } from "./repeat.js";

/** The steps in a second of a world that has not stepped yet, and has not said. */
const USUAL_RATE = 60;

const NONE = new Map<never, Outlook>();

/** What the game's own code has been seen to do to bodies between steps. */
export class Habits<B> {
  private calls = 0;
  private readonly histories?: Histories<B>;
  /** The bodies whose last predicted launch had `forceEachStep`. */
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
    const habits = history?.left ? history.habits(undefined, this.weigher(body)) : [];
    const pushes = habits.filter(({ kind }) => kind === "push");
    history?.keepOnly(pushes);
    histories.meddling.launched(body);
    const forced = this.forced.has(body as object);
    const known = (index: number) =>
      (forced && index >= VELOCITY) || pushes.some((each) => each.index === index);
    histories.takeOff(body, histories.now + (this.stepping && !byGame ? 1 : 0), known);
  }

  /** What the game is expected to do to bodies from now on. */
  outlooks(subject: Subject<B>): Outlooks<B> {
    const { histories, stepping } = this;
    if (!histories) return NONE;
    const { now } = histories;
    if (!stepping) histories.meddling.look();
    const scripts = histories.game.scripts?.();
    const unsettled = histories.settingChanges.goesOn(now);
    const { launched, forced } = subject;
    if (launched) this.forced[forced ? "add" : "delete"](subject.body as object);
    const lessons = histories.flights
      .lessonsFor(subject.body, launched)
      .filter(({ index }) => !forced || index < VELOCITY);
    if (!histories.all.size && !scripts?.size && !unsettled && !lessons.length) return NONE;

    const outlooks = new Map<B, Outlook>();
    for (const [body, history] of histories.all) {
      const found = history.isEmpty ? undefined : histories.read(body);
      if (!found) continue;
      const habits = history.habits(stepping ? undefined : found, this.weigher(body));
      const outlook = outlookOf(habits, now, body === subject.body ? subject : undefined, lessons);
      if (outlook) outlooks.set(body, { ...outlook, roams: history.roaming(habits) });
    }
    for (const [body, script] of scripts ?? []) {
      const found = histories.read(body);
      if (!found) continue;
      const laws = outlooks.get(body)?.laws ?? [];
      if (script) addScript(laws, script, found, now, this.stepLength / this.unitsPerSecond);
      const roams = script ? undefined : outlooks.get(body)?.roams;
      outlooks.set(body, { laws, reason: BY_SCRIPT, roams, key: [] });
    }
    const own = outlooks.get(subject.body) ?? { laws: [], key: [] };
    if (lessons.length) addLessons(histories, own, lessons, subject);
    if (unsettled) own.reason ??= BY_SETTING;
    if (own.reason) own.later = undefined;
    if (own.reason || own.later?.length) outlooks.set(subject.body, own);
    for (const { key } of outlooks.values()) key.push(++this.calls);
    return outlooks;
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
