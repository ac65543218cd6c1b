import { listen, type StepHooks } from "truearc/adapter";
import type { Engine } from "./internals.js";

/** Listens to an engine for what it does not record about its own steps. */
export interface Observer {
  midStep(): boolean;
  /** The number that the game last passed to `Engine.update`. */
  delta(): number;
  hook(hooks: StepHooks): () => void;
  /** `Events.off(engine, name)` takes every listener of that name, these too, so this puts them back. */
  mend(): void;
}

const observers = new WeakMap<Engine, Observer>();

/** The observer of an engine. All handles on it share one. */
export function observerOf(engine: Engine): Observer {
  const observer = observers.get(engine) ?? observe(engine);
  observers.set(engine, observer);
  return observer;
}

function observe(engine: Engine): Observer {
  const { timing } = engine;
  let midStep = false;
  // The last delta that was not 0, and the time scale that it already includes.
  let lastDelta = 0;
  let timeScale = 1;
  let hooks: StepHooks | undefined;
  let unlisten: (() => void) | undefined;

  function delta(): number {
    const divided = lastDelta / timeScale;
    if (timeScale === 1) return divided;
    // Dividing can be off in the last bit.
    const likely = [1000 / Math.round(1000 / divided), Number(divided.toPrecision(12))];
    return likely.find((each) => each * timeScale === lastDelta) ?? divided;
  }

  function begin(): void {
    midStep = false;
    if (timing.lastDelta && timing.timeScale) ({ lastDelta, timeScale } = timing);
  }

  function enter(): void {
    midStep = true;
  }

  function end(): void {
    midStep = false;
    hooks?.after();
  }

  function listenAnew(): void {
    const before = () => timing.lastDelta && hooks?.before(delta(), timing.lastDelta / 1000);
    unlisten?.();
    begin();
    engine.events ??= {};
    unlisten = listen(engine.events, [
      ["beforeUpdate", "first", begin],
      ["beforeUpdate", "last", before],
      ["beforeSolve", "first", enter],
      ["collisionStart", "first", enter],
      ["collisionActive", "first", enter],
      ["collisionEnd", "first", enter],
      ["afterUpdate", "first", end],
    ]);
  }

  return {
    midStep: () => midStep,
    delta,

    hook(given) {
      hooks = given;
      listenAnew();
      return () => {
        unlisten?.();
        hooks = unlisten = undefined;
      };
    },

    mend() {
      const { beforeUpdate, collisionStart, afterUpdate } = engine.events ?? {};
      const intact =
        beforeUpdate?.includes(begin) &&
        collisionStart?.includes(enter) &&
        afterUpdate?.includes(end);
      if (hooks && !intact) listenAnew();
    },
  };
}
