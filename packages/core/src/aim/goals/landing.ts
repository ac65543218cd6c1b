import { type ContactPoint, lengthOf, pointsAlong } from "../../math/outline.js";
import { across, distance, dot, minus, plus, type Vec, withLength } from "../../math/vector.js";
import type { Hit, PathBuffer } from "../../predict/path.js";
import type { Launcher } from "../launcher.js";
import { type Face, STANDABLE, type Surroundings } from "../surroundings.js";
import { carried, type Goal, landingRange } from "./goal.js";
import { LANDING_DEPTH, surfaceGoal } from "./surface.js";

/** How long the body has to stay, in seconds. */
const STAY_SECONDS = 2;

/** It has to keep its height by then to this many radii, for this many seconds, or it is on its way over. */
const SETTLED = 0.015;
const SETTLED_SECONDS = 0.25;

/** What it stands on is within this many radii of its centre. */
const STANDING_RANGE = 1.2;

/** A body's outline is divided into this many pieces, of which those on top are aimed at. */
const PIECES = 400;

/** A body may also come down past an end, by this share of its half width, up to this many times. */
const OVERHANG = 0.25;
const OVERHANGS = 3;

/** A point stands for the places this many radii to either side of it. */
const AROUND_POINT = [-0.75, -0.375, 0, 0.375, 0.75];

/**
 * The top of a body, or the face at a point, to come down on and to stay on. Its marks go from the end
 * nearest the start to the far one. Undefined if there is no top.
 */
export function landingGoal<B>(
  launcher: Launcher<B>,
  around: Surroundings<B>,
  up: Vec,
  body: B,
  face?: Face<B>,
): Goal<B> | undefined {
  const { radius, stepper } = launcher;
  const isLevel = ({ normal }: ContactPoint) => dot(normal, up) > STANDABLE;
  const outlines = around.outlines(body);
  const places = face
    ? AROUND_POINT.map((share) => ({
        ...face,
        point: plus(face.point, across(face.normal), share * radius),
      }))
    : pointsAlong(outlines, lengthOf(outlines) / PIECES);
  const tops = places.filter(isLevel);
  if (!tops.length) return undefined;
  const side = withLength(
    across(up),
    Math.sign(dot(minus(tops[0].point, stepper.start), across(up))) || 1,
  );
  const centres = tops
    .map(({ point, normal }) => plus(point, normal, LANDING_DEPTH * around.standOff(normal)))
    .sort((a, b) => dot(minus(a, b), side));
  for (let i = 0; !face && i < OVERHANGS; i++) {
    const past = OVERHANG * around.standOff(side);
    centres.unshift(plus(centres[0], side, -past));
    centres.push(plus(centres[centres.length - 1], side, past));
  }
  const marks = centres.map((centre) => around.markOn(body, centre));
  const moves = !around.isFixed(body);
  const spot = face && around.markOn(body, face.point);

  function isReachedBy(hit: Hit<B | null>, path: PathBuffer<B>): boolean {
    if (face && !moves)
      return !!hit.body && surfaceGoal(launcher, around, [face]).isReachedBy(hit, path);
    const isNear =
      !spot || distance(hit.point, spot.at(hit.step)) <= landingRange(launcher, path, hit.step);
    return hit.body === body && hit.solid && isLevel(hit) && isNear;
  }

  /** How high above the top the body stands at a step. NaN if it does not: one that leans on a side is too low. */
  function heightAt(path: PathBuffer<B>, step: number): number {
    const [now, state] = [launcher.moment.read(body), path.track.get(step)];
    const then = path.others[0]?.track.get(step) ?? now;
    const centre = carried(state, then, now);
    // A floor of tiles is one platform, as far as it stays level with the point.
    const tiled = face && !moves && Math.abs(dot(minus(centre, centres[0]), face.normal)) < radius;
    const top = around
      .facesNear(centre, STANDING_RANGE * radius, tiled ? undefined : [body])
      .find(
        (each) =>
          isLevel(each) && around.restsOn(each, centre, state.angle + now.angle - then.angle),
      );
    return top ? dot(minus(centre, top.point), top.normal) : NaN;
  }

  return {
    mark: marks[marks.length >> 1],
    face: tops[0],
    size: around.innerRadius / 2,
    marks: () => marks,
    isReachedBy,
    isPassable: () => false,
    stay: {
      steps: launcher.toSteps(STAY_SECONDS),
      also: moves || launcher.ruled ? body : undefined,
      isEndedBy: (landing, { solid, body: other, state }) =>
        solid &&
        !moves &&
        other !== landing.body &&
        dot(minus(landing.state.position, state.position), up) > radius,
      holds: (path, end) =>
        end <= path.steps &&
        [path, ...path.others].every(({ lastTaken }) => lastTaken === Infinity) &&
        [end - launcher.toSteps(SETTLED_SECONDS), path.steps].every(
          (step) => Math.abs(heightAt(path, step) - heightAt(path, end)) < SETTLED * radius,
        ),
    },
  };
}
