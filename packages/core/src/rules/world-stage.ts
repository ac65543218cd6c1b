import type { Controls } from "../adapter/controls.js";
import type { Kinematics } from "../flight/track.js";
import { fail } from "../input/error.js";
import type { Launched } from "../input/launch.js";
import { distance, type Vec } from "../math/vector.js";
import type { DataStore } from "./data.js";
import type { RuleData } from "./rule.js";
import type { RuleEvent, Stage } from "./stage.js";

/** What a rule wants with a body: to look, to change its data or remove it, or to change its motion. */
export type Use = "read" | "alter" | "move";

/** A world that rules act in: the live one or a shadow. */
export interface Venue<B> {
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
}

/** Carries out what rules ask for. Changes asked for in mid-step wait until the step ends. */
export class WorldStage<B> implements Stage<B> {
  private midStep = false;
  private waiting: (() => void)[] = [];

  constructor(private readonly venue: Venue<B>) {}

  enter(_slot: number, self: B, event?: RuleEvent<B>): void {
    this.midStep = event?.kind === "contact";
    this.venue.focus(self, event?.other);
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
    const { venue } = this;
    const copy = venue.use(body, "read");
    return copy ? venue.controls.read(copy) : venue.liveControls.read(body);
  }

  massOf(body: B): number {
    const { venue } = this;
    const copy = venue.use(body, "read");
    return copy ? venue.controls.massOf(copy) : venue.liveControls.massOf(body);
  }

  dataOf(body: B): RuleData {
    this.venue.use(body, "alter");
    return this.venue.data.get(body);
  }

  reach(body: B): void {
    this.venue.use(body, "read");
  }

  near(point: Vec, radius: number): B[] {
    const { venue } = this;
    const found: { body: B; at: Vec; gap: number }[] = [];
    for (const body of venue.candidates(point, radius)) {
      const copy = venue.copyOf(body);
      const at = copy ? venue.controls.read(copy) : venue.liveControls.read(body);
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
    else this.venue.controls.applyForce(copy, force, point);
  }

  applyTorque(body: B, torque: number): void {
    this.change(
      () => this.dynamic(body),
      (copy) => this.venue.controls.applyTorque(copy, torque),
    );
  }

  setVelocity(body: B, velocity: Vec, spin?: number): void {
    this.change(
      () => this.present(body, "move"),
      (copy) => this.venue.controls.setVelocity(copy, velocity, spin),
    );
  }

  setDamping(body: B, linear: number, angular?: number): void {
    this.change(
      () => this.present(body, "move"),
      (copy) => this.venue.controls.setDamping(copy, linear, angular),
    );
  }

  release(body: B): void {
    this.change(
      () => this.present(body, "move"),
      (copy) => this.venue.controls.release(copy, false),
    );
  }

  remove(body: B): void {
    const { venue } = this;
    this.change(
      () => this.present(body, "alter"),
      (copy) => {
        venue.unfollow(body);
        venue.controls.remove(copy);
      },
    );
  }

  launch(body: B, launch: Launched): void {
    const { venue } = this;
    const launchable = () => {
      const copy = venue.use(body, "move");
      const membership = copy
        ? venue.controls.membership(copy)
        : venue.liveControls.membership(body);
      if (membership === "foreign") {
        fail("not-in-world", "A rule launched a body that was destroyed or is in another world.");
      }
      return copy;
    };
    this.change(launchable, (copy) => {
      venue.unfollow(body);
      venue.controls.launch(copy, launch);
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
    const copy = this.venue.use(body, use);
    return copy && this.venue.controls.membership(copy) === "in" ? copy : undefined;
  }

  private dynamic(body: B): B | undefined {
    const copy = this.present(body, "read");
    return copy && this.venue.controls.isDynamic(copy) ? copy : undefined;
  }
}
