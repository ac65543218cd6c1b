import { edgesOf, nearestOn, normalOf } from "../../math/outline.js";
import { evenly } from "../../math/sampling.js";
import { between, distance, dot, minus, plus, type Vec, withLength } from "../../math/vector.js";
import type { Solver } from "../solve/solver.js";

/** The cushions that give guesses, nearest first. */
const MAX_CUSHIONS = 12;

/** Restitutions and shares of the top speed with which each cushion is tried. */
const RESTITUTIONS = [1, 0.5];
const PACES = [1, 0.65, 0.4, 0.22];

/** Launches at the places where a mirror would send the body on to `target`. `top` is the fastest worth trying. */
export function mirrorSeeds<B>(
  { launcher, constraint }: Solver<B>,
  target: Vec,
  range: number,
  top: number,
): Vec[] {
  const { start, scheme } = launcher.stepper;
  const { peak } = constraint;
  const cushions = launcher
    .surroundings()
    .outlinesNear(between(start, target, 0.5), 2 * range)
    .flatMap((outline) =>
      edgesOf(outline).flatMap((edge) => {
        const normal = withLength(
          normalOf(edge),
          Math.sign(dot(normalOf(edge), minus(start, edge.from))),
        );
        const standOff = launcher.radius + outline.radius;
        const height = (point: Vec) => dot(minus(point, edge.from), normal) - standOff;
        if (height(start) <= 0 || height(target) <= 0) return [];
        return RESTITUTIONS.map((restitution) => {
          const share = height(start) / (height(start) + height(target) / restitution);
          return plus(nearestOn(edge, between(start, target, share)), normal, standOff);
        });
      }),
    );
  const detour = (point: Vec) => distance(start, point) + distance(point, target);
  return cushions
    .sort((a, b) => detour(a) - detour(b))
    .slice(0, MAX_CUSHIONS * RESTITUTIONS.length)
    .flatMap((point) =>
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
