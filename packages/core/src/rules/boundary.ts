import type { LiveTier } from "../adapter/adapter.js";
import type { Launch, Launched } from "../input/launch.js";
import type { BodyAccess } from "./body-access.js";
import type { LiveGuard } from "./live-guard.js";

/** What is running on one world that may call the game's code. */
export interface Running<B> {
  /** Counts the paths that are being predicted, one inside another. */
  paths: number;
  /** Counts the callbacks that are running in predictions, one inside another. */
  depth: number;
  /** How the innermost of those reaches bodies. */
  access: BodyAccess<B> | undefined;
  /** True while a rule's `bodies` or `others` test is being asked. */
  testing: boolean;
  /** Protects the live world for as long as the outermost path is being predicted. */
  guard?: LiveGuard<B>;
}

/** Checks the bodies and launches that rules name. */
export interface Boundary<B> {
  readonly running: Running<B>;
  readonly live: LiveTier<B> | undefined;
  body(name: string, value: unknown): B;
  launch(body: B, launch: Launch): Launched | undefined;
  isBody(value: unknown): boolean;
  /** The present members of one of the engine's collections. Undefined for any other value. */
  members(value: unknown): readonly B[] | undefined;
  gameObject(body: B): unknown;
}
