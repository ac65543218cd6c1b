import type { GameView } from "../game-view.js";
import { coverageOf, liveFingerprint } from "./agreement.js";
import { RecordedBody } from "./recorded-body.js";

/** Makes the members of a new recording, each with its present state and room for some steps. */
export function enrol<B>(
  game: GameView<B>,
  bodies: ReadonlySet<B>,
  steps: number,
): Map<B, RecordedBody<B>> {
  const { binding, view, now } = game;
  const members = new Map<B, RecordedBody<B>>();
  for (const body of bodies) {
    const home = game.isFixed(body) ? view.bounds(body) : undefined;
    const member = new RecordedBody(body, home, coverageOf(game, body), steps);
    const membership = binding.membership(body);
    const fingerprint = liveFingerprint(game, body, membership);
    if (membership === "out") member.absent = fingerprint;
    member.put(now, binding.copy.read(body), fingerprint, now);
    members.set(body, member);
  }
  return members;
}
