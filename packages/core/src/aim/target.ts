import type { Binding } from "../binding/binding.js";
import { fail } from "../input/error.js";
import { readVec } from "../input/read.js";
import { MAX_STEPS } from "../input/span.js";
import { type Outline, placed, reachOf } from "../math/outline.js";
import { between, plus, type Vec, withLength, ZERO } from "../math/vector.js";
import { PathBuffer } from "../predict/path.js";
import { GaveUp } from "./effort.js";
import type { Launcher } from "./launcher.js";

/** A target, whatever form it was given in. */
export interface Goal<B> {
  /** Where it is at a step, whole or fractional. */
  at(step: number): Vec;
  moves: boolean;
  body?: B;
  /** The last step of a body that a rule is going to remove, as far as it has been asked about. */
  lastStep?(): number;
}

/** Steps for which a target body is first predicted. Each further run is four times as long. */
const FIRST_LEAD = 256;

export function stillGoal<B>(point: Vec, body?: B): Goal<B> {
  return { at: () => point, moves: false, body };
}

/** The point of a body to aim at. A body with no mass has its centre at its origin, wherever its shapes are. */
function middleOf(outlines: Outline[], centre: Vec): Vec {
  const onAxis = (axis: "x" | "y") => {
    const unit = { x: 0, y: 0, [axis]: 1 };
    return [reachOf(outlines, centre, unit), reachOf(outlines, centre, withLength(unit, -1))];
  };
  const [[right, left], [above, below]] = [onAxis("x"), onAxis("y")];
  const outside = outlines.length && Math.min(right, left, above, below) <= 0;
  return plus(centre, outside ? { x: right - left, y: above - below } : ZERO, 0.5);
}

/** The goals that are points carried by a body, each given by where it is now. They share one prediction. */
export function goalsOn<B>(launcher: Launcher<B>, body: B): (point: Vec) => Goal<B> {
  const surroundings = launcher.surroundings();
  if (surroundings.isFixed(body)) return (point) => stillGoal(point, body);
  const now = surroundings.read(body);
  const forecast = surroundings.forecastOf(body);
  const path = new PathBuffer<B>();

  function poseAt(step: number) {
    while (!path.steps || (path.steps < step && path.steps < MAX_STEPS)) {
      const before = forecast.work;
      launcher.effort.begin();
      forecast.run(path, undefined, Math.min(path.steps * 4 || FIRST_LEAD, MAX_STEPS));
      launcher.effort.spend(forecast.work - before);
      if (body === launcher.effort.target) launcher.effort.targetDoubts = path.raised;
      if (path.endedBy === "budget") throw new GaveUp();
    }
    return path.track.get(Math.min(step, path.steps));
  }

  return (point) => ({
    body,
    moves: true,
    lastStep: () => path.lastTaken,
    at(step) {
      const then = poseAt(step);
      return placed(point.x - now.x, point.y - now.y, then, then.angle - now.angle);
    },
  });
}

/** A goal, and for a body the way to its other points. */
export interface WholeGoal<B> extends Goal<B> {
  pointOf?: (point: Vec) => Goal<B>;
}

export function readGoal<B>(
  binding: Binding<B>,
  launcher: Launcher<B>,
  target: unknown,
): WholeGoal<B> {
  if (typeof target === "function") {
    const known: Vec[] = [];
    const whole = (step: number) => (known[step] ??= readVec("target()", target(step)));
    return {
      moves: true,
      at(step) {
        const before = Math.floor(step);
        return step > before
          ? between(whole(before), whole(before + 1), step - before)
          : whole(step);
      },
    };
  }
  if (!binding.adapter.toBody(target)) return stillGoal(readVec("target", target));

  const body = binding.body("target", target);
  if (body === launcher.body) fail("conflict", "The target is the body that is being aimed.");
  const copy =
    binding.adapter.copy ??
    fail(
      "unsupported",
      "This adapter cannot copy its world to foresee a target body. Aim at a point.",
    );
  launcher.effort.target = body;
  const pointOf = goalsOn(launcher, body);
  return { ...pointOf(middleOf(copy.outlines(body, true), copy.read(body))), pointOf };
}
