import type { Controls } from "../adapter/controls.js";
import type { Reason } from "../flight/doubt.js";
import type { Kinematics } from "../flight/track.js";
import { fail } from "../input/error.js";
import { type Launched, resolved } from "../input/launch.js";
import { distance, type Vec } from "../math/vector.js";
import type { BodyAccess, RuleEvent } from "./body-access.js";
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

  reach(body: B): void {
    this.world.use(body, "read");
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

  applyForce(body: B, force: Vec, point?: Vec): void {
    const copy = this.dynamic(body);
    if (!copy) return;
    if (this.midStep) this.waiting.push(() => this.applyForce(body, force, point));
    else this.world.controls.applyForce(copy, force, point);
  }

  applyTorque(body: B, torque: number): void {
    this.change(
      () => this.dynamic(body),
      (copy) => this.world.controls.applyTorque(copy, torque),
    );
  }

  setVelocity(body: B, velocity: Vec, spin?: number): void {
    this.change(
      () => this.present(body, "move"),
      (copy) => this.world.controls.setVelocity(copy, velocity, spin),
    );
  }

  setDamping(body: B, linear: number, angular?: number): void {
    this.change(
      () => this.present(body, "move"),
      (copy) => this.world.controls.setDamping(copy, linear, angular),
    );
  }

  release(body: B): void {
    this.change(
      () => this.present(body, "move"),
      (copy) => this.world.controls.release(copy, false),
    );
  }

  remove(body: B): void {
    const { world } = this;
    this.change(
      () => this.present(body, "alter"),
      (copy) => {
        world.unfollow(body);
        world.controls.remove(copy);
      },
    );
  }

  launch(body: B, launch: Launched): void {
    const { world } = this;
    const launchable = () => {
      const copy = world.use(body, "move");
      const membership = copy
        ? world.controls.membership(copy)
        : world.liveControls.membership(body);
      if (membership === "foreign") {
        fail("not-in-world", "A rule launched a body that was destroyed or is in another world.");
      }
      return copy;
    };
    this.change(launchable, (copy) => {
      const latest = resolved(launch);
      world.unfollow(body);
      world.controls.launch(copy, latest);
    });
  }

  /** Makes a change now or when the step ends, if by then `find` still gives the body. */
  private change(find: () => B | undefined, make: (copy: B) => void): void {
    const copy = find();
    if (!copy) return;
    if (this.midStep) this.waiting.push(() => this.change(find, make));
    else make(copy);
  }

  private present(body: B, use: Use): B | undefined {
    const copy = this.world.use(body, use);
    return copy && this.world.controls.membership(copy) === "in" ? copy : undefined;
  }

  private dynamic(body: B): B | undefined {
    const copy = this.present(body, "read");
    return copy && this.world.controls.isDynamic(copy) ? copy : undefined;
  }
}
