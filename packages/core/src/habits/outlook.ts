// Puts together what is known of one body, for one call.
import type { Script } from "../adapter/game-watch.js";
import type { Vec } from "../math/vector.js";
import { BY_HAND, BY_SCRIPT, EVERY_STEP, type Habit, REASONS, type Subject } from "./habit.js";
import type { Outlook } from "./outlooks.js";
import { type Reading, SETTINGS } from "./reading.js";

/** The game may change a script at any time, so each gets a key of its own. */
let scripts = 0;

/** Undefined if the game is expected to do nothing. `subject` is given if the call is about this body. */
export function outlookOf<B>(
  habits: Habit[],
  roams: Vec | undefined,
  now: number,
  subject: Subject<B> | undefined,
): Outlook | undefined {
  const outlook: Outlook = { laws: [], later: [], roams, key: roams ? [roams.x, roams.y] : [] };
  const { laws, later, key } = outlook;
  for (const habit of habits) {
    const { index, kind, edit, from = now, pace = EVERY_STEP, reason = BY_HAND } = habit;
    const steps = subject ? stepsLeft(habit, subject) : Infinity;
    if (!steps) continue;
    if (habit.later) later.push({ ...habit.later, index, reason });
    else if (kind !== "hold" || steps === Infinity) outlook.reason ??= reason;
    key.push(index, steps, Math.max(from - now, 0), REASONS.indexOf(reason), ...(habit.key ?? []));
    if (!edit) continue;
    const { last, gap } = pace;
    laws.push({ index, edit, from, until: now + steps, last, gap });
    // Recordings go by the world's steps, and kept runs by the steps from now, so both phases count.
    key.push(gap, last % gap, habit.key ? now % gap : now);
  }
  key.push(Number(!outlook.reason));
  if (outlook.reason) later.length = 0;
  return outlook.reason || laws.length || later.length ? outlook : undefined;
}

/** For how many steps a habit of the predicted body itself goes on. */
function stepsLeft<B>({ kind, isForce }: Habit, { launched, forced, delay }: Subject<B>): number {
  if (forced && isForce) return 0;
  return launched && kind !== "push" ? delay : Infinity;
}

/** Adds a script to a body's habits. It moves the body on from `found`, at step `now`, by steps of `seconds`. */
export function withScript(
  habits: Habit[],
  script: Script | undefined,
  found: Reading,
  now: number,
  seconds: number,
): Habit[] {
  const doubt: Habit = { index: SETTINGS, kind: "push", reason: BY_SCRIPT };
  if (!script) return [doubt, ...habits];
  const axes = ["x", "y", "angle"] as const;
  const offset = (index: number, step: number) => script((step - now) * seconds)[axes[index]];
  const moves = axes.map((_, index) => ({
    ...doubt,
    index,
    key: [++scripts],
    edit(step: number) {
      const next = offset(index, step + 1);
      return next === offset(index, step) ? undefined : found[index] + next;
    },
  }));
  // What the game has been seen to do along an axis may be this very script, which may be about to rest.
  const others = habits.filter(({ index }) => index >= axes.length || !offset(index, now + 1));
  return [doubt, ...others, ...moves];
}
