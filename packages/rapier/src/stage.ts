import type { Body } from "./engine.js";
import type { Entry } from "./entry.js";
import type { Method } from "./intercept.js";
import type { Live } from "./live.js";
import type { RapierScene } from "./scene.js";
import { rawsOf, restore } from "./snapshot.js";

/** Making a stage costs about what this many uses of it save. */
const USES_TO_PAY = 3;

/**
 * A snapshot of just the bodies that no step changes: the fixed ones and the disabled. A shot that starts
 * as one of them needs no more, and the same snapshot serves from frame to frame while others move.
 */
export class Stage {
  private snapshot?: Uint8Array;
  /** What it holds for, and how often it has been wanted since that changed. */
  private stillEdits = -1;
  private settings?: number;
  private wanted = 0;

  constructor(private readonly live: Live) {}

  /** The snapshot, if it will do for a path that holds just these bodies. */
  snapshotFor(scene: RapierScene, bodies: readonly Body[]): Uint8Array | undefined {
    const { live } = this;
    const { journal } = live;
    if (!live.known || !bodies.every((body) => this.standsApart(live.entryOf(body)))) return;
    // A stage has lost the order of the engine's lists. A path that depends on that starts again with
    // the far bodies, but only if there are any.
    if (!scene.movers.some((entry) => entry.awake)) return;

    const settings = scene.fingerprints.settings();
    if (this.stillEdits !== journal.stillEdits || this.settings !== settings) {
      this.stillEdits = journal.stillEdits;
      this.settings = settings;
      this.snapshot = undefined;
      this.wanted = 0;
    }
    if (!this.snapshot && ++this.wanted >= USES_TO_PAY && !this.awaitsStep()) {
      this.snapshot = this.build(scene);
    }
    return this.snapshot;
  }

  private build(scene: RapierScene): Uint8Array {
    const { rapier } = this.live.engine;
    const world = restore(rapier, this.live.world, scene.snapshot());
    for (const joint of world.impulseJoints.getAll()) world.removeImpulseJoint(joint, false);
    // On 0.21 `removeRigidBody` looks through every collider each time.
    const { islands, colliders, softBodies, impulseJoints, multibodyJoints } = world;
    const sets = rawsOf([islands, colliders, softBodies, impulseJoints, multibodyJoints]);
    const remove = (world.bodies.raw.remove as Method).bind(world.bodies.raw);
    for (const { body, enabled } of scene.movers) if (enabled) remove(body.handle, ...sets);
    // Their contacts go only in a step, which changes nothing else here.
    world.timestep = scene.timestep;
    world.step();
    const snapshot = world.takeSnapshot();
    world.free();
    return snapshot;
  }

  /** A stage has no joints, as taking some out reorders the rest. */
  private standsApart(entry: Entry): boolean {
    return !entry.movable && !this.live.countJoints(entry);
  }

  /** Whether an edit of a still body is pending. The live world would take that in one step with the launch. */
  private awaitsStep(): boolean {
    return [...this.live.journal.edited].some((entry) => !entry.movable);
  }
}
