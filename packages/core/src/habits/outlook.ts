import type { Reason } from "../flight/doubt.js";
import type { Habit } from "./habit.js";
import type { Histories } from "./histories.js";
import type { Lesson } from "./lessons.js";
import type { Outlook } from "./outlooks.js";
import { FORCE } from "./reading.js";
import type { Laws } from "./repeat.js";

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

const steered = (message: string): Reason => ({ cause: "steered", message });

const BY_HAND = steered(
  "The game moves or pushes this body between steps, and the path assumes that it goes on as it has. To make it exact, do that in a rule, with follow, or with forceEachStep.",
);
export const BY_SCRIPT = steered(
  "A tween moves or changes this body. The path reads ahead where it can, and is then close. To make it exact, move the body with follow.",
);
const IN_FLIGHT = steered(
  "The game pushed, turned or set the speed of a body like this in its last flight, and may again. To make the path exact, do that in a rule, or pass a force as forceEachStep.",
);
const TAKEN_OUT = steered(
  "The game has taken a body like this out of the world when it got this far. End the path there with until.",
);
export const BY_SETTING = steered(
  "The game keeps changing a setting, such as gravity or a body's size, and the path assumes that it stays as it is now.",
);

/** Puts a body's habits together. `subject` is given if the call is about that body. */
export function outlookOf<B>(
  habits: Habit[],
  now: number,
  subject: Subject<B> | undefined,
  lessons: readonly Lesson[],
): Outlook | undefined {
  const laws: Laws = [];
  let reason: Reason | undefined;
  for (const habit of habits) {
    const { index, law, kind } = habit;
    const outlives = lessons.some((each) => each.index === index && each.outlives);
    const end = subject && !outlives ? now + stepsLeft(habit, subject) : Infinity;
    if (end === now) continue;
    // A hold and friction may both be known of one velocity.
    const other = laws[index];
    laws[index] = law ? (step, ...state) => (step < end ? law : other)?.(step, ...state) : other;
    if (kind === "setting") reason ??= BY_SETTING;
    else if (kind !== "hold" || end === Infinity) reason = BY_HAND;
  }
  return laws.length ? { laws, reason, key: [] } : undefined;
}

/** For how many steps a habit of the predicted body itself goes on. */
function stepsLeft<B>(
  { kind, isForce }: Habit,
  { launched, forced, delay = 0 }: Subject<B>,
): number {
  if (forced && isForce) return 0;
  return launched && (kind === "hold" || kind === "steer") ? delay : Infinity;
}

/** Adds what the game did in the subject's earlier flights to what it is seen to do now. */
export function addLessons<B>(
  histories: Histories<B>,
  own: Outlook,
  lessons: readonly Lesson[],
  { body, launched, delay = 0 }: Subject<B>,
): void {
  const { now } = histories;
  const found = histories.read(body);
  const flight = launched ? undefined : histories.flights.takeOff(body);
  const start = flight?.start ?? now + delay;
  for (const lesson of lessons) {
    const { index, from, law, outlives, fence } = lesson;
    const first = start + from;
    // Some engines keep a force, and one that stands is part of the world.
    if (index >= FORCE && found?.[index]) continue;
    if (!law) {
      const later = {
        index,
        fence,
        from: Math.max(first - now - delay, 0),
        reason: fence ? TAKEN_OUT : IN_FLIGHT,
      };
      if (fence || later.from) own.later = [...(own.later ?? []), later];
      else own.reason ??= IN_FLIGHT;
      continue;
    }
    const held = outlives ? (flight && now <= first ? flight.before : found)?.[index] : undefined;
    const seen = own.laws[index];
    own.laws[index] = (step, ...state) => {
      if (step < first) return step < start ? seen?.(step, ...state) : undefined;
      return (outlives ? (seen?.(step, ...state) ?? held) : undefined) ?? law(step, ...state);
    };
    own.reason ??= IN_FLIGHT;
  }
}
