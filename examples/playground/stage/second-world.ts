import { Stage } from "./stage.ts";

/** Browsers round their clocks, so times are summed over a round of this many previews. */
const PREVIEWS = 30;

/** Each figure is the median of this many rounds, so that one slow frame does not move it. */
const ROUNDS = 7;

/** The second world takes this many steps after each preview, so both are timed under the same load. */
const STEPS = 8;

/** The sums of one round: the previews' steps, and the milliseconds of each side. */
interface Round {
  steps: number;
  preview: number;
  second: number;
}

const median = (values: number[]) => values.sort((a, b) => a - b)[(values.length - 1) >> 1];

/**
 * The usual way to preview: a second world with the same level, stepped as far as the preview goes.
 * Only its steps are timed. A game would also copy every body's state into it first, and fly the shot
 * in it, so this is the least that it could cost.
 */
export class SecondWorld<B> {
  readonly stage: Stage<B>;
  /** The latest comparison, in words. */
  verdict = "";
  /** True if by that comparison the preview costs more. */
  isCheaper = false;
  private rounds: Round[] = [];
  private round: Round = { steps: 0, preview: 0, second: 0 };
  private previews = 0;

  constructor(first: Stage<B>, build: (stage: Stage<B>) => void) {
    this.stage = new Stage(first.engine.another(), first.settings);
    // Such a world has no need of truearc, so its steps do not pay for it.
    this.stage.predictor.dispose();
    build(this.stage);
  }

  /** Makes a preview and times it, and then some steps of the second world. */
  time<P extends { steps: number }>(preview: () => P): P {
    const start = performance.now();
    const path = preview();
    const between = performance.now();
    for (let i = 0; i < STEPS; i++) this.stage.step();
    this.round.second += ((performance.now() - between) * path.steps) / STEPS;
    this.round.preview += between - start;
    this.round.steps += path.steps;
    if (++this.previews % PREVIEWS === 0) this.compare();
    return path;
  }

  private compare(): void {
    this.rounds = [...this.rounds, this.round].slice(-ROUNDS);
    this.round = { steps: 0, preview: 0, second: 0 };
    const usual = (name: keyof Round) => median(this.rounds.map((each) => each[name])) / PREVIEWS;
    const [preview, second] = [usual("preview"), usual("second")];
    this.isCheaper = second < preview;
    this.verdict =
      `A preview of ${Math.round(usual("steps"))} steps costs ${preview.toFixed(1)} ms. ` +
      `Stepping a second world as far costs ${this.isCheaper ? "only " : ""}${second.toFixed(1)} ms.`;
  }
}
