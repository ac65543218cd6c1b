import type { ContactChange } from "../adapter/contact-listener.js";
import type { Controls } from "../adapter/controls.js";
import type { Kinematics } from "../flight/track.js";
import type { Launched } from "../input/launch.js";
import type { Vec } from "../math/vector.js";
import type { RuleData } from "./rule.js";

/** The contact or the hit that a callback is about, as plain data. */
export type RuleEvent<B> = { other: B; point: Vec; normal: Vec } & (
  | { kind: "contact"; first: boolean; passing: boolean }
  | { kind: "hit"; sensor: boolean; solid: boolean; impulse: number; approachSpeed: number }
);

type Changes = "applyForce" | "applyTorque" | "setVelocity" | "setDamping" | "remove";

/** All that a rule's callbacks can read and do, by live body. */
export interface BodyAccess<B> extends Pick<Controls<B>, Changes> {
  /** A callback of the rule in this slot starts. With no event, it is `beforeStep`. */
  enter(slot: number, self: B, event?: RuleEvent<B>): void;
  /** It has ended, and asked for this change to its contact. */
  leave(change?: ContactChange): void;
  read(body: B): Kinematics;
  massOf(body: B): number;
  dataOf(body: B): RuleData;
  isRemoved(body: B): boolean;
  /** The rule has named a body. */
  reach(body: B): void;
  near(point: Vec, radius: number): readonly B[];
  launch(body: B, launch: Launched): void;
  release(body: B): void;
}
