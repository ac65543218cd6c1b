import type { ContactPoint } from "../math/outline.js";

/** Works out where a contact is, if the engine knows. Good only during the call that it is given to. */
export type Locate = () => ContactPoint | undefined;

/** The force of a contact that has just begun. */
export interface Impact {
  /**
   * Starts at 0. Before the step ends, the adapter adds the normal impulse that the contact gave in
   * it, as a positive number in the units of a launch's `impulse`.
   */
  impulse: number;
  /** The core works this out from `read` as the contact begins. An adapter that knows better may overwrite it. */
  approachSpeed: number;
  /** An adapter that calls `began` after `solving` clears this for a contact that was let pass. */
  solid: boolean;
}

/** What rules do to one contact. It holds for one step, and leaves no trace in the next. */
export interface ContactChange {
  /** Switches the contact off. */
  pass: boolean;
  friction?: number;
  restitution?: number;
  /** Friction brings b's velocity relative to a's to this, along (normal.y, -normal.x). */
  surfaceSpeed?: number;
}

/** Hears the contacts of a live world or a shadow. Its arguments are always live bodies. */
export interface ContactListener<B> {
  /**
   * To be called as each contact begins, before it is solved, even where the engine has no event for
   * it. It gives an Impact if one is wanted.
   */
  began(a: B, b: B, sensor: boolean, locate: Locate): Impact | undefined;
  /**
   * If present, to be called for each solid contact in each step, after `began` and before it is solved.
   * An engine that tells of contacts only when the step is over calls `began` then, and gives `first` here.
   */
  solving?(a: B, b: B, locate: Locate, first?: boolean): ContactChange | undefined;
  /** Whether `solving` has anything to do for two bodies. For an adapter that has to look for contacts. */
  solves?(a: B, b: B): boolean;
}
