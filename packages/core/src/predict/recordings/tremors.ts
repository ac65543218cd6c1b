import type { Survey } from "../survey.js";
import type { RecordedIsland } from "./islands.js";
import { GONE, type RecordedBody, type Speeds, type Tremor } from "./recorded-body.js";

const NONE: never[] = [];

/** A body only trembles if it moves by less than this share of its size in a step. */
const TREMBLING = 2e-6;

/** It has to do so for this many recorded steps, and be no more than this much faster in their second half. */
const FEWEST_STEPS = 64;
const MOST_GROWTH = 1.5;

/** Those steps answer for paths this many times as long, up to a limit. */
const TRUST = 3;
const LONGEST_PATH = 1024;

/** The live body may be this many times as fast, and as far off as this many steps at the recorded speed take it. */
const SPEED_ALLOWANCE = 32;
const DRIFT_STEPS = 4096;

/** It is given room to go this many times as fast again: what it would, were it to grow so for all that it is trusted. */
const STRAY = MOST_GROWTH ** (2 * TRUST);

/** An island that did not stay at rest is recorded for this many steps before it may rest again, and then twice as many. */
const FIRST_WAIT = 64;

/** What is known of bodies that come to rest within a recording. */
export interface Rest<B> {
  until: number;
  strayOf(member: RecordedBody<B>): number;
}

const holds = (offset: number, speed: number, mean: number, perStep: number) =>
  Math.abs(speed) <= SPEED_ALLOWANCE * mean && Math.abs(offset) <= DRIFT_STEPS * perStep * mean;

/** Whether a live body is still trembling as it was. A way in which it did not move at all allows nothing. */
export function keepsTo<B>({ handle, scene }: Survey<B>, body: B, tremor: Tremor): boolean {
  const { state, perStep } = tremor;
  const live = handle.copy.read(body);
  return (
    holds(live.x - state.x, live.vx, state.vx, perStep) &&
    holds(live.y - state.y, live.vy, state.vy, perStep) &&
    holds(live.angle - state.angle, live.spin, state.spin, perStep) &&
    !handle.world.drivers.has(body) &&
    scene.fingerprints?.apartFromMotion?.(body) === tremor.fingerprint
  );
}

/**
 * Finds the islands that repeat themselves but for their last bits, as bodies at rest do where rounding keeps
 * them from settling. Such an island stays where it is, though its recording no longer has its exact states.
 */
export class Tremors<B> {
  /** The islands that are taken to be at rest, each with the most steps ahead that this holds for. */
  private readonly trusted = new Map<RecordedIsland<B>, number>();
  /** No island's trust is shorter than this. */
  private shortest = Infinity;
  private readonly waits = new WeakMap<object, { until: number; steps: number }>();

  /** Takes an island to be at rest from now on if it only trembles up to `end`, which serves paths of `horizon` steps. */
  settle(survey: Survey<B>, island: RecordedIsland<B>, end: number, horizon: number): boolean {
    const { now, scene } = survey;
    const { members } = island;
    const trust = Math.min(TRUST * (end - now), LONGEST_PATH);
    if (!scene.fingerprints?.apartFromMotion || end - now < FEWEST_STEPS || trust < horizon)
      return false;
    const isFree = (body: B) => (this.waits.get(body as object)?.until ?? now) <= now;
    if (!members.every((member) => trembles(survey, member, now, end) && isFree(member.body)))
      return false;
    for (const member of members) {
      const speeds = member.meanSpeeds(now, end);
      member.tremor = {
        state: { ...member.stateAt(now), ...speeds },
        fingerprint: scene.fingerprints.apartFromMotion(member.body),
        perStep: perStepOf(survey),
      };
      member.trail.freeze(now + 1, end, strayOf(survey, member.body, speeds, trust));
    }
    island.cycle = { since: now, period: 1 };
    this.trusted.set(island, trust);
    this.shortest = Math.min(this.shortest, trust);
    return true;
  }

