import { Stage } from "./stage.ts";

/** The two costs are compared once in this many previews, so that comparing slows few frames. */
const PREVIEWS = 30;

/**
 * The usual way to preview: a second world with the same level, stepped as far as the preview goes.
 * Only its steps are timed. A game would also copy every body's state into it first, and fly the shot
 * in it, so this is the least that it could cost.
 */
export class SecondWorld<B> {
  readonly stage: Stage<B>;
  /** The latest comparison, in words. */
  verdict = "";
  private sums = { previews: 0, steps: 0, milliseconds: 0 };

  constructor(first: Stage<B>, build: (stage: Stage<B>) => void) {
    this.stage = new Stage(first.engine.another(), first.settings);
    build(this.stage);
  }

  /** Makes a preview, and times it. */
  time<P extends { steps: number }>(preview: () => P): P {
    const { sums } = this;
    const start = performance.now();
    const path = preview();
    sums.milliseconds += performance.now() - start;
    sums.steps += path.steps;
    if (++sums.previews === PREVIEWS) this.compare();
    return path;
  }

  private compare(): void {
    const steps = Math.round(this.sums.steps / PREVIEWS);
    const preview = this.sums.milliseconds / PREVIEWS;
    const start = performance.now();
    for (let i = 0; i < steps; i++) this.stage.step();
    const second = performance.now() - start;
    this.verdict =
      `A preview of ${steps} steps costs ${preview.toFixed(2)} ms. ` +
      `Stepping a second world as far costs ${second.toFixed(1)} ms.`;
    this.sums = { previews: 0, steps: 0, milliseconds: 0 };
  }
}
