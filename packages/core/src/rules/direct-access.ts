import type { Controls } from "../adapter/controls.js";
import type { Reason } from "../flight/doubt.js";
import type { Kinematics } from "../flight/track.js";
import { fail } from "../input/error.js";
import { resolved } from "../input/launch.js";
import { distance, type Vec } from "../math/vector.js";
import { type BodyAccess, type Changes, Op, type RuleEvent } from "./body-access.js";
import type { DataStore } from "./data.js";
import type { RuleData } from "./rule.js";

/** What a rule wants with a body: to look, to change its data or remove it, or to change its motion. */
export type Use = "read" | "alter" | "move";

/** A world that rules act in: the live one or a shadow. */
export interface RuledWorld<B> {
  readonly controls: Controls<B>;
  /** The live world's controls, for reading a body that is not simulated here. */
  readonly liveControls: Controls<B>;
  data: DataStore<B>;
  /** What the controls take for a body, if it is here. */
  copyOf(body: B): B | undefined;
  /** The same, for a body that a callback uses. A shadow takes note, and may find that it lacks it. */
  use(body: B, use: Use): B | undefined;
  /** A callback starts that is about these bodies. */
  focus(self: B, other?: B): void;
  /** Bodies that include all whose centres are within `radius` of a point. */
  candidates(point: Vec, radius: number): Iterable<B>;
  /** A launch or a removal has taken a body out of the hands of `follow`. */
  unfollow(body: B): void;
  /** The step under way may differ for a body. The live world has no doubts. */
  doubt?(reason: Reason, body?: B): void;
}

/** Carries out what rules ask for. Changes asked for in mid-step wait until the step ends. */
export class DirectAccess<B> implements BodyAccess<B> {
  private midStep = false;
  private waiting: (() => void)[] = [];

  constructor(private readonly world: RuledWorld<B>) {}

  enter(_slot: number, self: B, event?: RuleEvent<B>): void {
    this.midStep = event?.kind === "contact";
    this.world.focus(self, event?.other);
  }

  leave(): void {
    this.midStep = false;
  }

  /** Makes the changes that have waited. */
  endStep(): void {
    if (!this.waiting.length) return;
    for (const change of this.waiting.splice(0)) change();
  }

  read(body: B): Kinematics {
    const { world } = this;
    const copy = world.use(body, "read");
    return copy ? world.controls.read(copy) : world.liveControls.read(body);
  }

  massOf(body: B): number {
    const { world } = this;
    const copy = world.use(body, "read");
    return copy ? world.controls.massOf(copy) : world.liveControls.massOf(body);
  }

  dataOf(body: B): RuleData {
    const { world } = this;
    const data = world.data.get(body);
    world.use(body, "alter");
    for (const sharer of world.data.sharersOf(body)) world.use(sharer, "alter");
    return data;
  }

  isRemoved(body: B): boolean {
    return !this.present(body, "read");
  }

  near(point: Vec, radius: number): B[] {
    const { world } = this;
    const found: { body: B; at: Vec; gap: number }[] = [];
    for (const body of world.candidates(point, radius)) {
      const copy = world.copyOf(body);
      const at = copy ? world.controls.read(copy) : world.liveControls.read(body);
      const gap = distance(at, point);
      if (gap <= radius && this.present(body, "read")) found.push({ body, at, gap });
    }
    found.sort((a, b) => a.gap - b.gap || a.at.x - b.at.x || a.at.y - b.at.y);
    return found.map(({ body }) => body);
  }

  change<K extends keyof Changes>(
    op: K,
    body: B,
    first?: Changes[K][0],
    second?: Changes[K][1],
  ): void {
    const copy = this.target(op, body);
    if (!copy) return;
    // By then the body may be gone, so it is looked for again.
    if (this.midStep) this.waiting.push(() => this.change(op, body, first, second));
    else this.make(op, body, copy, first as never, second as never);
  }

  private make(op: Op, body: B, copy: B, first: never, second: never): void {
    const { world } = this;
    const { controls } = world;
    if (op === Op.Force) controls.applyForce(copy, first, second);
    else if (op === Op.Torque) controls.applyTorque(copy, first);
    else if (op === Op.Velocity) controls.setVelocity(copy, first, second);
    else if (op === Op.Damping) controls.setDamping(copy, first, second);
    else if (op === Op.Release) controls.release(copy, false);
    else {
      const launch = op === Op.Launch && resolved(first);
      world.unfollow(body);
      if (launch) controls.launch(copy, launch);
      else controls.remove(copy);
    }
  }

  /** What the controls take for a body, if it is one that a change acts on. */
  private target(op: Op, body: B): B | undefined {
    const { world } = this;
    if (op === Op.Force || op === Op.Torque) {
      const copy = this.present(body, "read");
      return copy && world.controls.isDynamic(copy) ? copy : undefined;
    }
    if (op !== Op.Launch) return this.present(body, op === Op.Remove ? "alter" : "move");
    const copy = world.use(body, "move");
    if ((copy ? world.controls : world.liveControls).membership(copy ?? body) === "foreign")
      fail("not-in-world", "A rule launched a body that was destroyed or is in another world.");
    return copy;
  }

  private present(body: B, use: Use): B | undefined {
    const copy = this.world.use(body, use);
    return copy && this.world.controls.membership(copy) === "in" ? copy : undefined;
  }
}
