import { wrapped } from "../flight/track.js";
import { norm } from "../math/vector.js";
import { ANGLE, changeOf, FORCE, type Reading, VELOCITY } from "./reading.js";
import { FRAME_STEPS, SHOWN } from "./rhythm.js";
import type { Law } from "./steady.js";

/** A body in flight as one step left it, and as the next found it. `age` counts the steps since its launch. */
export interface Sample {
  age: number;
  left: Reading;
  found: Reading;
}

/** What the game did to one number of a body in flight, and is taken to do in the next flight too. */
export interface Lesson {
  /** The number's place in a Reading. */
  index: number;
  /** The age at which it starts. */
  from: number;
  /** Undefined if it cannot be carried on. */
  law?: Law;
  /** True if it is the hold or the steering from before the launch, which goes on through it. */
  outlives?: boolean;
  /** For a body that was taken out of the world: where that was, which way it went, and how far in a step. */
  fence?: { at: number; stride: number };
  /** The flights in which it has been seen. */
  seen: number;
}

/** Numbers within this share of each other are one number. Some engines have single precision. */
const SAME = 1e-5;

/** A set velocity within this share of the one before the launch is that one, less a step's drag. */
const AS_BEFORE = 0.2;

/** Below this share of its first speed a flight is over, and the game may pick the body up. */
const SPENT = 0.1;

const speedIn = (reading: Reading) => norm(reading[VELOCITY], reading[VELOCITY + 1]);
const headingIn = (reading: Reading) => Math.atan2(reading[VELOCITY + 1], reading[VELOCITY]);
const isSame = (a: number, b: number) => Math.abs(a - b) <= SAME * (1 + Math.abs(a));

const editsOf = (samples: Sample[], index: number) =>
  samples.filter(({ left, found }) => changeOf(left, found, index));

/** The law of a body that is turned to face the way that it flies. */
function facing(edits: Sample[]): Law | undefined {
  const offsets = edits.map(({ found }) => wrapped(found[ANGLE] - headingIn(found)));
  if (offsets.length < SHOWN || !offsets.every((each) => isSame(0, wrapped(each - offsets[0]))))
    return undefined;
  const offset = isSame(0, offsets[0]) ? 0 : offsets[0];
  return (_step, _angle, { vx, vy }) => Math.atan2(vy, vx) + offset;
}

/** The law of a speed that is cut to a limit, or kept the same, while the heading is left. */
function limiting(edits: Sample[]): Law | undefined {
  const limit = speedIn(edits[0].found);
  const fits = ({ left, found }: Sample) =>
    isSame(limit, speedIn(found)) && isSame(0, wrapped(headingIn(left) - headingIn(found)));
  const isAslant = ({ found }: Sample) => found[VELOCITY] && found[VELOCITY + 1];
  if (!edits.every(fits) || !edits.some(isAslant)) return undefined;
  const raises = edits.some(({ left }) => speedIn(left) < limit);
  return (_step, speed, { vx, vy }) => {
    const size = norm(vx, vy);
    return size > limit || (raises && size) ? (speed * limit) / size : undefined;
  };
}

/** Whether the game went for more than a frame without an edit that a law would have made. */
export function isRefuted(law: Law, index: number, samples: Sample[]): boolean {
  let missed = 0;
  return samples.some(({ age, left, found }) => {
    const due =
      law(age, left[index], { vx: left[VELOCITY], vy: left[VELOCITY + 1] }) ?? left[index];
    const off = index === ANGLE ? wrapped(due - left[index]) : due - left[index];
    missed =
      changeOf(left, found, index) || isSame(left[index], left[index] + off) ? 0 : missed + 1;
    return missed > FRAME_STEPS;
  });
}

/** What a flight shows of one number. `before` is the body just before its launch. */
export function lessonOf(index: number, samples: Sample[], before?: Reading): Lesson | undefined {
  const edits = editsOf(samples, index);
  if (!edits.length) return undefined;
  const [{ age: from, left, found }] = edits;
  // Only the steps after a single edit can show whether the game keeps it up.
  if (edits.length === 1 && samples[samples.length - 1].age < from + FRAME_STEPS) return undefined;
  const isLinear = index >= VELOCITY && index < VELOCITY + ANGLE;
  const general = index === ANGLE ? facing(edits) : isLinear && limiting(edits);
  if (general && !isRefuted(general, index, samples))
    return { index, from: 0, law: general, seen: 1 };

  const isEarly = from < FRAME_STEPS;
  if (isLinear && isEarly) {
    // On a body that nothing slows, a velocity that is set in every frame shows only once.
    const value = found[index];
    const untilChanged = edits.find((each) => !isSame(value, each.found[index]))?.age ?? Infinity;
    const kept = samples.filter(({ age }) => age >= from && age < untilChanged);
    const law: Law = () => value;
    if (untilChanged > from + FRAME_STEPS && !isRefuted(law, index, kept)) {
      const outlives =
        !!before &&
        Math.abs(before[index] - value) <= AS_BEFORE * Math.abs(value) + SAME * speedIn(left);
      return { index, from, law, outlives, seen: 1 };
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
