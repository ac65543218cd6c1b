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

function motionOf(body: Body): Motion {
  const { x, y, vx, vy, angle, spin } = read(body);
  const { force, torque } = body;
  return { x, y, vx, vy, angle, spin, forceX: force.x, forceY: force.y, torque };
}

function minus(a: Motion, b: Motion | undefined): Motion {
  if (b) for (const key of Object.keys(a) as (keyof Motion)[]) a[key] -= b[key];
  return a;
}

/** What such plugins have done to one engine's bodies since its last step ended. */
export class PluginEdits {
  /** True during a call of the wrapped `Engine.update`. */
  private inCall = false;
  private readonly changes = new Map<Body, Motion>();
  /** While a plugin has its turn: each body as that found it, less earlier changes. */
  private found: [Body, Motion][] = [];

  constructor(private readonly engine: Engine) {}

  /** A body as it would be without them. */
  without(body: Body): Motion {
    return minus(motionOf(body), this.changes.get(body));
  }

  enter(): void {
    this.inCall = true;
    this.beginTurn();
  }

  leave(): void {
    this.inCall = false;
    this.endTurn();
  }

  readonly beginTurn = (): void => {
    if (this.inCall)
      this.found = allBodies(this.engine.world).map((body) => [body, this.without(body)]);
  };

  endTurn(): void {
    if (!this.found.length) return;
    for (const [body, was] of this.found) this.changes.set(body, minus(motionOf(body), was));
    this.found = [];
  }

  forget(): void {
    if (this.changes.size) this.changes.clear();
  }
}

/** One wrapper around a module's `update`, for all the engines that are watched. It goes in only over a plugin. */
export const updateWrapperOf = oneForEach((module: NonNullable<Modules["Engine"]>) => {
  const watched = new WeakMap<Engine, PluginEdits>();
  let outermost: object | undefined;
  let unwrap: (() => void) | undefined;

  return {
    /** Returns the function that stops watching. */
    watch(engine: Engine, edits: PluginEdits): () => void {
      watched.set(engine, edits);
      return () => {
        watched.delete(engine);
        // Any other engine that is watched puts the wrapper back in its next step.
        unwrap?.();
        unwrap = outermost = undefined;
      };
    },

    /** Puts the wrapper around any plugin that has been installed since the last call. */
    renew(): void {
      if (module.update === outermost) return;
      unwrap?.();
      unwrap = undefined;
      if (!isOwn("Engine", "update", module.update)) {
        unwrap = wrapMethods(module, {
          update: (beneath) =>
            function (this: unknown, ...args) {
              const edits = watched.get(args[0]);
              edits?.enter();
              try {
                return beneath.apply(this, args);
              } finally {
                edits?.leave();
              }
            },
        });
      }
      outermost = module.update;
    },
  };
});
