import type { Launch } from "../input/launch.js";
import type { Vec, VecLike } from "../math/vector.js";

/** What rules keep for one body. A prediction works on a deep copy, in which bodies stay themselves. */
// biome-ignore lint/suspicious/noExplicitAny: the game decides what it holds, and reads it back without casts.
export type RuleData = Record<string, any>;

/** A Phaser Group or a Matter Composite. */
type Collection = { getChildren(): unknown } | { bodies: unknown; composites: unknown };

/** Some bodies: one, an array, a Set, a Phaser Group or a Matter Composite. An array or a Set may hold the last two. */
export type Bodies<In> =
  In | Collection | readonly (In | Collection)[] | ReadonlySet<In | Collection>;

type GameObjectOf<B> = B extends { gameObject?: infer G } ? G : undefined;

/**
 * A body as a rule sees it: the live body in the live world, and its copy in a prediction. Units are
 * those of a launch. It is good only during the callback that got it.
 */
export interface Actor<B = unknown, Data = RuleData> {
  /** Always the live body, for telling Actors apart. Do not read its motion or change it. */
  readonly body: B;
  /** On Phaser, the live sprite or other game object of the body. Change it only under `if (world.live)`. */
  readonly gameObject: GameObjectOf<B>;
  /** The centre of mass. */
  readonly position: Vec;
  readonly velocity: Vec;
  readonly angle: number;
  readonly angularVelocity: number;
  /** Infinity unless the body is dynamic. */
  readonly mass: number;
  /** True if it is not in the world, as when an earlier hit of this step has removed it. */
  readonly removed: boolean;
  /** Empty at first. A prediction works on a copy. */
  readonly data: Data;
  /** Acts for one step, at the centre of mass or at a world point. */
  applyForce(force: VecLike, point?: VecLike): void;
  /** Acts for one step. */
  applyTorque(torque: number): void;
  setVelocity(velocity: VecLike, spin?: number): void;
  /** In the engine's own terms. It stays until it is set again. */
  setDamping(linear: number, angular?: number): void;
  /** As `predictor.launch`, so it also teleports, and brings in a body that is not in the world yet. */
  launch(launch: Launch): void;
  /** Drops the body's joints. */
  release(): void;
  /** Takes the body out of the world. It gets no further calls. */
  remove(): void;
}

/** The world that a rule is running in. */
export interface RuleWorld<B = unknown, In = B, Data = RuleData> {
  /** The steps that have ended since `addRule`, or for a what-if since the launch. */
  readonly step: number;
  /** False in a prediction. Sounds, scores and sprites go under `if (world.live)`. */
  readonly live: boolean;
  actor(body: In): Actor<B, Data>;
  /** The bodies whose centres are within `radius` of a point, nearest first. */
  near(point: VecLike, radius: number): Actor<B, Data>[];
}

/** Two bodies that touch, from the side of `self`. */
interface Meeting<B, Data> {
  readonly self: Actor<B, Data>;
  readonly other: Actor<B, Data>;
  readonly point: Vec;
  /** The unit normal, pointing out of `other`. */
  readonly normal: Vec;
}

/** A solid contact that is about to be solved. Its setters hold for this step only. */
export interface RuleContact<B = unknown, Data = RuleData> extends Meeting<B, Data> {
  /** True in the step in which the contact begins. */
  readonly first: boolean;
  /** True if this rule let the contact pass when it was last asked. */
  readonly passing: boolean;
  /** Switches the contact off. */
  pass(): void;
  setFriction(friction: number): void;
  setRestitution(restitution: number): void;
  /**
   * Makes the surface run like a belt, toward +x (on an upright wall, +y) if positive. It carries
   * the dynamic body, or `other` if both are.
   */
  setSurfaceSpeed(speed: number): void;
}

/** A contact that began in the step that has just ended. */
export interface RuleHit<B = unknown, Data = RuleData> extends Meeting<B, Data> {
  readonly sensor: boolean;
  /** False for a sensor, and for a contact that a rule let pass. */
  readonly solid: boolean;
  /** The impulse along the normal that the contact gave in that step. */
  readonly impulse: number;
  /** The closing speed along the normal before it. */
  readonly approachSpeed: number;
}

/** Game logic that touches physics. truearc runs it alike in the live world and in predictions. */
export interface Rule<B = unknown, In = B, Data = RuleData> {
  /** Each of these is `self` in turn. Default: every dynamic body. A list may be changed later. A test sees the live body, so it must not depend on motion. */
  bodies?: Bodies<In> | ((body: B) => boolean);
  /** As `bodies`, for the `other` of a contact or a hit. Default: every body. */
  others?: Bodies<In> | ((body: B) => boolean);
  /** Before each step, for each of them that is awake. */
  beforeStep?(self: Actor<B, Data>, world: RuleWorld<B, In, Data>): void;
  /** In each step, for each solid contact. Changes to Actors take effect when the step ends. */
  onContact?(contact: RuleContact<B, Data>, world: RuleWorld<B, In, Data>): void;
  /** When the step ends in which a contact began, sensors too. */
  onHit?(hit: RuleHit<B, Data>, world: RuleWorld<B, In, Data>): void;
}
