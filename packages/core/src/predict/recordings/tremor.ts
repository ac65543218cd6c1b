// Rounding can keep a body at rest from ever repeating a state. These tell such trembling from slow motion.
import type { GameView } from "../game-view.js";
import { GONE, type RecordedBody, type Speeds, type Tremor } from "./recorded-body.js";

/** A body only trembles if it moves by less than this share of its size in a step. */
const TREMBLING = 2e-6;

/** It has to do so for this many recorded steps, and be no more than this much faster in their second half. */
export const FEWEST_STEPS = 64;
const MOST_GROWTH = 1.5;

/** That half has to take it no further than this many of its steps would. One that creeps may reach an edge. */
const CREEP_STEPS = 4;

/** Those steps answer for this many times as many. */
export const TRUST = 3;

/** The live body may be this many times as fast, and as far off as this many of its steps would take it. */
const SPEED_ALLOWANCE = 32;
const OFFSET_STEPS = 64;

/** It is given room to go this many times as fast again: what it would, were it to grow so for all that it is trusted. */
const STRAY = MOST_GROWTH ** (2 * TRUST);

/** Whether a body only trembles in some of its recorded steps. */
export function trembles<B>(
  game: GameView<B>,
  member: RecordedBody<B>,
  from: number,
  to: number,
): boolean {
  const { binding } = game;
  const { body } = member;
  const middle = (from + to) >> 1;
  // Most bodies are plainly moving.
  if (!member.swept.shiftsAtMost(TREMBLING * CREEP_STEPS, middle, to)) return false;
  if (member.lastTouch > from || member.lastCall > from || member.fingerprintAt(to) === GONE)
    return false;
  if (binding.membership(body) !== "in" || binding.world.drivers.has(body)) return false;
  const { short, long } = sidesOf(game, body);
  const { perStep } = game;
  const [early, late] = [member.meanSpeeds(from, middle), member.meanSpeeds(middle + 1, to)];
  const [first, last] = [member.stateAt(middle), member.stateAt(to)];
  const isCalm = (speed: keyof Speeds, shift: number, lever: number) => {
    const stride = perStep * Math.max(early[speed], late[speed]);
    return (
      lever * stride <= TREMBLING * short &&
      late[speed] <= MOST_GROWTH * early[speed] &&
      Math.abs(shift) <= CREEP_STEPS * stride
    );
  };
  return (
    long < Infinity &&
    isCalm("vx", last.x - first.x, 1) &&
    isCalm("vy", last.y - first.y, 1) &&
    isCalm("spin", last.angle - first.angle, long)
  );
}

/** How far a body that trembles at these speeds is allowed to stray in the steps that it is trusted for. */
export function strayOf<B>(
  game: GameView<B>,
  body: B,
  { vx, vy, spin }: Speeds,
  trust: number,
): number {
  const stride = game.perStep * (vx + vy + spin * sidesOf(game, body).long);
  return stride * (OFFSET_STEPS + STRAY * SPEED_ALLOWANCE * trust);
}

const isWithin = (offset: number, speed: number, mean: number, perStep: number) =>
  Math.abs(speed) <= SPEED_ALLOWANCE * mean && Math.abs(offset) <= OFFSET_STEPS * perStep * mean;

/** Whether a live body is still trembling as it was. A way in which it did not move at all allows nothing. */
export function keepsTo<B>({ binding, view }: GameView<B>, body: B, tremor: Tremor): boolean {
  const { pose, speeds, perStep } = tremor;
  const live = binding.copy.read(body);
  return (
    isWithin(live.x - pose.x, live.vx, speeds.vx, perStep) &&
    isWithin(live.y - pose.y, live.vy, speeds.vy, perStep) &&
    isWithin(live.angle - pose.angle, live.spin, speeds.spin, perStep) &&
    !binding.world.drivers.has(body) &&
    view.fingerprints?.apartFromMotion?.(body) === tremor.fingerprint
  );
}

function sidesOf<B>({ view }: GameView<B>, body: B): { short: number; long: number } {
  const [minX, minY, maxX, maxY] = view.bounds(body);
  return { short: Math.min(maxX - minX, maxY - minY), long: Math.max(maxX - minX, maxY - minY) };
}
