import { type ContactListener, oneForEach, type StepHooks } from "truearc/adapter";
import type { Body, Engine, Pair } from "../engine/internals.js";
import type { Modules } from "../engine/runtime.js";
import { ContactTap } from "../world/contacts.js";
import { lastingListeners } from "./lasting-listeners.js";
import { pluginEditsOf, updateWrapperOf } from "./plugin-edits.js";

export type LiveHook = ReturnType<typeof createLiveHook>;

/** All predictors on an engine share one. */
export const liveHookOf = oneForEach(createLiveHook);

/** Listens to an engine for what it does not record about its own steps. */
function createLiveHook(engine: Engine, matter: Modules) {
  const pluginEdits = pluginEditsOf(engine);
  const wrapper = matter.Engine && updateWrapperOf(matter.Engine);
  const listenTo = lastingListeners(engine);
  const { timing } = engine;
  let midStep = false;
  // The last delta that was not 0, and the time scale that it already includes.
  let lastDelta = 0;
  let timeScale = 1;
  let starting = false;
  let endedAt = timing.timestamp;
  let tap: ContactTap | undefined;

  /** The number that the game last passed to `Engine.update`. */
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
    wrapper?.renew(engine);
    // A listener that throws leaves a step unfinished.
    tap?.endStep();
    if (timing.lastDelta && timing.timeScale) ({ lastDelta, timeScale } = timing);
  }

  return {
    midStep: () => midStep,
    delta,
    pluginEdits,
    listenTo,

    /** The engine's timestamp as the coming step will find it. In `beforeUpdate` the engine's own is a step ahead. */
    timestamp(): number {
      const { timestamp, lastDelta } = timing;
      if (!starting) return timestamp;
      return endedAt + lastDelta === timestamp ? endedAt : timestamp - lastDelta;
    },

    /** Whether a rule let a pair pass in the last step. */
    passed: (pair: Pair) => !!tap?.passed.has(pair),

    hook(hooks: StepHooks): () => void {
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
      const unlisten = listenTo([
        ["beforeUpdate", "first", begin],
        ["beforeUpdate", "last", before],
        ["afterUpdate", "first", end],
        ["afterUpdate", "last", pluginEdits.beginTurn],
      ]);
      return () => {
        unlisten();
        wrapper?.unwatch(engine);
      };
    },

    listen(listener: ContactListener<Body>): () => void {
      const made = new ContactTap(engine, matter, {
        original: (body) => body,
        detecting: () => (midStep && timing.lastDelta ? listener : undefined),
      });
      tap = made;
      const unlisten = listenTo([
        ["collisionStart", "first", () => (made.paused = true)],
        ["collisionStart", "last", () => (made.paused = false)],
      ]);
      return () => {
        unlisten();
        made.close();
        tap = undefined;
      };
    },
  };
}
