import { fail } from "../../input/error.js";
import {
  oneOf,
  readChoice,
  readFlag,
  readLimit,
  readNumber,
  readPositive,
} from "../../input/read.js";
import { clamp, distance, type Vec } from "../../math/vector.js";
import type { Plan } from "../../rules/driver.js";
import { joined, line, type Route, readCourse } from "./route.js";

/** The options of `follow`. Give one of `duration` and `speed`. */
export interface FollowOptions {
  /** Seconds for the route, or for one lap or one way of a loop. */
  duration?: number;
  /** Speed along the route, in the engine's velocity units. */
  speed?: number;
  /** Curve through a list of points, not straight between them. Default false. */
  smooth?: boolean;
  /** True goes round and round, closing the route if it is open; "back-and-forth" turns at each end. */
  loop?: boolean | "back-and-forth";
  /** Turn the body's x axis along the route. Default false. */
  orient?: boolean;
  /** Maps the share of the time to the share of the length, both from 0 to 1. */
  ease?: "linear" | "in" | "out" | "in-out" | ((t: number) => number);
  /** The greatest force that may drive a dynamic body, so that it stalls against a wall. */
  maxForce?: number;
  /** Called once, after the last step. A body that `maxForce` held back may be short of the end. */
  onEnd?: () => void;
}

const EASES = {
  linear: (t: number) => t,
  in: (t: number) => t * t,
  out: (t: number) => t * (2 - t),
  "in-out": (t: number) => t * t * (3 - 2 * t),
};

/** Samples of an easing function, for its steepest slope. */
const EASE_SAMPLES = 256;

/** The route's direction is taken over this share of its length, either side of the body. */
const TANGENT_SPAN = 1e-5;

/**
 * Times a route for a body that is now at `position`. `speedUnit` is world units per second for
 * one unit of velocity. Also gives the plan's greatest speed, in velocity units.
 */
export function readPlan(
  route: Route,
  options: FollowOptions,
  position: Vec,
  speedUnit: number,
): [plan: Plan, topSpeed: number] {
  const { smooth = false, loop = false, orient = false, ease = "linear" } = options;
  readChoice("loop", loop, [false, true, "back-and-forth"]);
  const given =
    oneOf(options, ["duration", "speed"]) ??
    fail("bad-input", "follow needs a duration or a speed.");
  const amount = readPositive(given, options[given]);
  const shape =
    typeof ease === "function" ? ease : EASES[readChoice("ease", ease, Object.keys(EASES)) as "in"];
  const eased = (t: number) => readNumber("ease()", shape(t));
  const drawn = readCourse(route, readFlag("smooth", smooth), loop === true);

  // A body that is not at the start goes there first: within the duration, or before a loop's first lap.
  const approach = line(position, drawn.at(0));
  const repeats = loop && drawn.length > 0;
  const course = repeats ? drawn : joined(approach, drawn);
  const pace = given === "speed" ? amount * speedUnit : course.length / amount;
  const lap = given === "speed" ? course.length / pace : amount;
  const delay = repeats ? approach.length / pace : 0;

  /** The share of the lap's time that has passed, and whether the body is on its way back. */
  function phase(time: number): [share: number, returning: boolean] {
    const laps = lap ? Math.max(0, time - delay) / lap : 1;
    if (!repeats) return [Math.min(laps, 1), false];
    return [laps % 1, loop !== true && laps % 2 >= 1];
  }

  function travelled(time: number): number {
    const [share, returning] = phase(time);
    const done = share < 1 ? clamp(eased(share), 0, 1) : 1;
    return course.length * (returning ? 1 - done : done);
  }

  function angleAt(time: number): number | undefined {
    const s = Math.max(0, travelled(time) - (course.length - drawn.length));
    const span = TANGENT_SPAN * drawn.length;
    const around = (t: number) =>
      drawn.at(loop === true ? (t + drawn.length) % drawn.length : clamp(t, 0, drawn.length));
    const [a, b] = [around(s - span), around(s + span)];
    return distance(a, b) ? Math.atan2(b.y - a.y, b.x - a.x) : undefined;
  }

  let steepest = 0;
  for (let i = 0; i < EASE_SAMPLES; i++) {
    const slope = EASE_SAMPLES * (eased((i + 1) / EASE_SAMPLES) - eased(i / EASE_SAMPLES));
    steepest = Math.max(steepest, Math.abs(slope));
  }
  const plan: Plan = {
    duration: repeats ? Infinity : lap,
    at: (time) => (time < delay ? approach.at(time * pace) : course.at(travelled(time))),
    angleAt: readFlag("orient", orient) && drawn.length ? angleAt : undefined,
    progressAt(time) {
      const [share, returning] = phase(time);
      return returning ? 1 - share : share;
    },
    maxForce: readLimit("maxForce", options.maxForce),
  };
  return [plan, (steepest * pace) / speedUnit];
}
