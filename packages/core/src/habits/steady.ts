import type { Pace } from "./habit.js";
import { FRAME_STEPS } from "./rhythm.js";

/** The latest edits of one number, if they come at an even pace. */
export interface Steady extends Pace {
  /** What the last made the number. */
  value: number;
  /** The change that the next will make, and by how much its value will differ from the last's. */
  change: number;
  stride: number;
  /** True if each sets the same value. */
  isConstant: boolean;
  /** True if each adds to the number, and does not set it. */
  isPush: boolean;
}

/** The pace is the mean over this many edits. Most screens' frames fall into steps in a pattern that divides their 30 gaps. */
const RECENT = 31;

/** What a game does is told by this many of them. Only a mean needs more. */
const LATEST = 7;

/** Values within this share of each other are one value, rounded anew. Some engines have single precision. */
export const SAME_VALUE = 1e-5;

/** A push adds the same each time: its changes vary by under this share of what its values do. */
const EVEN_PUSH = 0.002;

/** The same for a push that goes by the length of each frame, and so wavers. */
const WAVERING_PUSH = 0.2;

/** A move this many times the usual one is a jump, as round the edge of the screen. */
const JUMP = 4;

/** How far apart the latest of some numbers are, and whether they go up and down by more than rounding. */
function spreadOf(numbers: number[]): [range: number, wavers: boolean] {
  let [least, most, travelled] = [numbers[0], numbers[0], 0];
  for (let i = 1; i < Math.min(numbers.length, LATEST); i++) {
    least = Math.min(least, numbers[i]);
    most = Math.max(most, numbers[i]);
    travelled += Math.abs(numbers[i] - numbers[i - 1]);
  }
  const range = most - least;
  return [range, range > EVEN_PUSH * Math.abs(numbers[0]) && travelled > 1.5 * range];
}

/**
 * The number to expect after some, latest first. It leaves out jumps, and those before they last changed sign. If
 * frames are `uneven`, only their mean tells it.
 */
function usual(numbers: number[], uneven: boolean): number {
  const [a, b = a, c = Infinity] = numbers.slice(0, 3).map(Math.abs);
  const median = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
  let [sum, count] = [0, 0];
  for (const each of numbers) {
    if (Math.abs(each) > JUMP * median) continue;
    if (!uneven) return Math.sign(each) * median;
    if (each * sum < 0) break;
    sum += each;
    count++;
  }
  return sum / count;
}

/**
 * Reads a number's values, and the game's changes to them, in the steps before `end`. Undefined unless its latest
 * edits were made in every frame, or at equal intervals.
 */
export function steadyOf(values: number[], changes: number[], end: number): Steady | undefined {
  const [sets, adds, gaps, strides]: number[][] = [[], [], [], []];
  let [last, later] = [0, 0];
  for (let i = values.length - 1; i >= 0 && sets.length < RECENT; i--) {
    if (!changes[i]) continue;
    if (sets.length) {
      const [gap, first = gap] = [later - i, gaps[0]];
      if (first <= FRAME_STEPS ? gap > FRAME_STEPS : Math.abs(gap - first) > 1) break;
      gaps.push(gap);
      strides.push(values[later] - values[i]);
    } else last = end - values.length + i;
    sets.push(values[i]);
    adds.push(changes[i]);
    later = i;
  }
  if (gaps.length < (gaps[0] <= FRAME_STEPS ? 1 : 2)) return undefined;

  const [[valueRange], [changeRange, wavers]] = [spreadOf(sets), spreadOf(adds)];
  const uneven = wavers || spreadOf(gaps)[1];
  const isConstant = valueRange <= SAME_VALUE * Math.abs(sets[0]);
  return {
    last,
    gap: usual(gaps, uneven),
    value: sets[0],
    change: usual(adds, uneven),
    stride: usual(strides, uneven),
    isConstant,
    isPush: !isConstant && changeRange <= (wavers ? WAVERING_PUSH : EVEN_PUSH) * valueRange,
  };
}
