import { ANGLE, FORCE, SETTINGS, VELOCITY } from "./reading.js";
import { FRAME_STEPS } from "./rhythm.js";
import type { Series } from "./series.js";
import type { Edit, Law, Steady } from "./steady.js";

/** What the game is taken to go on doing to one number of a body. */
export interface Habit {
  /** The number's place in a Reading. */
  index: number;
  /** A launch ends a hold, and all other steering. Pushes and changes of settings go on. */
  kind: "hold" | "steer" | "push" | "setting";
  /** Undefined if its edits are too fitful to foresee. A force's is given the velocity, and gives the force. */
  law?: Law;
  /** True if it may be what `forceEachStep` describes. */
  isForce?: boolean;
  /** True if it has not always been the same, and keeps to no cycle. */
  varies?: boolean;
}

/** What is known of one number of a body, before step `end`. */
interface Evidence {
  index: number;
  series: Series;
  /** The series in which a cycle of this one shows best. */
  guide: Series;
  end: number;
  /** The number as the last step left it, and the edit that the game has made since. */
  left: number;
  pending?: Edit;
  /** Gives the force of gravity on the body, along x or y. */
  weight(axis: number): number;
}

/** A force that is within this share of a body's weight holds it up. */
const WEIGHT = 1e-3;

/** A velocity may have two habits: friction, and a hold for as long as that lasts. */
export function habitsOf(evidence: Evidence): Habit[] {
  const { index, series, guide, end, pending } = evidence;
  const goesOn = series.rhythm.goesOn(end);
  if (index === SETTINGS) {
    // A setting that changes only now and then is part of steering, or of holding a body and letting it go.
    const keepsChanging = series.rhythm.dense && end - series.rhythm.last <= FRAME_STEPS;
    return goesOn ? [{ index, kind: keepsChanging ? "setting" : "steer" }] : [];
  }
  const habits = friction(evidence);
  if (series.isBraking) return habits;

  const steady = goesOn ? series.steady(end, pending) : undefined;
  const cycle = series.cycle(end, guide);
  if (!goesOn && !cycle) return habits;
  const habitOf = index < VELOCITY ? placing : index < FORCE ? speeding : forcing;
  const habit = habitOf(evidence, steady, cycle);
  const setsSpeed = habitOf === speeding && !steady?.isPush;
  const varies = !cycle && !(steady && series.isAlwaysAlike(setsSpeed));
  return [...habits, { index, varies, ...habit }];
}

type Reader = (evidence: Evidence, steady?: Steady, cycle?: Law) => Omit<Habit, "index">;

/** A force or an impulse now and then is no push that goes on: it is how a game launches a body. */
const pushKind = ({ rhythm }: Series) => (rhythm.dense ? "push" : "steer");

const placing: Reader = (_, steady, cycle) => ({
  kind: steady?.isConstant ? "hold" : "steer",
  law: cycle ?? steady?.move(),
});

const speeding: Reader = ({ series }, steady, cycle) => {
  if (steady?.isPush) {
    const each = steady.change;
    const law = steady.law((present) => present + each);
    return { kind: pushKind(series), law, isForce: true };
  }
  return {
    kind: steady?.isConstant && !steady.values[0] ? "hold" : "steer",
    law: cycle ?? steady?.law(() => steady.values[0]),
    isForce: !steady?.isConstant,
  };
};

const forcing: Reader = ({ index, series, left, weight }, steady, cycle) => {
  const load = index < FORCE + ANGLE ? weight(index - FORCE) : 0;
  const last = series.lastValue;
  const kind = Math.abs(last + load) < WEIGHT * Math.abs(load) ? "hold" : pushKind(series);
  const each = steady ? steady.change : 0;
  // Some engines keep a force from step to step, and a copy of the body has what stands.
  const stands = left && left === series.values.at(-1);
  const piling: Law | undefined = steady && ((step) => each * steady.countBy(step));
  return { kind, law: stands ? piling : (cycle ?? steady?.law(() => each)), isForce: true };
};

function friction({ index, series }: Evidence): Habit[] {
  if (!series.brake) return [];
  const { share, gap } = series.brake;
  const { last } = series.rhythm;
  const factor = index < FORCE ? 1 + share : share;
  const law: Law = (step, speed) => ((step - last) % gap ? undefined : factor * speed);
  return [{ index, kind: "push", law, isForce: true }];
}
