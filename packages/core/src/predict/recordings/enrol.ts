import { clock } from "../deadline.js";
import type { GameView } from "../game-view.js";
import { coverageOf, liveFingerprint } from "./agreement.js";
import type { Pace } from "./pace.js";
import { RecordedBody } from "./recorded-body.js";

/** The clock is read after this many bodies. */
const BATCH = 32;

/** Copying the bodies into a shadow and taking the first steps is at least this many times the work of enrolling them. */
const REST_OF_OPENING = 3;

/**
 * Makes the members of a new recording, each with its present state and room for some steps. Undefined
 * if the time that this takes shows that the call has too little for the recording.
 */
export function enrol<B>(
  game: GameView<B>,
  bodies: ReadonlySet<B>,
  steps: number,
  pace: Pace,
): Map<B, RecordedBody<B>> | undefined {
  const { binding, view, now } = game;
  const members = new Map<B, RecordedBody<B>>();
  let start = 0;
  for (const body of bodies) {
    const home = game.isFixed(body) ? view.bounds(body) : undefined;
    const member = new RecordedBody(body, home, coverageOf(game, body), steps);
    const membership = binding.membership(body);
    const fingerprint = liveFingerprint(game, body, membership);
    if (membership === "out") member.absent = fingerprint;
    member.put(now, binding.copy.read(body), fingerprint, now);
    const { size } = members.set(body, member);
    // The first fingerprint may index all contacts.
    if (size === 1) start = clock();
    if (size % BATCH) continue;
    const left = (1 + REST_OF_OPENING) * bodies.size - size;
    if (!pace.claim(((clock() - start) / size) * left)) return undefined;
  }
  return members;
}
