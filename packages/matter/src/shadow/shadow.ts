import {
  type Controls,
  type Fingerprints,
  guardLive,
  type Reason,
  type Recorder,
  type Shadow,
  type ShadowHost,
} from "truearc/adapter";
import { hasLeftovers, weightOf } from "../engine/body-state.js";
import { allConstraints } from "../engine/composites.js";
import { spendForces } from "../engine/copy-body.js";
import { type Body, emptyEngine } from "../engine/internals.js";
import { isOwn } from "../engine/overrides.js";
import type { Runtime } from "../engine/runtime.js";
import { ContactTap } from "../world/contacts.js";
import { applyLaunch, bodyControls, releasePointers } from "../world/controls.js";
import { CONTACT_EVENTS } from "../world/listeners.js";
import type { MatterView } from "../world/view.js";
import type { BodySet } from "./body-set.js";
import { CopyMap } from "./copy-map.js";
import { IslandSet } from "./island-set.js";
import { contactReporter, reportSleep } from "./listeners.js";
import { PART_STATE } from "./live-state.js";
import { PluginOrder } from "./plugin-order.js";
import { WholeSet } from "./whole-set.js";

/** The settings of an engine that a step reads, apart from gravity and the time scale. */
export const ENGINE_SETTINGS = [
  "positionIterations",
  "velocityIterations",
  "constraintIterations",
  "enableSleeping",
] as const;

const SPLIT_SOLVER: Reason = {
  cause: "game-code",
  message:
    "The game has replaced Resolver.solveVelocity, which a prediction calls for one pair at a time to measure a hit. Write what the replacement does as a rule.",
};

/** What the full entries put into an adapter, so that its world can be recorded. */
export interface Recording {
  /** To be called once with each world view. */
  fingerprints(view: MatterView): Fingerprints<Body> | undefined;
  shadow(set: IslandSet): ShadowRecording;
}

export interface ShadowRecording {
  recorder: Recorder<Body>;
  /** Called in each step, once the pairs are known. */
  detected(): void;
}

export function createShadow(
  runtime: Runtime,
  isMidStep: () => boolean,
  record?: Recording["shadow"],
): Shadow<Body> {
  const live = runtime.engine;
  const { Body, Resolver } = runtime.matter;
  const engine = emptyEngine(live.gravity);
  const { pairs, timing } = engine;
  const map = new CopyMap((copy, part) => {
    if (midStep) spendForces(copy);
    if (part.events && host) reportSleep(copy, part, host);
  });
  const islands = new IslandSet(runtime, engine, map);
  const whole = new WholeSet(live, engine, map);
  const recording = record?.(islands);
  let set: BodySet = islands;
  let host: ShadowHost<Body> | undefined;
  let pluginOrder: PluginOrder | undefined;
  let reportContacts: (() => void) | undefined;
  let midStep = false;
  let delta = 1;
  let stepping = false;

  const tap = new ContactTap(engine, runtime.matter, {
    original: map.original,
    detecting() {
      if (!stepping) return undefined;
      set.detecting();
      return host;
    },
    detected() {
      if (set === islands) recording?.detected();
    },
  });
  const own = bodyControls(runtime, engine);
  const update = () => runtime.update(engine, delta);

  function updateWithGameCode(order: PluginOrder, owner: ShadowHost<Body>): void {
    // The game may step between two steps of a shadow, so the live bodies are saved for each.
    const restoreLive = guardLive(PART_STATE, map.copies.keys(), owner);
    try {
      order.around(update);
    } finally {
      whole.returnLoan();
      restoreLive();
    }
    // The game's own solver may do something once in each call.
    if (tap.split && !isOwn("Resolver", "solveVelocity", Resolver.solveVelocity))
      owner.doubt(SPLIT_SOLVER);
  }

  const launch: Shadow<Body>["launch"] = (copy, given) => {
    applyLaunch(runtime, copy, given);
    if (!set.has(copy)) set.bringIn(copy);
  };

  const controls: Controls<Body> = {
    ...own,
    launch,
    bodies: () => set.bodies(),
    membership: (copy) => (set.has(copy) ? "in" : "out"),
    remove: (copy) => set.remove(copy),

    release(copy, pointerOnly) {
      const joints = releasePointers(allConstraints(engine.world), copy);
      if (!pointerOnly && joints.length) set.removeJoints(copy, joints);
    },
  };

  return {
    read: own.read,
    simulatedSeconds: () => timing.lastDelta / 1000,
    copyOf: map.copyOf,
    launch,
    add: (body) => islands.add(body),
    recorder: recording?.recorder,

    open(given, movers, owner) {
      const view = given as MatterView;
      const { x, y, scale } = live.gravity;
      for (const key of ENGINE_SETTINGS) Reflect.set(engine, key, live[key]);
      engine.gravity = { x, y, scale: scale ?? 0.001 };
      timing.timestamp = view.timestamp;
      timing.lastDelta = view.timestep * live.timing.timeScale;
      // Stepping by 1 ms at a larger scale gives the same delta, without Matter's warning about long steps.
      delta = view.runsGameCode ? view.timestep : 1;
      timing.timeScale = view.runsGameCode ? live.timing.timeScale : timing.lastDelta;
      host = owner;
      set = view.coupling === "all" ? whole : islands;
      midStep = isMidStep();
      pluginOrder = view.runsGameCode ? new PluginOrder(engine, controls, owner) : undefined;
      engine.events = pluginOrder?.events;
      reportContacts = contactReporter(runtime, pairs, map.original, owner);
      set.open(view, movers, owner);
    },

    get controls() {
      return pluginOrder?.controls ?? controls;
    },

    // Vertices are moved step by step and keep each step's rounding, so the engine has to move them.
    skipStep(copy) {
      if (set !== islands || pairs.list.length || live.enableSleeping) return false;
      if (copy.isStatic || copy.isSleeping || hasLeftovers(copy) || !set.has(copy)) return false;
      const { force } = copy;
      const weight = weightOf(runtime, copy);
      force.x += weight.x;
      force.y += weight.y;
      Body.update(copy, timing.lastDelta);
      islands.flewAlone();
      force.x = force.y = copy.torque = 0;
      timing.timestamp += timing.lastDelta;
      return true;
    },

    step() {
      stepping = true;
      if (pluginOrder && host) updateWithGameCode(pluginOrder, host);
      else update();
      stepping = false;
      tap.endStep();
      reportContacts?.();
    },

    close() {
      set.close();
      map.clear();
      stepping = false;
      host = reportContacts = pluginOrder = engine.events = undefined;
      pairs.table = {};
      pairs.list.length = 0;
      for (const event of CONTACT_EVENTS) pairs[event].length = 0;
    },
  };
}
