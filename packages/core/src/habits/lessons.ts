import { wrapped } from "../flight/track.js";
import { norm } from "../math/vector.js";
import type { Edit, Fence, Habit } from "./habit.js";
import { ANGLE, changeOf, FORCE, type Reading, VELOCITY } from "./reading.js";
import { SAME_PLACE } from "./reflexes.js";
import { FRAME_STEPS, SHOWN } from "./rhythm.js";
import { SAME_VALUE } from "./steady.js";

/** A body in flight as one step left it, and as the next found it. `age` counts the steps since its launch. */
export interface Sample {
  age: number;
  left: Reading;
  found: Reading;
}

/** What the game did to one number of a body in flight, and is taken to do in the next flight too. */
export interface Lesson extends Pick<Habit, "index" | "edit" | "key"> {
  /** The age at which it starts. */
  from: number;
  /** True if it is the hold or the steering from before the launch, which goes on through it. */
  outlives?: boolean;
  /** Given if the body was taken out of the world. */
  fence?: Fence;
  /** The flights in which it has been seen. */
  seen: number;
}

/** A set velocity within this share of the one before the launch is that one, less a step's drag. */
const AS_BEFORE = 0.2;

/** Below this share of its first speed a flight is over, and the game may pick the body up. */
const SPENT = 0.1;

const speedIn = (reading: Reading) => norm(reading[VELOCITY], reading[VELOCITY + 1]);
const headingIn = (reading: Reading) => Math.atan2(reading[VELOCITY + 1], reading[VELOCITY]);
const isSame = (a: number, b: number) => Math.abs(a - b) <= SAME_VALUE * (1 + Math.abs(a));

type Reflex = Required<Pick<Habit, "edit" | "key">>;

/** Turning a body to face the way that it flies, if that is what some edits do. */
function facing(edits: Sample[]): Reflex | undefined {
  const offsets = edits.map(({ found }) => wrapped(found[ANGLE] - headingIn(found)));
  if (offsets.length < SHOWN || !offsets.every((each) => isSame(0, wrapped(each - offsets[0]))))
    return undefined;
  const offset = isSame(0, offsets[0]) ? 0 : offsets[0];
  return { edit: (_, body) => headingIn(body) + offset, key: [offset] };
}

/** The same for cutting its speed to a limit, or keeping that the same, while the heading is left. */
function limiting(edits: Sample[], index: number): Reflex | undefined {
  const limit = speedIn(edits[0].found);
  const fits = ({ left, found }: Sample) =>
    isSame(limit, speedIn(found)) && isSame(0, wrapped(headingIn(left) - headingIn(found)));
  const isAslant = ({ found }: Sample) => found[VELOCITY] && found[VELOCITY + 1];
  if (!edits.every(fits) || !edits.some(isAslant)) return undefined;
  const least = edits.some(({ left }) => speedIn(left) < limit) ? 0 : limit;
  return {
    edit: (_, body) => (speedIn(body) > least ? (body[index] * limit) / speedIn(body) : undefined),
    key: [limit, least],
  };
}

/** Whether the game went for more than a frame without an edit that was due. */
function isRefuted(edit: Edit, index: number, samples: Sample[]): boolean {
  let missed = 0;
  return samples.some(({ age, left, found }) => {
    const due = (edit(age, left) ?? left[index]) - left[index];
    const isAsDue = isSame(left[index], left[index] + (index === ANGLE ? wrapped(due) : due));
    missed = isAsDue || changeOf(left, found, index) ? 0 : missed + 1;
    return missed > FRAME_STEPS;
  });
}

/** Whether a flight has gone without what a lesson would have had the game do. */
export function isOutgrown(lesson: Lesson, samples: Sample[], before?: Reading): boolean {
  const { index, from, edit, fence, outlives } = lesson;
  if (fence) {
    const isBeyond = ({ left }: Sample) => (left[index] - fence.at) / fence.stride > SAME_PLACE;
    return samples.some((each, i) => i && !isBeyond(samples[i - 1]) && isBeyond(each));
  }
  if (!edit) return samples.length > from + 2 * FRAME_STEPS;
  return isRefuted(outlives && before ? () => before[index] : edit, index, samples);
}

/** What a flight shows of one number. `before` is the body just before its launch. */
export function lessonOf(index: number, samples: Sample[], before?: Reading): Lesson | undefined {
  const edits = samples.filter(({ left, found }) => changeOf(left, found, index));
  if (!edits.length) return undefined;
  const [{ age: from, left, found }] = edits;
  // Only the steps after a single edit can show whether the game keeps it up.
  if (edits.length === 1 && samples[samples.length - 1].age < from + FRAME_STEPS) return undefined;
  const isLinear = index >= VELOCITY && index < VELOCITY + ANGLE;
  const reflex = index === ANGLE ? facing(edits) : isLinear && limiting(edits, index);
  if (reflex && !isRefuted(reflex.edit, index, samples))
    return { index, from: 0, ...reflex, seen: 1 };

  const isEarly = from < FRAME_STEPS;
  if (isLinear && isEarly) {
    // On a body that nothing slows, a velocity that is set in every frame shows only once.
    const value = found[index];
    const untilChanged = edits.find((each) => !isSame(value, each.found[index]))?.age ?? Infinity;
    const kept = samples.filter(({ age }) => age >= from && age < untilChanged);
    const edit = () => value;
    if (untilChanged > from + FRAME_STEPS && !isRefuted(edit, index, kept)) {
      const outlives =
        !!before &&
        Math.abs(before[index] - value) <= AS_BEFORE * Math.abs(value) + SAME_VALUE * speedIn(left);
      return { index, from, edit, key: [value], outlives, seen: 1 };
    }
  }
  // Some engines keep a force, so that a steady one is a single edit.
  const stands =
    index >= FORCE &&
    found[index] &&
    samples.filter((each) => each.left[index]).length > FRAME_STEPS;
  const isOften = edits.length >= SHOWN && edits[SHOWN - 1].age - from < SHOWN * FRAME_STEPS;
  const isFlying = speedIn(left) > SPENT * speedIn(samples[0].left);
  return (isLinear && isEarly) || ((isOften || stands) && isFlying)
    ? { index, from, seen: 1 }
    : undefined;
}
