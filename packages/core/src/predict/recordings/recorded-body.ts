import type { Reason } from "../../flight/doubt.js";
import { blankKinematics, type Kinematics } from "../../flight/track.js";
import type { Box } from "../../math/box.js";
import { Island } from "./island.js";
import { Ring } from "./ring.js";
import { BLOCK } from "./swept-bounds.js";
import { TrackedBody } from "./tracked-body.js";

/** Stands for the fingerprint of a body that a rule has removed. Real ones are whole numbers. */
export const GONE = 0.5;

export type Speeds = Pick<Kinematics, "vx" | "vy" | "spin">;

/** How a body trembles in place. */
export interface Tremor {
  readonly pose: Pick<Kinematics, "x" | "y" | "angle">;
  /** The mean size of each of its velocities. */
  readonly speeds: Speeds;
  /** Its fingerprint, motion apart. */
  readonly fingerprint: number | undefined;
  /** Takes a speed to the distance that it makes in a step. */
  readonly perStep: number;
}

/** A doubt about a recorded body. `about` is the one to name to the user. */
export interface BodyDoubt<B> {
  step: number;
  reason: Reason;
  body: B;
  about: B | undefined;
}

/** What one body is going to do if the game leaves it alone. Steps are numbered by the world's count. */
export class RecordedBody<B> extends TrackedBody<B> {
  island: Island<B, RecordedBody<B>> = new Island<B, RecordedBody<B>>(this);
  /** The last step in which it is linked to each other body, and uses each side channel. */
  readonly links = new Map<RecordedBody<B>, number>();
  readonly reads = new Map<object, number>();
  readonly writes = new Map<object, number>();
  /** The fixed bodies that its rules look at. */
  readonly ruleReads = new Set<B>();
  /** The last step in which it begins a contact, and the last in which a rule or a habit acts on its account. */
  lastTouch = -1;
  lastCall = -1;
  /** The last doubt about it. */
  doubt?: BodyDoubt<B>;
  /** The greatest speed that it has had. */
  topSpeed = 0;
  /** The speed that lifts it by its own size, once that has been asked. */
  liftingSpeed?: number;
  /** Its fingerprint in steps for which it is not in the world. */
  absent = GONE;
  /** Set if it is at rest but for its last bits, so that its recorded states are not the live ones. */
  tremor?: Tremor;
  private readonly states: Ring;

  constructor(
    body: B,
    home: Box | undefined,
    /** A hash of which rules cover it. */
    readonly coverage: number,
    /** How many steps it is expected to hold at once. */
    steps: number,
  ) {
    super(body, home, steps);
    this.states = new Ring(7, steps + 2 * BLOCK);
  }

  /** Adds the next step. Those before `first` may be forgotten. */
  put(step: number, now: Kinematics, fingerprint: number, first: number): void {
    const i = this.states.next(step, first);
    const { data } = this.states;
    data[i] = now.x;
    data[i + 1] = now.y;
    data[i + 2] = now.vx;
    data[i + 3] = now.vy;
    data[i + 4] = now.angle;
    data[i + 5] = now.spin;
    data[i + 6] = fingerprint;
    const speed = Math.sqrt(now.vx * now.vx + now.vy * now.vy);
    if (speed > this.topSpeed) this.topSpeed = speed;
  }

  stateAt(step: number, into = blankKinematics()): Kinematics {
    const i = this.states.at(this.island.phase(step));
    const { data } = this.states;
    into.x = data[i];
    into.y = data[i + 1];
    into.vx = data[i + 2];
    into.vy = data[i + 3];
    into.angle = data[i + 4];
    into.spin = data[i + 5];
    return into;
  }

  /** The mean size of each of its velocities in these steps. */
  meanSpeeds(from: number, to: number): Speeds {
    const { data } = this.states;
    const steps = to - from + 1;
    let [vx, vy, spin] = [0, 0, 0];
    for (let step = from; step <= to; step++) {
      const i = this.states.at(step);
      vx += Math.abs(data[i + 2]);
      vy += Math.abs(data[i + 3]);
      spin += Math.abs(data[i + 5]);
    }
    return { vx: vx / steps, vy: vy / steps, spin: spin / steps };
  }

  fingerprintAt(step: number): number {
    return this.states.data[this.states.at(this.island.phase(step)) + 6];
  }

  /** Notes that two bodies act on each other in a step, which makes them one island. */
  link(other: RecordedBody<B>, step: number): void {
    this.links.set(other, step);
    if (other.island !== this.island) Island.merge(this.island, other.island);
  }
}
