import type { Reason } from "../flight/doubt.js";
import type { Kinematics, Track } from "../flight/track.js";
import type { Launched } from "../input/launch.js";
import type { Box } from "../math/box.js";
import type { ContactListener } from "./contact-listener.js";
import type { Controls } from "./controls.js";
import type { WorldView } from "./world-view.js";

/** What a shadow asks of the core, and tells it, while it steps. All bodies are live ones. */
export interface ShadowHost<B> extends ContactListener<B> {
  /** The body that is being predicted. A recording has none. */
  readonly subject?: B;
  /** True if the shadow will be stepped on in later frames, so that it cannot read the live world lazily. */
  readonly persistent: boolean;
  /** True if recordings account for all active bodies, so that `meet` need only be told of still ones. */
  readonly stillOnly: boolean;
  /**
   * True if only the subject's contacts are wanted. Of the others, `began` need then only be told of one that carries
   * the subject's push on to a mover that it had not reached, even if those two were touching already.
   */
  readonly subjectOnly?: boolean;
  /** True if the core will ask `Recorder.swept` after each step. */
  readonly traced: boolean;
  /** A contact's details are wanted only if this holds for one of its bodies. It does not change during a run. */
  hears(body: B): boolean;
  /**
   * To be called for each body that the broadphase is about to reach. It calls `add` for a fixed one.
   * Any other that the shadow does not hold is not there, and the core deals with that.
   */
  meet(body: B): void;
  /** Whether these two pass through each other as if a filter said so. */
  ignores?(a: B, b: B): boolean;
  /**
   * Says that the step under way, or in `open` the first, may differ from the live world's. With a `body`, only
   * that one may, and the path is in doubt from where that body could reach it.
   */
  doubt(reason: Reason, body?: B): void;
  /**
   * Says that a listener or callback of the game's would run for a contact in the step under way. That is a doubt
   * about both bodies, unless a rule covers the contact or the game's listeners are trusted.
   */
  listened(a: B, b: B, reason: Reason): void;
  /** Says that the step under way depends on history that `skipStep` does not keep. The run starts again, and skips nothing. */
  needsEveryStep(): void;
  /**
   * Says that the outcome of the step under way depends on a side channel: state that bodies share
   * without touching, such as the order of a broadphase. Any persistent object can stand for one,
   * and a live body for state of its own that only meeting it changes.
   * `body` is a mover that is affected.
   */
  reads(channel: object, body: B): void;
  /** Says that a mover has changed a side channel in the step under way. */
  writes(channel: object, body: B): void;
}

/** A private world of the host engine that holds copies of some live bodies, or of all. */
export interface Shadow<B> {
  /**
   * Copies the world's settings and `movers`, with their contacts and joints. Without the island
   * tier, they are all of its bodies. One that is "out" takes no part until it is launched.
   */
  open(view: WorldView<B>, movers: readonly B[], host: ShadowHost<B>): void;
  /** The copy of a live body. The methods below take copies. */
  copyOf(body: B): B;
  /** It may fill `into` and give that back, which spares a step its garbage. */
  read(copy: B, into?: Kinematics): Kinematics;
  launch(copy: B, launch: Launched): void;
  /** One step of the engine's own solver. */
  step(): void;
  /** Empties the shadow, so that it can be opened again. */
  close(): void;

  /** Gives back what the garbage collector would not. The shadow is closed, and not used again. */
  free?(): void;
  /** The seconds that a step simulates, where a time scale makes them differ from the timestep. */
  simulatedSeconds?(): number;
  /** Called ahead of a step's rules and follows, for what the engine does between two steps. */
  beginStep?(): void;
  /** Without these, no force, rule or follow can act in it. */
  readonly controls?: Controls<B>;
  /**
   * Island tier: copies in a fixed live body, at any point of any step. A persistent shadow that cannot
   * take in one that has changed gives false, and those who met it are recorded again.
   */
  // biome-ignore lint/suspicious/noConfusingVoidType: most shadows have nothing to say.
  add?(body: B): boolean | void;
  /**
   * Island tier: takes the only mover through a step of free flight that the stepper has worked out,
   * keeping up just what later contacts depend on. False, with nothing done, if it needs the solver.
   */
  skipStep?(copy: B, next: Kinematics): boolean;
  /** The same for steps `first` to `last` of a track at once, where no rule has to act between them. */
  skipSpan?(copy: B, track: Track, first: number, last: number): boolean;
  /** Island tier: needed if world views have `fingerprints`. */
  readonly recorder?: Recorder<B>;
}

/** Whatever an adapter makes of it. It is read many times, and never changed. */
export type Checkpoint = object;

/** What a shadow needs in order to be recorded, and to be checked against recordings. */
export interface Recorder<B> {
  /** Fills `box` with all the space in which a mover could have met another body in the last step. */
  swept(copy: B, box: Box): void;
  /** What `Fingerprints.of` will give for the live body when it is in this state. */
  fingerprint(copy: B): number;
  /** What `Fingerprints.channels` will give after this step, if no other body uses them. */
  channels?(): number;
  /** Visits each pair of movers that had a contact or a joint in the last step, as live bodies. */
  links(visit: (a: B, b: B) => void): void;
  /** Stops simulating some movers that have no link to the others, with no effect on those. */
  drop(copies: readonly B[]): void;
  /**
   * Lets a persistent shadow go on in a later frame, with fixed bodies coming from the new world view.
   * `changed` are the bodies that have become fixed, ceased to be, been changed while fixed or left
   * the world. No mover has come near them; the shadow forgets its copies of them.
   */
  resume(view: WorldView<B>, changed: readonly B[]): void;
  /**
   * Copies all movers as they are now, with their contacts and joints, for other shadows to `adopt`. A
   * shot that meets a recorded island late then need not simulate it from the start.
   */
  save?(): Checkpoint;
  /**
   * Between two steps, takes in some movers from another shadow's checkpoint of that very step, so that
   * all goes on as if they had been here from the start. False, with nothing done, if it cannot.
   */
  adopt?(checkpoint: Checkpoint, bodies: readonly B[]): boolean;
}
