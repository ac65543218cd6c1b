import { type ContactListener, oneForEach, type StepHooks } from "truearc/adapter";
import type { Body, Engine, Pair } from "../engine/internals.js";
import type { Modules } from "../engine/runtime.js";
import { ContactTap } from "../world/contacts.js";
import { type Entries, LastingListeners } from "./lasting-listeners.js";
import { PluginEdits, updateWrapperOf } from "./plugin-edits.js";

/** Listens to an engine for what it does not record about its own steps. */
export interface LiveHook {
  midStep(): boolean;
  /** The number that the game last passed to `Engine.update`. */
  delta(): number;
  /** The engine's timestamp as the coming step will find it. In `beforeUpdate` the engine's own is a step ahead. */
  timestamp(): number;
  hook(hooks: StepHooks): () => void;
  listen(listener: ContactListener<Body>): () => void;
  /** Whether a rule let a pair pass in the last step. */
  passed(pair: Pair): boolean;
  readonly pluginEdits: PluginEdits;
  /** Adds listeners that outlive `Events.off`, until the returned function is called. */
  listenTo(entries: Entries): () => void;
}

/** All predictors on an engine share one. */
export const liveHookOf = oneForEach(createLiveHook);

function createLiveHook(engine: Engine, matter: Modules): LiveHook {
  const pluginEdits = new PluginEdits(engine);
  const wrapper = matter.Engine && updateWrapperOf(matter.Engine);
  const listeners = new LastingListeners(engine);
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
    pluginEdits.endTurn();
    wrapper?.renew();
    // A listener that throws leaves a step unfinished.
    tap?.endStep();
    if (timing.lastDelta && timing.timeScale) ({ lastDelta, timeScale } = timing);
  }

  return {
    midStep: () => midStep,
    delta,
    pluginEdits,
    listenTo: (entries) => listeners.add(entries),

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
        pluginEdits.forget();
        hooks.after();
      };
      begin();
      starting = false;
      const unwatch = wrapper?.watch(engine, pluginEdits);
      const unlisten = listeners.add([
        ["beforeUpdate", "first", begin],
        ["beforeUpdate", "last", before],
        ["afterUpdate", "first", end],
        ["afterUpdate", "last", pluginEdits.beginTurn],
      ]);
      return () => {
        unlisten();
        unwatch?.();
      };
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
