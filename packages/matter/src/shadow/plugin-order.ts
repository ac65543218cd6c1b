import { type Controls, fingerprint, type Reason, type ShadowHost } from "truearc/adapter";
import { allBodies } from "../engine/composites.js";
import type { Body, Engine } from "../engine/internals.js";

/** The controls that neither change a body nor depend on its motion. */
const PASSIVE = ["bodies", "membership", "isDynamic", "isAwake", "massOf", "response"];

const OUT_OF_ORDER: Reason = {
  cause: "game-code",
  message:
    "A plugin around Engine.update and a rule act in the same step, and a prediction runs them in the other order. Write the plugin as a rule.",
};

/**
 * In the live world, rules and follows act in the engine's events, which come inside a plugin that wraps
 * `Engine.update`. In a shadow they act outside it. This notices the steps in which that could matter, by
 * listening to the shadow's engine and by giving controls that take note of their use.
 */
export function watchPluginOrder(engine: Engine, controls: Controls<Body>, host: ShadowHost<Body>) {
  let read = false;
  let changed = false;
  /** True if the plugin moved something after the last step, in which rules may have had contacts to answer. */
  let movedSince = false;
  let motion = 0;
  let forces = 0;

  function hashMotion(): number {
    for (const { position: p, positionPrev: q, angle, anglePrev } of allBodies(engine.world))
      fingerprint.add(p.x).add(p.y).add(q.x).add(q.y).add(angle).add(anglePrev);
    return fingerprint.take();
  }

  function hashForces(): number {
    for (const { force, torque } of allBodies(engine.world))
      fingerprint.add(force.x).add(force.y).add(torque);
    return fingerprint.take();
  }

  function entered(): void {
    if (!read && !changed) return;
    if ((changed && hashForces() !== forces) || hashMotion() !== motion) host.doubt(OUT_OF_ORDER);
  }

  const noting = { ...controls } as Record<string, (...args: never[]) => unknown>;
  for (const [name, control] of Object.entries(noting)) {
    if (PASSIVE.includes(name)) continue;
    noting[name] = (...args) => {
      if (name === "read") read = true;
      else changed = true;
      if (movedSince) host.doubt(OUT_OF_ORDER);
      return control(...args);
    };
  }
  engine.events = { beforeUpdate: [entered], afterUpdate: [() => (motion = hashMotion())] };

  return {
    controls: noting as unknown as Controls<Body>,
    around(update: () => void): void {
      motion = hashMotion();
      forces = hashForces();
      movedSince = false;
      update();
      read = changed = false;
      movedSince = engine.pairs.list.length > 0 && hashMotion() !== motion;
    },
  };
}
