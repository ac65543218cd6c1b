import type { Stepper } from "./flight/stepper.js";
import type { Kinematics } from "./flight/track.js";
import type { Launched } from "./launch.js";
import type { Vec } from "./vector.js";

/** An axis-aligned box. */
export type Box = [minX: number, minY: number, maxX: number, maxY: number];

/** A shape in world space: a point, a line or a polygon, thickened by `radius`. */
export interface Outline {
  points: Vec[];
  radius: number;
  /** True for a filled polygon, false for an open line. */
  closed: boolean;
}

/** Where two bodies touch. The normal points from the first toward the second. */
export interface Spot {
  point: Vec;
  normal: Vec;
}

/** How a body will answer a new velocity v: the coming step moves it by `carry * v + drift`. */
export interface Response {
  carry: number;
  drift: Vec;
  /** The same as `carry`, for the angle. */
  spinCarry: number;
  /** The change of velocity that a unit force is worth. Infinity for a kinematic body. */
  perForce: number;
}

/** What the core does to bodies. The live world and a shadow offer it alike. */
export interface Controls<B> {
  read(body: B): Kinematics;
  /** Asked inside the `before` hook. */
  response(body: B, simulatedSeconds: number): Response;
  /** Sets the velocity for the coming step, and the spin if one is given. Keeps the body awake. */
  drive(body: B, velocity: Vec, spin?: number): void;
  /** Brings a driven body to rest. */
  halt(body: B): void;
}

/** Called around each step of the live world, sub-steps included. */
export interface StepHooks {
  /** The step's length in seconds, and the seconds that it simulates, which a time scale alters. */
  before(timestep: number, simulatedSeconds: number): void;
  /** Runs ahead of the game's own listeners. */
  after(): void;
}

/** All that the core needs from an engine, bound to one live world. `B` is its body type. */
export interface Adapter<B> extends Controls<B> {
  /** The live world. Handles on the same world share their hooks. */
  readonly world: object;
  /** World units per second in one unit of the engine's velocity. */
  readonly speedUnit: number;
  /** The longest move that the engine allows in one step, if it has such a cap. */
  maxTranslation?(): number;
  /** The body that a user's value stands for, or undefined if it is none. */
  toBody(value: unknown): B | undefined;
  /** "out" is a body that a launch would add; "foreign" one that it cannot. */
  membership(body: B): "in" | "out" | "foreign";
  /** Throws if the engine could not fly this body so. Changes nothing. */
  check(body: B, launch?: Launched): void;
  /** The length of the next step, in seconds, or undefined if nothing tells it. */
  timestep(): number | undefined;
  /** True while a step has begun to move things and has not finished. */
  midStep(): boolean;
  /** Hooks into the engine's step. Returns the function that unhooks. */
  hook(hooks: StepHooks): () => void;
  /** Describes a live body, or a shadow's copy, as it would be after the launch. */
  stepper(body: B, launch?: Launched): Stepper;
  /** Launches a live body. */
  launch(body: B, launch: Launched): void;
  /** False for a body that no velocity moves. */
  drivable(body: B): boolean;
  /** Inside the `before` hook, the body as it was when the step began. */
  entering(body: B): Kinematics;
  /** The bodies that were in solid contact with this one in the last step. */
  touching(body: B): B[];
  /** The body's solid shapes, or with `sensors` all of them. */
  outlines(body: B, sensors?: boolean): Outline[];
  /** Looks at the live world as it is now. */
  survey(): Scene<B>;
  /** Makes an empty shadow world. The core pools them. */
  createShadow(): Shadow<B>;
}

/**
 * What a body does if nothing comes near it. "fixed" and "asleep" ones stay exactly as they are;
 * an "awake" one may turn out to be settled; a "restless" one always has to be simulated.
 */
export type Activity = "fixed" | "asleep" | "awake" | "restless";

/** A read-only look at the live world, good until it next changes. */
export interface Scene<B> {
  /** Every body. */
  bodies: readonly B[];
  /** True if all bodies affect each other, so that none can be left out. */
  coupled: boolean;
  /** How far beyond its shapes a body's broadphase box may reach, motion apart. */
  slack: number;
  /** How far one step carries a body, per unit of velocity and leaving damping aside. */
  stepPerSpeed: number;
  /** A hash of the world's settings. */
  signature(): number;
  /** A hash of all that decides how a body collides and rests, but for its pose. */
  signatureOf(body: B): number;
  activity(body: B): Activity;
  bounds(body: B): Box;
  /**
   * How far any part of an awake body may move and stay inside `box`, which is its bounds, with no
   * effect on the order of the broadphase.
   */
  leeway(body: B, box: Box): number;
  /** Visits the bodies whose boxes meet `box`, some perhaps more than once. */
  near(box: Box, visit: (body: B) => void): void;
  /** Visits the bodies that have to be simulated with this one wherever they are. */
  links(body: B, visit: (body: B) => void): void;
}

/** What a shadow asks of the core, and tells it, while it steps. All bodies are live ones. */
export interface ShadowHost<B> {
  /** The body that is being predicted. */
  readonly subject?: B;
  /** To be called for each body that the broadphase is about to reach. It may call `add`. */
  meet(body: B): void;
  /** To be called in each step, where the live world calls its `before` hook. */
  beforeStep(simulatedSeconds: number): void;
  /** Whether these two pass through each other as if a filter said so. */
  ignores?(a: B, b: B): boolean;
  /** To be called for each begin-contact event. */
  began(a: B, b: B, sensor: boolean, spot: () => Spot | undefined): void;
  /** If present, to be called for a solid contact that begins with no event from the engine. */
  beganSilently?(a: B, b: B, spot: () => Spot | undefined): void;
  /** If present, asked for each solid contact in each step. True switches the contact off. */
  passes?(a: B, b: B, spot: () => Spot | undefined): boolean;
}

/** A private world of the host engine that holds copies of some live bodies. */
export interface Shadow<B> extends Controls<B> {
  /** Copies the world's settings and `movers`, with their contacts and joints. */
  open(scene: Scene<B>, movers: readonly B[], host: ShadowHost<B>): void;
  /** Copies in a fixed body, at any point of any step. */
  add(body: B): void;
  /** The copy of a live body. The methods below, and those of Controls, take copies. */
  copyOf(body: B): B;
  launch(copy: B, launch: Launched): void;
  /** Applies a force at the centre of mass, as a game does before a step. */
  push(copy: B, force: Vec): void;
  /** Drops the body's joints, or only those by which a pointer drags it. */
  release(copy: B, pointerOnly: boolean): void;
  remove(copy: B): void;
  /**
   * Takes the only mover through a step of free flight that the stepper has worked out, keeping up
   * just what later contacts depend on. False, with nothing done, if this step needs the solver.
   */
  glide(copy: B, next: Kinematics): boolean;
  /** One step of the engine's own solver. */
  step(): void;
  /** Empties the shadow, so that it can be opened again. */
  close(): void;
}