  /** The islands that are not known to stay put for this many steps. */
  outlastedBy(steps: number): RecordedIsland<B>[] {
    if (steps <= this.shortest) return NONE;
    const outlasted: RecordedIsland<B>[] = [];
    this.shortest = Infinity;
    for (const [island, trust] of this.trusted) {
      if (trust < steps) outlasted.push(island);
      else this.shortest = Math.min(this.shortest, trust);
    }
    return outlasted;
  }

  /** Keeps some bodies from being taken to be at rest for a while, since their exact states are wanted. */
  spare(bodies: readonly B[], now: number): void {
    for (const body of bodies) {
      const { until = now, steps = FIRST_WAIT / 2 } = this.waits.get(body as object) ?? {};
      if (until < now + FIRST_WAIT)
        this.waits.set(body as object, { until: now + 2 * FIRST_WAIT, steps });
    }
  }

  /** To be called for each island that is discarded. */
  forget(island: RecordedIsland<B>, now: number): void {
    if (!this.trusted.delete(island)) return;
    for (const body of island) {
      const steps = 2 * (this.waits.get(body as object)?.steps ?? FIRST_WAIT / 2);
      this.waits.set(body as object, { until: now + steps, steps });
    }
  }

  clear(): void {
    this.trusted.clear();
  }
}

/**
 * If these bodies only tremble in the last steps up to `end`, how far each may stray from then on, and up to which step.
 * A recording that no later call will use can stop there.
 */
export function comingToRest<B>(
  survey: Survey<B>,
  members: ReadonlyMap<B, RecordedBody<B>>,
  end: number,
): Rest<B> | undefined {
  const from = end - FEWEST_STEPS;
  if (from < survey.now || !survey.scene.fingerprints?.apartFromMotion) return undefined;
  for (const member of members.values()) if (!trembles(survey, member, from, end)) return undefined;
  const trust = TRUST * FEWEST_STEPS;
  return {
    until: from + trust,
    strayOf: (member) => strayOf(survey, member.body, member.meanSpeeds(from, end), trust),
  };
}

function trembles<B>(
  survey: Survey<B>,
  member: RecordedBody<B>,
  from: number,
  to: number,
): boolean {
  const { handle } = survey;
  const { body } = member;
  // Most bodies are plainly moving.
  if (!member.trail.shiftsAtMost(TREMBLING * (to - from), from + 1, to)) return false;
  if (member.lastTouch > from || member.lastCall > from || member.fingerprintAt(to) === GONE)
    return false;
  if (handle.membership(body) !== "in" || handle.world.drivers.has(body)) return false;
  const { short, long } = sidesOf(survey, body);
  const limit = (TREMBLING * short) / perStepOf(survey);
  const middle = (from + to) >> 1;
  const [early, late] = [member.meanSpeeds(from, middle), member.meanSpeeds(middle + 1, to)];
  const calm = (first: number, second: number, most: number) =>
    Math.max(first, second) <= most && second <= MOST_GROWTH * first;
  return (
    calm(early.vx, late.vx, limit) &&
    calm(early.vy, late.vy, limit) &&
    calm(early.spin, late.spin, limit / long)
  );
}

function strayOf<B>(survey: Survey<B>, body: B, { vx, vy, spin }: Speeds, trust: number): number {
  const pace = perStepOf(survey) * (vx + vy + spin * sidesOf(survey, body).long);
  return pace * (DRIFT_STEPS + STRAY * SPEED_ALLOWANCE * trust);
}

function perStepOf<B>({ handle, scene }: Survey<B>): number {
  return handle.seconds(scene.timestep) * (handle.adapter.live?.speedUnit ?? 1);
}

function sidesOf<B>({ scene }: Survey<B>, body: B): { short: number; long: number } {
  const [minX, minY, maxX, maxY] = scene.bounds(body);
  return { short: Math.min(maxX - minX, maxY - minY), long: Math.max(maxX - minX, maxY - minY) };
}
