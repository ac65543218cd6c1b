import type { Controls, Shadow, ShadowHost } from "truearc/adapter";
import type { Cast } from "./cast.js";
import { allConstraints } from "./composites.js";
import { ContactTap } from "./contacts.js";
import { applyLaunch, bodyControls, hasLeftovers, releasePointers, weightOf } from "./controls.js";
import { ENGINE_SETTINGS } from "./fingerprints.js";
import type { Host } from "./host.js";
import { type Body, emptyEngine } from "./internals.js";
import { IslandCast } from "./island-cast.js";
import { guardLive } from "./live-guard.js";
import { isOwnSolver } from "./overrides.js";
import { PluginOrder } from "./plugin-order.js";
import { createRecorder } from "./recorder.js";
import { Replica } from "./replica.js";
import type { MatterScene } from "./scene.js";
import { WholeCast } from "./whole-cast.js";

export function createShadow(matter: Host, midStep: () => boolean): Shadow<Body> {
  const live = matter.engine;
  const { Body } = matter.matter;
  const engine = emptyEngine(live.gravity);
  const { pairs, timing } = engine;
  const replica = new Replica("lastUpdatesPerFrame" in live.timing);
  const islands = new IslandCast(matter, engine, replica);
  const whole = new WholeCast(live, engine, replica);
  let cast: Cast = islands;
  let host: ShadowHost<Body> | undefined;
  let pluginOrder: PluginOrder | undefined;
  let restoreLive: (() => boolean) | undefined;
  let foreignSolver = false;
  let delta = 1;
  let stepping = false;

  const tap = new ContactTap(engine, matter.matter, {
    original: replica.original,
    detecting() {
      if (!stepping) return undefined;
      cast.detecting?.();
      return host;
    },
    detected: () => cast.detected?.(),
  });
  const own = bodyControls(matter, engine);
  const update = () => matter.update(engine, delta);

  const launch: Shadow<Body>["launch"] = (copy, given) => {
    applyLaunch(matter, copy, given);
    if (!cast.has(copy)) cast.bringIn(copy);
  };

  const controls: Controls<Body> = {
    ...own,
    launch,
    bodies: () => cast.bodies(),
    membership: (copy) => (cast.has(copy) ? "in" : "out"),
    remove: (copy) => cast.remove(copy),

    release(copy, pointerOnly) {
      const joints = releasePointers(allConstraints(engine.world), copy);
      if (!pointerOnly && joints.length) cast.removeJoints(copy, joints);
    },
  };

  return {
    read: own.read,
    simulatedSeconds: () => timing.lastDelta / 1000,
    copyOf: replica.copyOf,
    launch,
    add: (body) => islands.add(body),
    recorder: createRecorder(islands),

    open(surveyed, movers, owner) {
      const scene = surveyed as MatterScene;
      const { x, y, scale } = live.gravity;
      for (const key of ENGINE_SETTINGS) Reflect.set(engine, key, live[key]);
      engine.gravity = { x, y, scale: scale ?? 0.001 };
      timing.timestamp = scene.timestamp;
      timing.lastDelta = scene.timestep * live.timing.timeScale;
      // Stepping by 1 ms at a larger scale gives the same delta, without Matter's warning about long steps.
      delta = scene.runsGameCode ? scene.timestep : 1;
      timing.timeScale = scene.runsGameCode ? live.timing.timeScale : timing.lastDelta;
      foreignSolver = scene.runsGameCode && !isOwnSolver(matter.matter.Resolver.solveVelocity);
      host = owner;
      cast = scene.coupling === "all" ? whole : islands;
      replica.midStep = midStep();
      replica.reuses = !scene.runsGameCode;
      pluginOrder = scene.runsGameCode
        ? new PluginOrder(engine, controls, owner.inexact)
        : undefined;
      engine.events = pluginOrder?.events;
      cast.open(scene, movers, owner);
      if (scene.runsGameCode) restoreLive = guardLive(replica.copies.keys());
    },

    get controls() {
      return pluginOrder?.controls ?? controls;
    },

    // Vertices are moved step by step and keep each step's rounding, so the engine has to move them.
    skipStep(copy) {
      if (cast !== islands || pairs.list.length || live.enableSleeping) return false;
      if (copy.isStatic || copy.isSleeping || hasLeftovers(copy) || !cast.has(copy)) return false;
      const { force } = copy;
      const weight = weightOf(matter, copy);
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
      if (pluginOrder) pluginOrder.around(update);
      else update();
      stepping = false;
      // The game's own solver may do something once in each call.
      if (foreignSolver && tap.split) host?.inexact();
      tap.endStep();
      if (restoreLive?.())
        host?.inexact(
          "A plugin or an override acts on a live body, not on the one that it is given.",
        );
    },

    close() {
      cast.close();
      // A step that threw has not been looked at.
      if (stepping) restoreLive?.();
      replica.clear();
      host = restoreLive = pluginOrder = engine.events = undefined;
      pairs.table = {};
      pairs.list.length = pairs.collisionStart.length = 0;
    },
  };
}
