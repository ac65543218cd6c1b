import type { Vec } from "truearc";
import type { Pen } from "./pen.ts";
import type { Stage } from "./stage.ts";

/** What the page's controls are set to. */
export interface Settings {
  /** Downward, in m/s². */
  gravity: number;
  /** How fast speed decays, per second. */
  damping: number;
  /** To the right, in m/s². */
  wind: number;
  /** Engine steps per second. */
  rate: number;
  /** The value of the scene's own control: one of its choices, or "on" or "off". */
  option: string;
}

/** A running scene. Points are in board pixels. */
export interface Play {
  press?(point: Vec): void;
  /** The pointer has moved, pressed or not. */
  move?(point: Vec, pressed: boolean): void;
  release?(point: Vec): void;
  /** The press has ended with no release, as when the system takes a touch away. */
  cancel?(): void;
  /**
   * A setting has changed, so no earlier path holds: predict again, or start the shot again.
   * `flying` is true if a checked path had steps left.
   */
  retune(flying: boolean): void;
  /** Called once a frame, after the frame's engine steps. */
  update?(): void;
  /** Draws behind the bodies. */
  backdrop?(pen: Pen): void;
  /** Draws over the bodies. */
  draw(pen: Pen): void;
  /** The scene is being left. */
  dispose?(): void;
}

export interface Scene {
  title: string;
  /** What to do, in a sentence or two. */
  hint: string;
  /** A control of the scene's own: a list of choices, or a switch if there are none. */
  option?: { label: string; choices?: string[] };
  /** Settings that mean nothing here, and count as 0. */
  without?: ("gravity" | "wind")[];
  start<B>(stage: Stage<B>): Play;
}
