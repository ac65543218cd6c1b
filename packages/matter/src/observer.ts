import { type ContactListener, type ListenerTable, listen, type StepHooks } from "truearc/adapter";
import { ContactTap } from "./contacts.js";
import type { Host } from "./host.js";
import { intercept } from "./intercept.js";
import type { Body, Engine, Pair } from "./internals.js";

/** Listens to an engine for what it does not record about its own steps. */
export interface Observer {
  midStep(): boolean;
  /** The number that the game last passed to `Engine.update`. */
  delta(): number;
  /** The engine's timestamp as the coming step will find it. In `beforeUpdate` the engine's own is a step ahead. */
  timestamp(): number;
  hook(hooks: StepHooks): () => void;
  listen(listener: ContactListener<Body>): () => void;
  /** Whether a rule let a pair pass in the last step. */
  passed(pair: Pair): boolean;
}

const observers = new WeakMap<Engine, Observer>();

/** The observer of an engine. All handles on it share one. */
export function observerOf(host: Host): Observer {
  const observer = observers.get(host.engine) ?? observe(host);
  observers.set(host.engine, observer);
  return observer;
}

/**
 * Listens to an engine until the returned function is called. `Events.off` replaces a list of listeners or the
 * whole table. Each event starts by reading the table, so that is when the listeners are put back.
 */
function listenForGood(engine: Engine, entries: Parameters<typeof listen>[1]): () => void {
  let heard: ListenerTable | undefined;
  let lists: ListenerTable = {};
  let unlisten = () => {};

  function renew(table?: ListenerTable): ListenerTable | undefined {
    const intact =
      table === heard &&
      table?.beforeUpdate === lists.beforeUpdate &&
      table?.afterUpdate === lists.afterUpdate;
    if (intact) return table;
    unlisten();
    heard = table ?? {};
    unlisten = listen(heard, entries);
    lists = { ...heard };
    engine.events = heard;
    return heard;
  }

  engine.events ??= {};
  renew(engine.events);
  const restore = intercept(engine, "events", renew);
  return () => {
    restore();
    unlisten();
  };
}

function observe({ engine, matter }: Host): Observer {
  const { timing } = engine;
  let midStep = false;
  // The last delta that was not 0, and the time scale that it already includes.
  let lastDelta = 0;
  let timeScale = 1;
  let starting = false;
  let endedAt = timing.timestamp;
  let tap: ContactTap | undefined;

  function delta(): number {
    const divided = lastDelta / timeScale;
    if (timeScale === 1) return divided;
    // Dividing can be off in the last bit.
    const likely = [1000 / Math.round(1000 / divided), Number(divided.toPrecision(12))];
    return likely.find((each) => each * timeScale === lastDelta) ?? divided;
  }

  function begin(): void {
    midStep = false;
    starting = true;
    // A listener that throws leaves a step unfinished.
    tap?.endStep();
    if (timing.lastDelta && timing.timeScale) ({ lastDelta, timeScale } = timing);
  }

  return {
    midStep: () => midStep,
    delta,

    timestamp() {
      const { timestamp, lastDelta } = timing;
      if (!starting) return timestamp;
      return endedAt + lastDelta === timestamp ? endedAt : timestamp - lastDelta;
    },

    passed: (pair) => !!tap?.passed.has(pair),

    hook(hooks) {
      const before = () => {
        if (timing.lastDelta) hooks.before(delta(), timing.lastDelta / 1000);
        midStep = true;
        starting = false;
      };
      const end = () => {
        midStep = starting = false;
        endedAt = timing.timestamp;
        tap?.endStep();
        hooks.after();
      };
      begin();
      starting = false;
      return listenForGood(engine, [
        ["beforeUpdate", "first", begin],
        ["beforeUpdate", "last", before],
        ["afterUpdate", "first", end],
      ]);
    },

    listen(listener) {
      const made = new ContactTap(engine, matter, {
        original: (body) => body,
        detecting: () => (midStep && timing.lastDelta ? listener : undefined),
      });
      tap = made;
      return () => {
        made.close();
        tap = undefined;
      };
    },
  };
}
