import { brief } from "../input/error.js";
import type { Hit } from "../predict/path.js";
import type { Miss } from "./shot.js";

/** Why no shot was found, before {@link refuse} has weighed what it claims. */
export interface Refusal<B> extends Omit<Miss<B>, "ok" | "toJSON"> {
  /** True if every launch that is allowed has been ruled out. */
  proved?: boolean;
}

/** The message for a shot that gets there only if the game's code lets it. */
export const UNSURE = "No shot was found that is sure to get there.";

export const TOO_WEAK: Refusal<never> = {
  reason: "out-of-range",
  message: "No roll or slide within the limits gets there.",
};

const SHOWN_DECIMALS = 3;

/** The refusal for a best shot that is stopped. */
export function stoppedBy<B>(hit: Hit<B | null>): Refusal<B> {
  // A coordinate that is zero but for rounding is shown as zero.
  const [x, y] = [hit.point.x, hit.point.y].map((each) => brief(+each.toFixed(SHOWN_DECIMALS)));
  const message = `No clear shot was found. The best is blocked at (${x}, ${y}) in step ${hit.step}.`;
  return { reason: "blocked", message, hit };
}

/**
 * Makes every Miss. "blocked" and "out-of-range" say that no launch gets there, so they stand only
 * where that is proved. `loophole` says how the game's own code may yet let one through.
 */
export function refuse<B>({ proved, ...facts }: Refusal<B>, loophole?: string): Miss<B> {
  const { reason, distance } = facts;
  const claims = reason === "blocked" || reason === "out-of-range";
  let { message } = facts;
  if (distance !== undefined) message += ` The closest shot misses by ${brief(distance)}.`;
  if (claims && !proved && !loophole)
    message += " Not every launch could be ruled out, so one may exist.";
  if (loophole && !message.includes(loophole)) message += ` ${loophole}`;
  const known = Object.entries(facts).filter(([, value]) => value !== undefined);
  return {
    ok: false,
    ...Object.fromEntries(known),
    reason: claims && (!proved || loophole) ? "not-found" : reason,
    message,
  } as Miss<B>;
}
