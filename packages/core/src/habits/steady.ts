import { FRAME_STEPS } from "./rhythm.js";

/** One change that the game made to one number of a body, before a step. */
export interface Edit {
  step: number;
  /** What it made the number. */
  value: number;
  /** By how much that changed it. */
  change: number;
}

/** What the game will make of a number before a step, given what it is then. Undefined if it will leave it. */
export type Law = (
  step: number,
  present: number,
  body: { vx: number; vy: number },
) => number | undefined;

/** Values within this share of each other are one value, rounded anew. Some engines have single precision. */
const SAME_VALUE = 1e-5;

/** A push adds the same each time: its changes vary by under this share of what its values do. */
const EVEN_PUSH = 0.002;

/** The same for a push that goes by the length of each frame, and so wavers. */
const WAVERING_PUSH = 0.2;

/** A move this many times the usual one is a jump, as round the edge of the screen. */
const JUMP = 4;

/** What a game does is told by this many of its latest edits. Only a mean needs more. */
const LATEST = 7;

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
const spread = (numbers: number[]) => Math.max(...numbers) - Math.min(...numbers);

/** Each number less the one that follows it. */
const differences = (numbers: number[]) => numbers.slice(1).map((each, i) => numbers[i] - each);

/** Whether some numbers go up and down, by more than rounding. */
function wavers(numbers: number[]): boolean {
  const range = spread(numbers);
  const travelled = sum(differences(numbers).map(Math.abs));
  return range > EVEN_PUSH * Math.abs(numbers[0]) && travelled > 1.5 * range;
}

/** Some edits, latest first, that come at an even pace. */
export class Steady {
  readonly values: number[];
  readonly changes: number[];
  /** The steps from one to the next. */
  readonly gap: number;
  /** True if frames vary, or do not fall evenly into steps, so that only a mean tells the pace. */
  private readonly uneven: boolean;

  /** Undefined unless the latest edits were made in every frame, or at equal intervals. */
  static of(edits: Edit[]): Steady | undefined {
    const gaps = differences(edits.map(({ step }) => step));
    const dense = gaps[0] <= FRAME_STEPS;
    const odd = gaps.findIndex((gap) => (dense ? gap > FRAME_STEPS : Math.abs(gap - gaps[0]) > 1));
    const even = odd < 0 ? edits : edits.slice(0, odd + 1);
    return even.length > (dense ? 1 : 2) ? new Steady(even) : undefined;
  }

  private constructor(private readonly edits: Edit[]) {
    this.values = edits.map(({ value }) => value);
    this.changes = edits.map(({ change }) => change);
    const gaps = differences(edits.map(({ step }) => step));
    this.uneven = [gaps, this.changes].some((each) => wavers(each.slice(0, LATEST)));
    this.gap = this.usual(gaps);
  }

  /** The change that the next edit will make. */
  get change(): number {
    return this.usual(this.changes);
  }

  /** Whether the game sets the same value each time. */
  get isConstant(): boolean {
    return spread(this.values.slice(0, LATEST)) <= SAME_VALUE * Math.abs(this.values[0]);
  }

  /** Whether it adds to the number, and does not set it. */
  get isPush(): boolean {
    const changes = this.changes.slice(0, LATEST);
    const share = wavers(changes) ? WAVERING_PUSH : EVEN_PUSH;
    return !this.isConstant && spread(changes) <= share * spread(this.values.slice(0, LATEST));
  }

  /** How many more edits will have been made by a step. */
  countBy(step: number): number {
    return Math.floor((step - this.edits[0].step) / this.gap);
  }

  /** The law that makes an edit at this pace. */
  law(edit: (present: number, count: number) => number): Law {
    return (step, present) => {
      const count = this.countBy(step);
      return count > 0 && count > this.countBy(step - 1) ? edit(present, count) : undefined;
    };
  }

  /** The law of a position or an angle, which goes on changing as it has. */
  move(): Law {
    const stride = this.usual(differences(this.values));
    return this.law((_, count) => this.values[0] + count * stride);
  }

  /** The number to expect after these. It leaves out jumps, and those before they last changed sign. */
  private usual(numbers: number[]): number {
    const sizes = numbers.slice(0, 3).map(Math.abs);
    const median = sizes.sort((a, b) => a - b)[sizes.length >> 1];
    const kept = numbers.filter((each) => Math.abs(each) <= JUMP * median);
    const turn = kept.findIndex((each) => each * kept[0] < 0);
    const alike = turn < 0 ? kept : kept.slice(0, turn);
    return this.uneven ? sum(alike) / alike.length : Math.sign(kept[0]) * median;
  }
}
