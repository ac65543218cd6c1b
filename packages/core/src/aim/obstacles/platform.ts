import {
  across,
  distance,
  dot,
  minus,
  norm,
  plus,
  type Vec,
  withLength,
} from "../../math/vector.js";
import type { Hit } from "../../predict/path.js";
import type { Launcher } from "../launcher.js";
import { speedOf } from "../solve/arc.js";
import { type Goal, goalsOn, type WholeGoal } from "../target.js";
import { facesAmong, lengthOf, pointsAlong } from "./faces.js";
import { LANDING_DEPTH, landingRange, surfaceAt } from "./surface.js";

/** The top of a target, as a place to land on. */
export interface Platform<B> {
  body: B;
  moves: boolean;
  /** Where the aimed body's centre may come down, from the end nearest the start to the far one. */
  spots: Goal<B>[];
  /** Whether a hit is a landing on it. */
  isTop(hit: Hit<B>): boolean;
  /** The bodies that count as the platform for a body at this point. */
  supports(point: Vec): B[];
}

/** A face can be stood on if its normal is within 60° of up. */
const STANDABLE = 0.5;

/** A body's outline is divided into this many pieces, of which those on top are aimed at. */
const PIECES = 96;

/** A body may also come down with its centre these shares of its half width past an end. */
const OVERHANGS = [0.25, 0.5, 0.75];

/** A point stands for the places this many radii to either side of it. */
const AROUND_POINT = [-0.75, -0.375, 0, 0.375, 0.75];

/** The platform that a target body, or a point on a surface, stands for. */
export function platformOf<B>(
  launcher: Launcher<B>,
  goal: WholeGoal<B>,
  up: Vec,
): Platform<B> | undefined {
  const { radius, stepper } = launcher;
  const surroundings = launcher.surroundings();
  const isLevel = ({ normal }: { normal: Vec }) => dot(normal, up) > STANDABLE;
  const side = withLength(
    across(up),
    Math.sign(dot(minus(goal.at(0), stepper.start), across(up))) || 1,
  );

  if (goal.body && goal.pointOf) {
    const { body, pointOf } = goal;
    const outlines = surroundings.outlines(body);
    const tops = facesAmong(
      launcher,
      body,
      pointsAlong(outlines, lengthOf(outlines) / PIECES).filter(isLevel),
    );
    const centres = tops
      .map(({ point, normal, reach }) => plus(point, normal, LANDING_DEPTH * reach))
      .sort((a, b) => dot(minus(a, b), side));
    if (!centres.length) return undefined;
    const halfWidth = surroundings.reach(side, stepper.start.angle);
    const before = OVERHANGS.map((share) => plus(centres[0], side, -share * halfWidth)).reverse();
    return {
      body,
      moves: goal.moves,
      spots: [...before, ...centres].map(pointOf),
      isTop: (hit) => hit.body === body && isLevel(hit),
      supports: () => [body],
    };
  }

  const surface = surfaceAt(launcher, goal.at(0));
  if (!surface || !isLevel(surface)) return undefined;
  const { body, centre, normal } = surface;
  const pointOf = goalsOn(launcher, body);
  const moves = !surroundings.isFixed(body);
  const along = withLength(across(normal), Math.sign(dot(across(normal), side)));
  const carried = pointOf(surface.point);
  return {
    body,
    moves,
    spots: AROUND_POINT.map((share) => pointOf(plus(centre, along, share * radius))),
    isTop(hit) {
      const range = landingRange(launcher, norm(hit.approachSpeed, speedOf(hit.state.velocity)));
      if (!moves) return surface.isReachedBy(hit, range);
      return (
        hit.body === body && isLevel(hit) && distance(hit.point, carried.at(hit.step)) <= range
      );
    },
    // A floor of tiles is one platform, as far as it stays level with the point.
    supports: (point) =>
      moves || Math.abs(dot(minus(point, centre), normal)) > radius
        ? [body]
        : surroundings.bodiesNear(point, 2 * radius).filter((each) => surroundings.isFixed(each)),
  };
}
