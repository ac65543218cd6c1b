import { listen, type StepHooks } from "truearc/adapter";
import type { Engine } from "./internals.js";

const observers = new WeakMap<Engine, Observer>();

/** The observer of an engine. All handles on it share one. */
export function observerOf(engine: Engine): Observer {
  const observer = observers.get(engine) ?? new Observer(engine);
  observers.set(engine, observer);
  return observer;
}

/** Listens to an engine for what it does not record about its own steps. */
class Observer {
  midStep = false;
  /** The last delta that was not 0, and the time scale that it already includes. */
  private lastDelta = 0;
  private timeScale = 1;
  private hooks?: StepHooks;
  private unlisten?: () => void;

  constructor(private readonly engine: Engine) {}

  /** The number that the game last passed to `Engine.update`. Dividing can be off in the last bit. */
  delta(): number {
    const { lastDelta, timeScale } = this;
    const delta = lastDelta / timeScale;
    if (timeScale === 1) return delta;
    const likely = [1000 / Math.round(1000 / delta), Number(delta.toPrecision(12))];
    return likely.find((each) => each * timeScale === lastDelta) ?? delta;
  }

  hook(hooks: StepHooks): () => void {
    this.hooks = hooks;
    this.listen();
    return () => {
      this.unlisten?.();
      this.hooks = undefined;
    };
  }

  /** `Events.off(engine, name)` takes every listener of that name, these too, so they are put back. */
  mend(): void {
    const { beforeUpdate, collisionStart, afterUpdate } = this.engine.events ?? {};
    if (
      !this.hooks ||
      (beforeUpdate?.includes(this.begin) &&
        collisionStart?.includes(this.enter) &&
        afterUpdate?.includes(this.end))
    )
      return;
    this.unlisten?.();
    this.listen();
  }

  private listen(): void {
    const { engine, enter } = this;
    const { timing } = engine;
    const before = () =>
      timing.lastDelta && this.hooks?.before(this.delta() / 1000, timing.lastDelta / 1000);
    this.begin();
    engine.events ??= {};
    this.unlisten = listen(engine.events, [
      ["beforeUpdate", "first", this.begin],
      ["beforeUpdate", "last", before],
      ["beforeSolve", "first", enter],
      ["collisionStart", "first", enter],
      ["collisionActive", "first", enter],
      ["collisionEnd", "first", enter],
      ["afterUpdate", "first", this.end],
    ]);
  }

  private readonly begin = (): void => {
    const { lastDelta, timeScale } = this.engine.timing;
    this.midStep = false;
    if (!lastDelta || !timeScale) return;
    this.lastDelta = lastDelta;
    this.timeScale = timeScale;
  };

  private readonly enter = (): void => {
    this.midStep = true;
  };

  private readonly end = (): void => {
    this.midStep = false;
    this.hooks?.after();
  };
}
