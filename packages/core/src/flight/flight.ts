import { readNumber } from "../input/read.js";
import { dot, norm, type Vec } from "../math/vector.js";
import { crossingIn, crossingsUpTo, type Line, readLine } from "./line.js";
import { accelerationOf, type ExternalForce, type Stepper, upOf } from "./stepper.js";
import { timeline } from "./timeline.js";
import { type State, toState } from "./track.js";
import { turningStep } from "./weights.js";

/** A flight with no obstacles and no end, correct to within the engine's rounding. */
export interface Flight {
  /** The state at any step, whole or fractional. */
  at(step: number): State;
  /** The highest state. Null with no gravity, or if the body rises for ever. */
  readonly apex: State | null;
  /** Where the body comes to rest. Null if it never does. */
  readonly rest: Vec | null;
  /** The fractional steps after the launch at which it crosses a line, earliest first. */
  crossings(line: Line): number[];
}

/** Steps looked at one by one for an apex, a crossing or a rest that no formula can give. */
const SCAN_STEPS = 10_000;

/** No crossing is looked for after this step, which is half a year away at 60 Hz. */
const LAST_STEP = 2 ** 30;

/** Damping has done its work, to the last bit, after this many e-foldings. */
const DECAYS = 40;

/** Makes the flight of a body that a stepper describes. */
export function flightOf(stepper: Stepper, externalForce?: ExternalForce): Flight {
  const { scheme, centre } = stepper;
  const acceleration = accelerationOf(stepper, externalForce);
  const read = timeline(stepper, externalForce);
  const at = (step: number) => toState(read(step), step, scheme.timestep, centre);
  const unruly = typeof externalForce === "function" || stepper.irregularSteps === Infinity;
  const decaySteps = Math.ceil(DECAYS / Math.abs(Math.log(Math.abs(scheme.a)))) + 1;
  // After this step, the move along any direction changes its sign once at most.
  const smoothFrom = Math.min(
    unruly ? Infinity : Math.max(stepper.irregularSteps, scheme.a > 0 ? 1 : decaySteps),
    SCAN_STEPS,
  );

  /** The first step from `smoothFrom` on after which the body stops gaining along `direction`. */
  function turn(direction: Vec): number {
    const gains = (step: number) => dot(read(step + 1), direction) > dot(read(step), direction);
    if (unruly || !gains(smoothFrom)) return smoothFrom;
    const along = dot(acceleration, direction);
    if (along >= 0) return Infinity;
    const { vx, vy } = read(1);
    const guess = turningStep(scheme, vx * direction.x + vy * direction.y, along);
    if (guess >= smoothFrom && gains(guess - 1) && !gains(guess)) return guess;
    return firstWhere((step) => !gains(step), smoothFrom, LAST_STEP);
  }

  return {
    at: (step) => at(readNumber("step", step, 0)),

    get apex() {
      const up = upOf(stepper);
      let best = up ? turn(up) : Infinity;
      if (!up || best === Infinity) return null;
      for (let step = smoothFrom; step >= 0; step--) {
        if (dot(read(step), up) >= dot(read(best), up)) best = step;
      }
      return best === SCAN_STEPS && unruly ? null : at(best);
    },

    get rest() {
      const decays = !unruly && Math.abs(scheme.a) < 1 && !acceleration.x && !acceleration.y;
      const { x, y, vx, vy } = read(decays ? smoothFrom + decaySteps : SCAN_STEPS);
      return decays || !norm(vx, vy) ? { x, y } : null;
    },

    crossings(line) {
      const [point, normal] = readLine(line);
      const side = (step: number) => dot(read(step), normal) - dot(point, normal);
      const found = crossingsUpTo(side, smoothFrom);
      const look = (from: number, to: number) => {
        const sign = Math.sign(side(from));
        const step = sign ? firstWhere((n) => side(n) * sign <= 0, from, to) : Infinity;
        if (step < Infinity) found.push(crossingIn(side, step));
      };
      if (unruly) return found;
      const along = Math.sign(dot(acceleration, normal));
      const bend = along ? turn({ x: -along * normal.x, y: -along * normal.y }) : smoothFrom;
      look(smoothFrom, bend);
      if (along * side(bend) <= 0) look(bend, LAST_STEP);
      return found;
    },
  };
}

/** The first whole step in (from, to] that passes a test which stays true once it is true. */
function firstWhere(test: (step: number) => boolean, from: number, to: number): number {
  let low = from;
  let high = from;
  for (let stride = 1; high === from || !test(high); stride *= 2) {
    if (high >= to) return Infinity;
    low = high;
    high = Math.min(from + stride, to);
  }
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (test(middle)) high = middle;
    else low = middle;
  }
  return high;
}
