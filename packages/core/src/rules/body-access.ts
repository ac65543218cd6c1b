import type { ContactChange } from "../adapter/contact-listener.js";
import type { Kinematics } from "../flight/track.js";
import type { Launched } from "../input/launch.js";
import type { Vec } from "../math/vector.js";
import type { RuleData } from "./rule.js";

/** The contact or the hit that a callback is about, as plain data. */
export type RuleEvent<B> = { other: B; point: Vec; normal: Vec } & (
  | { kind: "contact"; first: boolean; passing: boolean }
  | { kind: "hit"; sensor: boolean; solid: boolean; impulse: number; approachSpeed: number }
);

/** What a callback can do. From `Contact` on, they change something. */
export enum Op {
  Read,
  Mass,
  Data,
  Removed,
  Near,
  Contact,
  Force,
  Torque,
  Velocity,
  Damping,
  Launch,
  Release,
  Remove,
}

/** What each change to a body takes. */
export interface Changes {
  [Op.Force]: [force: Vec, point?: Vec];
  [Op.Torque]: [torque: number, unused?: undefined];
  [Op.Velocity]: [velocity: Vec, spin?: number];
  [Op.Damping]: [linear: number, angular?: number];
  [Op.Launch]: [launch: Launched, unused?: undefined];
  [Op.Release]: undefined[];
  [Op.Remove]: undefined[];
}

/** All that a rule's callbacks can read and do, by live body. */
export interface BodyAccess<B> {
  /** A callback of the rule in this slot starts. With no event, it is `beforeStep`. */
  enter(slot: number, self: B, event?: RuleEvent<B>): void;
  /** It has ended, and asked for this change to its contact. */
  leave(change?: ContactChange): void;
  read(body: B): Kinematics;
  massOf(body: B): number;
  dataOf(body: B): RuleData;
  isRemoved(body: B): boolean;
  near(point: Vec, radius: number): readonly B[];
  change<K extends keyof Changes>(
    op: K,
    body: B,
    first?: Changes[K][0],
    second?: Changes[K][1],
  ): void;
}
