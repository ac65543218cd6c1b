import { type Controls, fingerprint, type Reason, type ShadowHost } from "truearc/adapter";
import { allBodies } from "../engine/composites.js";
import type { Body, Engine } from "../engine/internals.js";

const CHANGES = [
  "launch",
  "applyForce",
  "applyTorque",
  "setVelocity",
  "place",
  "setDamping",
  "release",
  "remove",
  "drive",
  "halt",
] as const;

const OUT_OF_ORDER: Reason = {
  cause: "game-code",
  message:
    "A plugin around Engine.update and a rule act in the same step, and a prediction runs them in the other order. Write what the plugin does as a rule.",
};

/**
 * In the live world, rules and follows act in the engine's events, which come inside a plugin that wraps
 * `Engine.update`. In a shadow they act outside it. This notices the steps in which that could matter.
 */
export class PluginOrder {
  /** Controls that take note of their use. */
  readonly controls: Controls<Body>;
  /** Listeners for the shadow's engine. */
  readonly events = {
    beforeUpdate: [() => this.entered()],
    afterUpdate: [() => (this.motion = this.hashMotion())],
  };
  private read = false;
  private changed = false;
  /** True if the plugin moved something after the last step, in which rules may have had contacts to answer. */
  private movedSince = false;
  private motion = 0;
  private forces = 0;

  constructor(
    private readonly engine: Engine,
    controls: Controls<Body>,
    private readonly host: ShadowHost<Body>,
  ) {
    const noting = (key: "read" | (typeof CHANGES)[number]) => {
      const control = controls[key] as (...args: unknown[]) => unknown;
      return (...args: unknown[]) => {
        this[key === "read" ? "read" : "changed"] = true;
        if (this.movedSince) host.doubt(OUT_OF_ORDER);
        return control(...args);
      };
    };
    const noted = ["read" as const, ...CHANGES].map((key) => [key, noting(key)]);
    this.controls = { ...controls, ...Object.fromEntries(noted) };
  }

  around(update: () => void): void {
    this.motion = this.hashMotion();
    this.forces = this.hashForces();
    this.movedSince = false;
    update();
    this.read = this.changed = false;
    this.movedSince = this.engine.pairs.list.length > 0 && this.hashMotion() !== this.motion;
  }

  private entered(): void {
    if (!this.read && !this.changed) return;
    const pushed = this.changed && this.hashForces() !== this.forces;
    if (pushed || this.hashMotion() !== this.motion) this.host.doubt(OUT_OF_ORDER);
  }

  private hashMotion(): number {
    for (const { position: p, positionPrev: q, angle, anglePrev } of allBodies(this.engine.world))
      fingerprint.add(p.x).add(p.y).add(q.x).add(q.y).add(angle).add(anglePrev);
    return fingerprint.take();
  }

  private hashForces(): number {
    for (const { force, torque } of allBodies(this.engine.world))
      fingerprint.add(force.x).add(force.y).add(torque);
    return fingerprint.take();
  }
}
