import type { Controls, Fingerprints, Reason, Recorder, Shadow, ShadowHost } from "truearc/adapter";
import { spendForces } from "../engine/body-state.js";
import { allConstraints, takeOut } from "../engine/composites.js";
import { peek } from "../engine/intercept.js";
import { type Body, emptyEngine, isVersion20 } from "../engine/internals.js";
import { isOwn } from "../engine/overrides.js";
import type { Runtime } from "../engine/runtime.js";
import { ContactTap } from "../world/contacts.js";
import { applyLaunch, bodyControls, releasePointers } from "../world/controls.js";
import { CONTACT_EVENTS } from "../world/listeners.js";
import type { MatterView } from "../world/view.js";
import { CopyMap } from "./copy.js";
import { IslandSet } from "./island-set.js";
import { contactReporter, reportSleep } from "./listeners.js";
import { guardBodies } from "./live-guard.js";
import { watchPluginOrder } from "./plugin-order.js";
import { WholeSet } from "./whole-set.js";

/** The settings of an engine that a step reads, apart from gravity and the time scale. */
export const ENGINE_SETTINGS = [
  "positionIterations",
  "velocityIterations",
  "constraintIterations",
  "enableSleeping",
] as const;

const BLANK = /* @__PURE__ */ emptyEngine();

const SPLIT_SOLVER: Reason = {
  cause: "game-code",
  message:
    "The game has replaced Resolver.solveVelocity, which a prediction calls for each pair to measure a hit. Write the replacement as a rule.",
};

/** What the full entries put into an adapter, so that its world can be recorded. */
export interface Recording {
  /** To be called once with each world view. */
  fingerprints(view: MatterView): Fingerprints<Body> | undefined;
  recorder(set: IslandSet): Recorder<Body>;
}

/** What a shadow has only while it is open. */
interface Contents {
  set: IslandSet | WholeSet;
  /** The same, unless it is the whole world. */
  islands?: IslandSet;
  host: ShadowHost<Body>;
  controls: Controls<Body>;
  update(): void;
  reportContacts?(): void;
  endLoan?(): void;
  recorder?: Recorder<Body>;
}

export function createShadow(
  runtime: Runtime,
  isMidStep: () => boolean,
  recording?: Recording,
): Shadow<Body> {
  const live = runtime.engine;
  const { Resolver } = runtime.matter;
  const engine = emptyEngine();
  const { pairs, timing } = engine;
  let open: Contents;

  const tap = new ContactTap(engine, runtime.matter, {
    original: (copy) => open.set.map.original(copy),
    detecting() {
      open.islands?.detecting();
      open.endLoan?.();
      return open.host;
    },
    detected: () => open.islands?.detected?.(),
  });

  const controls: Controls<Body> = {
    ...bodyControls(runtime, engine),
    bodies: () => open.set.bodies(),
    membership: (copy) => (open.set.has(copy) ? "in" : "out"),

    launch(copy, launch) {
      applyLaunch(runtime, copy, launch);
      if (open.set.has(copy)) return;
      engine.world.bodies.push(copy);
      open.set.modified(copy, true);
    },

    remove(copy) {
      takeOut(engine.world, copy);
      // 0.19 leaves the counter alone.
      if (isVersion20(live)) copy.sleepCounter = 0;
      open.set.modified(copy, false);
    },

    release(copy, pointerOnly) {
      const joints = releasePointers(allConstraints(engine.world), copy);
      if (pointerOnly || !joints.length) return;
      for (const joint of joints) takeOut(engine.world, joint);
      open.set.modified(copy, open.set.has(copy));
    },
  };

  // Stepping by 1 ms at a larger scale gives the same delta, without Matter's warning about long steps.
  const update = () => runtime.update(engine, 1);

  /** The game's code is given the real delta, and is kept from the live bodies. */
  function runGameCode(delta: number): void {
    const { set, host } = open;
    const guard = guardBodies(set.map, host);
    const order = watchPluginOrder(engine, controls, host);
    timing.timeScale = live.timing.timeScale;
    open.controls = order.controls;
    open.endLoan = guard.endLoan;
    open.update = () => {
      guard.around(() => order.around(() => runtime.update(engine, delta)));
      // The game's own solver may do something once in each call.
      if (tap.split && !isOwn("Resolver", "solveVelocity", Resolver.solveVelocity))
        host.doubt(SPLIT_SOLVER);
    };
  }

  function fill(view: MatterView, movers: readonly Body[], host: ShadowHost<Body>): void {
    const { x, y, scale = 0.001 } = live.gravity;
    for (const key of ENGINE_SETTINGS) Reflect.set(engine, key, live[key]);
    engine.gravity = { x, y, scale };
    timing.timestamp = view.timestamp;
    timing.timeScale = timing.lastDelta = view.timestep * live.timing.timeScale;

    const midStep = isMidStep();
    const map = new CopyMap((copy, part) => {
      if (midStep) spendForces(copy);
      if (part.events) reportSleep(copy, part, host);
    });
    const islands =
      view.coupling === "all" ? undefined : new IslandSet(runtime, engine, map, view, host);
    const set = islands ?? new WholeSet(runtime, engine, map, view.runsGameCode);
    const reportContacts = contactReporter(runtime, pairs, map.original, host);
    const recorder = islands && recording?.recorder(islands);
    open = { set, islands, host, controls, update, reportContacts, recorder };
    set.open(movers);
    if (view.runsGameCode) runGameCode(view.timestep);
  }

  return {
    open: (view, movers, host) => peek(() => fill(view as MatterView, movers, host)),
    read: controls.read,
    launch: controls.launch,
    simulatedSeconds: () => timing.lastDelta / 1000,
    copyOf: (body) => open.set.map.copyOf(body),
    add: (body) => open.islands?.add(body),

    get controls() {
      return open.controls;
    },

    get recorder() {
      return open.recorder;
    },

    skipStep: () => !!open.islands?.stepAlone(),

    step() {
      if (open.islands?.stepAlone()) return;
      open.update();
      tap.endStep();
      open.reportContacts?.();
    },

    close() {
      open = undefined as never;
      // The game's code may have brought fields of its own.
      for (const key in engine) if (!(key in BLANK)) Reflect.deleteProperty(engine, key);
      engine.world = BLANK.world;
      engine.detector.bodies = [];
      pairs.table = {};
      pairs.list.length = 0;
      for (const event of CONTACT_EVENTS) pairs[event].length = 0;
    },
  };
}
