import type { Drift, Path, Predictor } from "truearc";
import type { Engine } from "./engine.ts";
import { distance } from "./geometry.ts";

/** A cost is the mean of this many calls, since browsers round their clocks to 0.1 ms or more. */
const COST_SAMPLES = 40;

/** Measures how far real bodies stray from their predicted paths, and what predictions cost. */
export class Meter<B> {
  /** The engine's predictor, with a stopwatch on the calls that predict. */
  readonly predictor: Predictor<B>;
  /** How many steps the last checked path had, and how many of them the engine has taken. */
  steps = 0;
  step = 0;
  /** The greatest distance between a real body and that path, in pixels. */
  error = 0;
  /** Why the body left its path, as `watch` tells it. */
  drift?: Drift<B>;
  /** Only kept while it is being checked: afterwards a preview may overwrite it. */
  private path?: Path<B>;
  private unwatch?: () => void;
  private readonly samples = new Map<string, number[]>();

  constructor(
    private readonly engine: Engine<B>,
    private readonly exists: (body: B) => boolean,
  ) {
    const { predictor } = engine;
    this.predictor = {
      ...predictor,
      predict: (...args) => this.timed("predict", () => predictor.predict(...args)),
      aim: (...args) => this.timed("aim", () => predictor.aim(...args)),
      startSearch: (...args) => {
        const search = predictor.startSearch(...args);
        const { advance } = search;
        search.advance = (tries) => this.timed("frame of search", () => advance(tries));
        return search;
      },
    };
  }

  /** The body whose path is being checked, while that path has steps left. */
  get body(): B | undefined {
    return this.path?.body;
  }

  /** Milliseconds per call, by the name of the call. */
  get costs(): [name: string, milliseconds: number][] {
    return [...this.samples].map(([name, all]) => [name, all.reduce((a, b) => a + b) / all.length]);
  }

  /** Compares a path, and its `others`, with the real bodies from the next step on. */
  start(path: Path<B>): void {
    this.stop();
    this.steps = path.steps;
    this.step = this.error = 0;
    this.drift = undefined;
    if (!path.steps) return;
    this.path = path;
    this.unwatch = this.predictor.watch(path.body, path, (drift) => {
      this.drift = drift;
    });
  }

  stop(): void {
    this.path = undefined;
    this.unwatch?.();
  }

  afterStep(): void {
    const { path, engine } = this;
    if (!path) return;
    this.step++;
    for (const each of [path, ...path.others]) {
      if (!this.exists(each.body)) continue;
      const gap = distance(engine.position(each.body), each.at(this.step).position);
      this.error = Math.max(this.error, gap / engine.units.length);
    }
    if (this.step === path.steps) this.stop();
  }

  private timed<T>(name: string, call: () => T): T {
    const start = performance.now();
    const result = call();
    const cost = performance.now() - start;
    this.samples.set(name, [...(this.samples.get(name) ?? []), cost].slice(-COST_SAMPLES));
    return result;
  }
}
