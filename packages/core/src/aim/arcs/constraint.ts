import { brief, fail, reject } from "../../input/error.js";
import { oneOf, readChoice, readNumber, readPositive } from "../../input/read.js";
import { readSpan } from "../../input/span.js";
import { across, distance, dot, minus, plus, type Vec, withLength } from "../../math/vector.js";
import type { AimOptions } from "../options.js";
import { type Arc, speedOf } from "./arc.js";
import { type Ballistics, LIMIT_SLACK } from "./ballistics.js";
import { needUp, readAngle } from "./limits.js";
import { Peak } from "./peak.js";

/** What singles out one arc, or two, from all the flight times that reach the target. */
export interface Constraint {
  /** True if there is none, so that the flight time is free. */
  anyTime?: boolean;
  /** Says why no arc through a point meets it. */
  refusal?(point: Vec): string;
  /** The launch speed or elevation, if that is what is given. */
  speed?: number;
  elevation?: number;
  /** The flight time, if that is what is given. */
  steps?: number;
  /** Which of the two arcs of that speed, if one is named. */
  arc?: "low" | "high";
  /** Zero for an arc that meets it. */
  residual?(arc: Arc): number;
  /** Orders, rounds or drops the flight times at which the residual is zero. */
  pick?(times: number[], arcAt: (n: number) => Arc): number[];
  /** True if it has a low and a high arc, and no third. */
  paired?: boolean;
  /** True if `pick` settles on whole steps, which refining must keep. */
  whole?: boolean;
  /** The nearest launch that meets it, given where it is aimed. Absent if no launch alone can. */
  project?(velocity: Vec, point: Vec): Vec;
  /** Straight up or down, every flight time meets it: take the slowest, and this many steps more. */
  vertical?: number;
  /** A part of it that shows only in flight. */
  peak?: Peak;
}

const KINDS = ["steps", "duration", "speed", "elevation", "arrival", "apex"] as const;

/** Within this of a right angle, in radians, a direction is vertical. */
const VERTICAL = 1e-9;

/** `bent` is true if the closed form is only a guess at the flight. */
export function readConstraint(
  launcher: Ballistics,
  options: AimOptions<never, unknown>,
  bent: boolean,
): Constraint {
  const kind = oneOf(options, KINDS);
  const { arc, apex } = options;
  const { start, scheme } = launcher.stepper;
  if (arc !== undefined) {
    readChoice("arc", arc, ["low", "high"]);
    if (kind !== "speed") fail("conflict", "arc chooses between the arcs of a speed; give speed.");
  }
  if (!kind) return { anyTime: true };

  if (kind === "steps" || kind === "duration") {
    const steps = readSpan(options, scheme.timestep) || reject(kind, "above 0", options[kind]);
    return { steps, refusal: () => `No launch gets there in ${brief(steps)} steps.` };
  }

  if (kind === "speed") {
    const speed = readPositive(kind, options.speed);
    return {
      speed,
      arc,
      refusal: () => `No arc of speed ${brief(speed)} gets there.`,
      residual: (each) => speedOf(each) - speed,
      pick: (times) => (arc === "low" ? times.slice(0, 1) : arc ? times.slice(-1) : times),
      project: (velocity) => withLength(velocity, speed),
      paired: true,
    };
  }

  const up = needUp(launcher, kind);
  const endsUp = (each: Arc) => each.endX * up.x + each.endY * up.y;
  const heightOf = (point: Vec) => dot(minus(point, start), up);
  if (apex === "target") {
    // With sub-steps, the step in which the rise ends may still gain height.
    const lead = Math.max(0, 1 - scheme.d / (scheme.b * scheme.c));
    const pick = (times: number[]) => times.map((n) => Math.max(1, Math.floor(n + lead)));
    const refusal = (point: Vec) =>
      `No arc peaks at the target${heightOf(point) > 0 ? "" : ", as it is not above the start"}.`;
    return { refusal, residual: endsUp, pick, whole: true };
  }

  if (kind === "apex") {
    if (typeof apex !== "number") reject(kind, 'a height or "target"', apex);
    const peak = new Peak(launcher, up, readNumber(kind, apex, 0), bent);
    return {
      refusal: (point) =>
        heightOf(point) > apex
          ? `The target is ${brief(heightOf(point))} above the start, which is higher than the apex, ${brief(apex)}.`
          : `No arc with an apex of ${brief(apex)} gets there.`,
      residual: (each) => each.x * up.x + each.y * up.y - peak.lift,
      pick: (times) => times.reverse(),
      project: (velocity) => peak.apply(velocity),
      paired: true,
      peak,
    };
  }

  const angle = readAngle(kind, options[kind]);
  const side = across(up);
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  const vertical = Math.abs(cos) < VERTICAL;
  if (kind === "arrival") {
    const residual = (each: Arc) => {
      const level = each.endX * side.x + each.endY * side.y;
      return endsUp(each) * cos + (vertical ? level : Math.abs(level)) * sin;
    };
    const refusal = (point: Vec) => {
      const line = Math.atan2(-heightOf(point), Math.abs(dot(minus(point, start), side)));
      const cause =
        line >= angle ? ` The straight line to it already descends at ${brief(line)} rad.` : "";
      return `No arc arrives descending at ${brief(angle)} rad.${cause}`;
    };
    return { refusal, residual, vertical: vertical ? Math.sign(angle) : undefined };
  }

  const startSide = start.x * side.x + start.y * side.y;
  const toward = (point: Vec) => (point.x * side.x + point.y * side.y < startSide ? -1 : 1);
  const rise = (v: Vec) => v.x * up.x + v.y * up.y;
  const run = (v: Vec, point: Vec) => (v.x * side.x + v.y * side.y) * toward(point);
  const ahead = (v: Vec, point: Vec) => rise(v) * sin + run(v, point) * cos;
  return {
    elevation: angle,
    residual: (each) => rise(each) * cos - run(each, each.point) * sin,
    pick: (times, arcAt) => times.filter((n) => ahead(arcAt(n), arcAt(n).point) >= 0),
    project(velocity, point) {
      const speed = Math.max(0, ahead(velocity, point));
      return plus(withLength(up, speed * sin), side, speed * cos * toward(point));
    },
    vertical: vertical ? 0 : undefined,
  };
}

/** Whether a launch at `point` is sure to meet a constraint, as far as the launch alone shows. */
export function meets({ project, residual }: Constraint, velocity: Vec, point: Vec): boolean {
  if (!project) return !residual;
  return distance(velocity, project(velocity, point)) <= LIMIT_SLACK * speedOf(velocity);
}
