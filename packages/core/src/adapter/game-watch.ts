import type { Kinematics } from "../flight/track.js";
import type { Vec } from "../math/vector.js";

/** Finds, at little cost, the bodies that the game's own code changes between two steps. */
export interface EditScan<B> {
  /** Called when a step has ended, and truearc's rules with it. */
  mark(): void;
  /**
   * Visits each body whose pose, velocity, waiting force or `settingsOf` has changed since. It may visit a few
   * others too, but each is then read in every step for a while.
   */
  since(visit: (body: B) => void): void;
}

/** Called around the game's own contact listeners in the live world, to see whether they change anything. */
export interface ListenerWatch<B> {
  /**
   * The listeners are about to hear of a contact between these. There may be several calls before `after`.
   * `isOld` is true unless the contact has just begun.
   */
  before(a: B, b: B, isOld?: boolean): void;
  /** They have run. `changedContact` is true if they switched a contact off, or changed its settings. */
  after(changedContact?: boolean): void;
}

/**
 * Where a script such as a tween will have taken a body, as an offset from its present pose. The coming step is
 * taken to find the body at `script(seconds of one step)`. An offset of 0 leaves that axis to the engine.
 */
export type Script = (seconds: number) => { x: number; y: number; angle: number };

/** How the core sees what the game itself does, so that predictions carry it on or doubt it. */
export interface GameWatch<B> {
  readonly edits: EditScan<B>;
  /** A body as the game has left it for the coming step, if that is not what `Controls.read` gives. */
  read?(body: B): Kinematics;
  /** The force and torque that the game has put on a live body for the coming step, as `Controls` takes them. */
  forceOn(body: B): Vec & { torque: number };
  /** A cheap number that changes with the world's settings, such as gravity and the time scale. */
  settings(): number;
  /** The same for a body's own settings, such as its damping, gravity scale and size. No step may change it. */
  settingsOf?(body: B): number;
  /** The bodies that the game has scripted ahead. One whose script cannot be read has none. */
  scripts?(): ReadonlyMap<B, Script | undefined>;
  /** Only for `trustListeners`. Returns the function that stops watching. */
  watchListeners?(watch: ListenerWatch<B>): () => void;
}

/**
 * An EditScan that looks at every body twice in each step, or once if it `isStatic`, so that no step changes it.
 * `digest` has to be very cheap: a sum of a body's pose, velocity and waiting force, each with its own irrational
 * weight, will do.
 */
export function editScan<B>(
  bodies: () => readonly B[],
  digest: (body: B) => number,
  isStatic?: (body: B) => boolean,
): EditScan<B> {
  const marked: B[] = [];
  let digests = new Float64Array(0);
  /** 1 for a static body whose digest is up to date. */
  let known = new Uint8Array(0);
  return {
    mark() {
      const all = bodies();
      if (digests.length < all.length) {
        digests = new Float64Array(2 * all.length);
        known = new Uint8Array(digests.length);
      }
      if (marked.length > all.length) marked.length = all.length;
      for (let i = 0; i < all.length; i++) {
        const body = all[i];
        if (marked[i] !== body) marked[i] = body;
        else if (known[i]) continue;
        digests[i] = digest(body);
        known[i] = isStatic?.(body) ? 1 : 0;
      }
    },
    since(visit) {
      for (let i = 0; i < marked.length; i++) {
        if (digest(marked[i]) === digests[i]) continue;
        known[i] = 0;
        visit(marked[i]);
      }
    },
  };
}
