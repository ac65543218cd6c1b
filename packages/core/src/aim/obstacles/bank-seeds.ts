import { distanceTo, grown } from "../../math/box.js";
import { edgesOf, nearestOn, normalOf, type Outline } from "../../math/outline.js";
import { evenly } from "../../math/sampling.js";
import { between, distance, dot, minus, plus, type Vec, withLength } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";
import type { Solver } from "../solve/solver.js";

/** The cushions that give guesses, nearest first. */
const MAX_CUSHIONS = 12;

/** Restitutions and shares of the top speed with which each cushion is tried. */
const RESTITUTIONS = [1, 0.5];
const PACES = [1, 0.65, 0.4, 0.22];

/** The places where a mirror would send the body on to `target`, from the shortest way round. */
function cushionsFor<B>(launcher: Launcher<B>, target: Vec, range: number): Vec[] {
  const { start } = launcher.stepper;
  const surroundings = launcher.surroundings();
  const wanted = MAX_CUSHIONS * RESTITUTIONS.length;
  const bodies = surroundings.bodiesNear(between(start, target, 0.5), 2 * range).map((body) => {
    const box = grown(surroundings.bounds(body), launcher.radius);
    return { body, least: distanceTo(box, start) + distanceTo(box, target) };
  });
  let best: { point: Vec; detour: number }[] = [];
  for (const { body, least } of bodies.sort((a, b) => a.least - b.least)) {
    if (best.length === wanted && least > best[wanted - 1].detour) break;
    launcher.effort.checkTime();
    const found = surroundings
      .outlines(body)
      .flatMap((outline) => mirrorPoints(outline, launcher.radius, start, target))
      .map((point) => ({ point, detour: distance(start, point) + distance(point, target) }));
    best = [...best, ...found].sort((a, b) => a.detour - b.detour).slice(0, wanted);
  }
  return best.map(({ point }) => point);
}

function mirrorPoints(outline: Outline, radius: number, start: Vec, target: Vec): Vec[] {
  return edgesOf(outline).flatMap((edge) => {
    const normal = withLength(
      normalOf(edge),
      Math.sign(dot(normalOf(edge), minus(start, edge.from))),
    );
    const standOff = radius + outline.radius;
    const height = (point: Vec) => dot(minus(point, edge.from), normal) - standOff;
    if (height(start) <= 0 || height(target) <= 0) return [];
    return RESTITUTIONS.map((restitution) => {
      const share = height(start) / (height(start) + height(target) / restitution);
      return plus(nearestOn(edge, between(start, target, share)), normal, standOff);
    });
  });
}

/** Launches at those places. `top` is the fastest worth trying. */
export function mirrorSeeds<B>(
  { launcher, constraint }: Solver<B>,
  target: Vec,
  range: number,
  top: number,
): Vec[] {
  const { start, scheme } = launcher.stepper;
  const { peak } = constraint;
  return cushionsFor(launcher, target, range).flatMap((point) =>
    PACES.map((pace) =>
      launcher.toward(
        point,
        peak
          ? peak.step * (2.2 - pace)
          : distance(start, point) / (pace * top * Math.abs(scheme.c)),
      ),
    ),
  );
}

/** One of a sequence of launches that covers all directions, and all speeds up to `top`, evenly. */
export function fanSeed(index: number, top: number): Vec {
  const angle = 2 * Math.PI * evenly(index);
  return withLength({ x: Math.cos(angle), y: Math.sin(angle) }, top * Math.sqrt(evenly(index, 3)));
}
