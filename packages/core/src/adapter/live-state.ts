// What protects the live world while the game's own code, such as an override or a plugin, runs in a shadow.
import type { Reason } from "../flight/doubt.js";

/** How an engine's bodies hold their motion. `S` is a saved state, of which a body is one too. */
export interface StateAccess<B extends S, S = B> {
  save(body: B): S;
  /** Gives a body a saved state, or another body's. */
  load(body: B, state: S): void;
}

/**
 * The game's code often compares its arguments with bodies that it closes over, so it has to be given live
 * ones. This gives each live body its copy's state, and returns the function that gives it its own back.
 */
export function lendStates<B extends S, S>(
  access: StateAccess<B, S>,
  copies: Iterable<readonly [live: B, copy: B]>,
): () => void {
  const saved = Array.from(copies, ([live, copy]) => {
    const own = access.save(live);
    access.load(live, copy);
    return { live, own };
  });
  return () => {
    for (const { live, own } of saved) access.load(live, own);
  };
}

const MOVED_LIVE_BODY: Reason = {
  cause: "game-code",
  message:
    "An override or a plugin moves a live body when it is called on a copy. That was undone. Have it use only the bodies that it is given, or write it as a rule.",
  barsShots: true,
};

/**
 * Saves some live bodies, ahead of game code that may push or move one that it closes over. The returned
 * function puts back any that has changed, and then raises the doubt. Call it in a `finally`.
 */
export function guardLive<B extends S, S>(
  access: StateAccess<B, S> & { isSame(body: B, state: S): boolean },
  bodies: Iterable<B>,
  host: { doubt(reason: Reason): void },
): () => void {
  const saved = Array.from(bodies, (body) => ({ body, own: access.save(body) }));
  return () => {
    const moved = saved.filter(({ body, own }) => !access.isSame(body, own));
    for (const { body, own } of moved) access.load(body, own);
    if (moved.length) host.doubt(MOVED_LIVE_BODY);
  };
}
