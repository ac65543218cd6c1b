import type { ShadowHost } from "truearc/adapter";
import type { Body, Constraint } from "../engine/internals.js";
import type { MatterView } from "../world/view.js";

/** The bodies, pairs and constraints in a shadow's engine: some of the world's, or all. Methods take copies. */
export interface BodySet {
  open(view: MatterView, movers: readonly Body[], host: ShadowHost<Body>): void;
  close(): void;
  /** The live bodies behind the movers that are in the world, in its order. */
  bodies(): readonly Body[];
  has(copy: Body): boolean;
  /** Each of these does what `Composite.add` or `Composite.remove` would. */
  bringIn(copy: Body): void;
  remove(copy: Body): void;
  removeJoints(copy: Body, joints: Constraint[]): void;
  /** Called as collision detection starts. */
  detecting(): void;
}
