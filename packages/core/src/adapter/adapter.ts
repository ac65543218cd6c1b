import type { Reason } from "../flight/doubt.js";
import type { Motion } from "../flight/motion.js";
import type { Stepper } from "../flight/stepper.js";
import type { Kinematics } from "../flight/track.js";
import type { Launched } from "../input/launch.js";
import type { Outline } from "../math/outline.js";
import type { ContactListener } from "./contact-listener.js";
import type { Controls, Membership } from "./controls.js";
import type { GameWatch } from "./game-watch.js";
import type { Shadow } from "./shadow.js";
import type { WorldView } from "./world-view.js";

/**
 * An engine, bound to one live world. The five required members are the flight tier. Each further
 * tier is optional, and a call that needs a missing one throws `unsupported`.
 *
 * `B` is the body type: one persistent object for each body, so an engine that uses ids wraps them.
 * Every `timestep` here is the very number that the engine's own step takes.
 */
export interface Adapter<B> {
  /** The live world. Predictors on the same world share their hooks and rules. */
  readonly world: object;
  /** The body that a user's value stands for, or undefined if it is none. */
  toBody(value: unknown): B | undefined;
  /** The timestep that the game has named, in an option or a setting, if it has. */
  timestep(): number | undefined;
  /**
   * Describes a live body, or a shadow's copy, as it would be after the launch. A Stepper, with the
   * engine's own arithmetic, is the exact flight tier.
   */
  describe(body: B, launch: Launched | undefined, timestep: number): Motion | Stepper;
  /** Launches a live body. */
  launch(body: B, launch: Launched): void;

  /** How many of a timestep's units make a second. Default 1. */
  readonly unitsPerSecond?: number;
  /** What a step costs however few bodies it has, in steps of a lone body. Limits on work count it. Default 0. */
  readonly stepLoad?: number;
  /** The present members of one of the engine's collections, such as a Phaser Group. Undefined for any other value. */
  membersOf?(value: unknown): readonly B[] | undefined;
  /** The game object that a body belongs to, on Phaser. */
  gameObjectOf?(body: B): unknown;
  /** A sentence for the user if the world is gone, as after a scene's restart. Every call then throws `disposed`. */
  ended?(): string | undefined;
  /** Default: every body is "in". */
  membership?(body: B): Membership;
  /** Throws if the engine could not fly this body so. Changes nothing. */
  check?(body: B, launch?: Launched): void;

  readonly copy?: CopyTier<B>;
  /** Needs `copy`. */
  readonly islands?: IslandTier<B>;
  readonly live?: LiveTier<B>;
}

/** Private copies of the world. They give bounces, hits, obstacles and `search`. */
export interface CopyTier<B> {
  /** Every body of the live world. */
  bodies(): readonly B[];
  read(body: B): Kinematics;
  /** The body's solid shapes, or with `sensors` all of them. */
  outlines(body: B, sensors?: boolean): Outline[];
  /** Whether a body never moves. Only asked without the island tier. Default: none is. */
  isFixed?(body: B): boolean;
  /** Makes an empty shadow. The core pools them. */
  createShadow(): Shadow<B>;
}

/** Knowledge of what is near what, so that a shadow can hold part of the world. It gives the speed. */
export interface IslandTier<B> {
  /** Looks at the live world as it is now. The view serves for any body, but `subject` is the one that the call is about. */
  view(timestep: number, subject: B): WorldView<B>;
}

/** Called around each step of the live world, sub-steps included. */
export interface StepHooks {
  /**
   * Runs before the engine has applied anything, and after the game's own listeners.
   * `simulatedSeconds` is the step's length after any time scale.
   */
  before(timestep: number, simulatedSeconds: number): void;
  /** Runs when bodies may be added and removed again, and ahead of the game's own listeners. */
  after(): void;
}

/** A hand in the live world's steps. It gives `follow`, `watch` and rules. */
export interface LiveTier<B> {
  readonly controls: Controls<B>;
  /** World units per second in one unit of the engine's velocity. */
  readonly speedUnit: number;
  /** The longest move that the engine allows in one step, if it has such a cap. */
  maxTranslation?(): number;
  /** The timestep of the engine's last step, if it has taken one. */
  lastTimestep(): number | undefined;
  /** A sentence on how a game on this engine gets a fixed timestep, for the Miss "timestep". */
  readonly timestepAdvice?: string;
  /** True while a step has begun to move things and has not finished. */
  midStep(): boolean;
  /** The first of the coming steps that may differ whatever the path, as by how it falls into frames, and why. */
  doubtAhead?(): { step: number; reason: Reason } | undefined;
  /** Without it, what the game itself does to bodies is not seen. */
  readonly game?: GameWatch<B>;
  /** Hooks into the engine's step. Returns the function that unhooks. */
  hook(hooks: StepHooks): () => void;
  /**
   * Reports the live world's contacts just as a shadow reports its own, until the returned function
   * is called. Only rules use it, and one listener at a time.
   */
  listen?(listener: ContactListener<B>): () => void;
  /** False for a body that no velocity moves. */
  drivable(body: B): boolean;
  /** The bodies that were in solid contact with this one in the last step. */
  touching(body: B): B[];
}
