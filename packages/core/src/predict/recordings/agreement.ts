import type { Membership } from "../../adapter/controls.js";
import { fingerprint } from "../../adapter/fingerprint.js";
import type { Fingerprints } from "../../adapter/world-view.js";
import { distance, norm } from "../../math/vector.js";
import type { Driver } from "../../rules/driver.js";
import type { GameView } from "../game-view.js";
import { GONE, type RecordedBody } from "./recorded-body.js";
import { keepsTo } from "./tremor.js";

/** Under a varying timestep, a body may be this share of its size away from its recording. */
const NEAR_ENOUGH = 0.2;

/** There, a difference of velocity counts for the distance that it makes in this many seconds. */
const LOOK_AHEAD_SECONDS = 0.1;

/** A hash of what the game is expected to do to a body by hand, and of which rules would be called for it. */
export function coverageOf<B>({ rules, habits, forced, binding }: GameView<B>, body: B): number {
  const key = habits.size ? habits.get(body)?.key : undefined;
  let coverage = key?.reduce((hash, each) => hash.add(each), fingerprint).take() ?? 0;
  if (body === forced) coverage = ~coverage;
  if (!rules.length) return coverage;
  const dynamic = binding.adapter.live?.controls.isDynamic(body) ?? true;
  // A rule's test is the game's code, which may itself take fingerprints by predicting.
  for (let slot = 0; slot < rules.length; slot++) {
    const { beforeStep, onContact, onHit } = rules[slot];
    const [covered, met] = [rules[slot].covers(body, dynamic), rules[slot].meets(body)];
    if (!covered && met) continue;
    coverage = fingerprint
      .add(coverage)
      .add(slot)
      .flag(covered)
      .flag(met)
      .flag(beforeStep)
      .flag(onContact)
      .flag(onHit)
      .take();
  }
  return coverage;
}

/** A hash of the world's settings. Recordings hold the doubts of contacts that listeners hear, unless those are trusted. */
export function settingsOf<B>({ view, binding }: GameView<B>): number {
  return (view.fingerprints as Fingerprints<B>).settings() + Number(binding.trustsListeners);
}

/** The engine's fingerprint of a body, together with its place on a route that it follows. */
export function withDriver<B>(own: number, driver: Driver<B> | undefined): number {
  return driver ? fingerprint.add(own).identity(driver.plan).add(driver.time).take() : own;
}

/** The fingerprint that a recording has to hold for a live body's present step. */
export function liveFingerprint<B>(
  { view, binding, forced }: GameView<B>,
  body: B,
  membership: Membership,
): number {
  if (membership === "foreign") return GONE;
  const own = (view.fingerprints as Fingerprints<B>).of(body, body === forced);
  const { drivers } = binding.world;
  if (membership === "out") return fingerprint.add(own).take();
  return drivers.size ? withDriver(own, drivers.get(body)) : own;
}

/** Whether a live body is just as its recording says. */
export function agrees<B>(game: GameView<B>, member: RecordedBody<B>, wobbles: boolean): boolean {
  const { body, tremor } = member;
  const { binding, now } = game;
  const expected = member.fingerprintAt(now);
  if (expected === GONE) return binding.membership(body) !== "in";
  const membership = binding.membership(body);
  if (membership === "foreign" || coverageOf(game, body) !== member.coverage) return false;
  const same = tremor
    ? membership === "in" && keepsTo(game, body, tremor)
    : liveFingerprint(game, body, membership) === expected;
  if (same || !wobbles) return same;

  // No path is exact under a varying timestep, so a recording that is nearly right will do.
  if (membership !== "in") return false;
  const [live, recorded] = [binding.copy.read(body), member.stateAt(now)];
  const [minX, minY, maxX, maxY] = game.view.bounds(body);
  const speedUnit = binding.adapter.live?.speedUnit ?? 1;
  const parting = speedUnit * norm(live.vx - recorded.vx, live.vy - recorded.vy);
  const off = distance(live, recorded) + LOOK_AHEAD_SECONDS * parting;
  return off <= NEAR_ENOUGH * Math.min(maxX - minX, maxY - minY);
}
