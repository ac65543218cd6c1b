// A plugin around `Engine.update` acts between two steps' events, just where the game's own code does. Shadows run
// the plugin, so what it does must not be carried on as a habit of the game's too.
import { type Kinematics, oneForEach, wrapMethods } from "truearc/adapter";
import { read } from "../engine/body-state.js";
import { allBodies } from "../engine/composites.js";
import type { Body, Engine } from "../engine/internals.js";
import { isOwn } from "../engine/overrides.js";
import type { Modules } from "../engine/runtime.js";

/** All that is watched of a body's motion. */
type Motion = Kinematics & { forceX: number; forceY: number; torque: number };

/** A body's motion, less some other. */
function motionOf(body: Body, less?: Motion): Motion {
  const { x, y, vx, vy, angle, spin } = read(body);
  const { force, torque } = body;
  const motion = { x, y, vx, vy, angle, spin, forceX: force.x, forceY: force.y, torque };
  if (less) for (const key of Object.keys(less) as (keyof Motion)[]) motion[key] -= less[key];
  return motion;
}

/** What such plugins have done to an engine's bodies since its last step ended. */
export const pluginEditsOf = oneForEach((engine: Engine) => {
  const changes = new Map<Body, Motion>();
  /** While a plugin has its turn: each body as that found it, less earlier changes. */
  const found = new Map<Body, Motion>();
  const edits = {
    /** True during a call of the wrapped `Engine.update`. */
    inCall: false,
    /** A body as it would be without them. */
    without: (body: Body) => motionOf(body, changes.get(body)),
    forget: () => changes.size && changes.clear(),

    beginTurn(): void {
      if (edits.inCall)
        for (const body of allBodies(engine.world)) found.set(body, edits.without(body));
    },

    endTurn(): void {
      if (!found.size) return;
      for (const [body, was] of found) changes.set(body, motionOf(body, was));
      found.clear();
    },
  };
  return edits;
});

/** One wrapper around a module's `update`, for all the engines that are watched. It goes in only over a plugin. */
export const updateWrapperOf = oneForEach((module: NonNullable<Modules["Engine"]>) => {
  const watched = new WeakSet<Engine>();
  let outermost: object | undefined;
  let unwrap: (() => void) | undefined;

  const update = (beneath: typeof module.update): typeof beneath =>
    function (this: unknown, ...args) {
      if (!watched.has(args[0])) return beneath.apply(this, args);
      const edits = pluginEditsOf(args[0]);
      edits.inCall = true;
      edits.beginTurn();
      try {
        return beneath.apply(this, args);
      } finally {
        edits.inCall = false;
        edits.endTurn();
      }
    };

  return {
    /** Watches an engine, and puts the wrapper around any plugin that has been installed since the last call. */
    renew(engine: Engine): void {
      watched.add(engine);
      if (module.update === outermost) return;
      unwrap?.();
      unwrap = isOwn("Engine", "update", module.update)
        ? undefined
        : wrapMethods(module, { update });
      outermost = module.update;
    },

    /** Any other engine that is watched puts the wrapper back in its next step. */
    unwatch(engine: Engine): void {
      watched.delete(engine);
      unwrap?.();
      unwrap = outermost = undefined;
    },
  };
});
