import { fail } from "../../input/error.js";
import { evenly } from "../../math/sampling.js";
import { distance, dot, minus, type Vec } from "../../math/vector.js";
import type { Hit } from "../../predict/path.js";
import type { Terrain } from "../../predict/terrain.js";
import type { Fly } from "../flights.js";
import type { Arrival } from "../launcher.js";
import { type Miss, missed, type Shot, whereStopped } from "../shot.js";
import type { Arc } from "../solve/arc.js";
import { Solution } from "../solve/solution.js";
import type { Problem, Solver } from "../solve/solver.js";
import type { WholeGoal } from "../target.js";
import { deflects, OVERRUN } from "./clearance.js";
import { isStanding } from "./footing.js";
import { platformOf } from "./platform.js";
import { tunnelled } from "./tunnel.js";

/** How long the body has to stay, in seconds. */
const STAY_SECONDS = 2;

/** The middle and the near end are tried first, at flight times in this ratio, this many times. */
const FIRST_RATIO = 1.2;
const FIRST_TIMES = 6;

/** The near end is this share of the way across. */
const NEAR_END = 0.15;

/** Places and times are then drawn evenly, until this many have been drawn or this many flown. */
const MAX_DRAWS = 1000;
const MAX_FLIGHTS = 160;

/** Flight times go from this share of the slowest one to this many times it, or to this many seconds. */
const RANGE = 4;
const LONGEST_SECONDS = 6;

/** Halvings that find where a limit ends that range. */
const BISECTIONS = 8;

/** The flight times around `best` that the limits allow. */
function allowedTimes<B>(solver: Solver<B>, best: number): [shortest: number, longest: number] {
  const allows = (n: number) => solver.limits.allow(solver.arcAt(n), solver.goal.at(n));
  const edge = (end: number) => {
    let [inside, outside] = [best, end];
    if (allows(end)) return end;
    for (let i = 0; i < BISECTIONS; i++) {
      const middle = Math.sqrt(inside * outside);
      if (allows(middle)) inside = middle;
      else outside = middle;
    }
    return inside;
  };
  return [
    edge(best / RANGE),
    edge(Math.max(RANGE * best, solver.launcher.toSteps(LONGEST_SECONDS))),
  ];
}

/**
 * The launch that comes down on top of a target and stays there. A body slides, rolls and bounces as it
 * lands, so this flies places on the top and flight times, gentle ones first, and sees which of them stay.
 */
export function land<B>(
  problem: Problem<B>,
  goal: WholeGoal<B>,
  up: Vec,
  terrain?: Terrain,
): Shot<B> | Miss<B> {
  const { launcher, constraint } = problem;
  const { effort } = launcher;
  const platform = platformOf(launcher, goal, up);
  if (!platform && terrain && !goal.body) {
    fail(
      "conflict",
      "land needs a body to land on, and the engine has none at that point. It cannot rest a body on solidAt terrain.",
    );
  }
  if (!platform) return missed("out-of-range", "The target has no top with room to land on.");
  const { spots } = platform;
  const anyTime = !constraint.steps && !constraint.residual;
  const solved = new Map<number, { solution: Solution<B>; times?: [number, number] }>();
  const flown = new Set<string>();
  let slid = false;

  function solve(index: number) {
    const known = solved.get(index) ?? { solution: new Solution(problem, spots[index]) };
    solved.set(index, known);
    return known;
  }

  /** Flies to the landing and on, and gives the landing if the body stays. */
  const stays = (fly: Fly<B>, n: number, stretch = 1) => {
    const stay = Math.ceil(launcher.toSteps(STAY_SECONDS) * stretch);
    const latest = Math.ceil(n * stretch) + OVERRUN;
    const fails = (hit: Hit<B>, hits: readonly Hit<B>[]) => {
      const landing = hits.find(deflects);
      if (!landing || !hit.solid) return false;
      if (hit === landing) return hit.step > latest || !platform.isTop(hit);
      return (
        !platform.moves &&
        dot(minus(landing.state.position, hit.state.position), up) > launcher.radius &&
        hit.body !== landing.body
      );
    };
    const path = fly(
      latest + stay,
      fails,
      platform.moves || launcher.ruled ? platform.body : undefined,
    );
    const hit = path.hits.find(deflects);
    const ground = terrain?.firstHit(path, hit?.step ?? path.steps);
    if (ground || !hit || !platform.isTop(hit)) {
      effort.hit ??= ground ?? hit;
      return undefined;
    }
    const steps = [hit.step + stay, path.steps - OVERRUN, path.steps];
    const stands = (step: number) =>
      platform
        .supports(path.track.get(step))
        .some((body) => isStanding(launcher, body, path, step, hit.normal));
    const remain = [path, ...path.others].every(({ lastTaken }) => lastTaken === Infinity);
    if (path.endedBy === "steps" && remain && steps.every(stands)) return { hit, path };
    slid = true;
    return undefined;
  };

  function attempt(solver: Solver<B>, index: number, arc: Arc): Arrival<B> | undefined {
    const { n, point } = arc;
    const key = `${index} ${n}`;
    if (flown.has(key) || !solver.limits.allow(arc, point)) return undefined;
    flown.add(key);
    const velocity = solver.allowed(arc, point);
    const landing = stays((...flight) => launcher.real(velocity, ...flight), n);
    if (!landing) return undefined;
    const { hit, path } = landing;
    const exactSteps = path.exactSteps === path.steps ? Infinity : 0;
    if (tunnelled(launcher, path, hit.step, hit.body)) return undefined;
    return {
      velocity,
      n,
      miss: distance(launcher.free(velocity, n).track.get(n), point),
      exactSteps,
      hit,
    };
  }

  /** Tries the place `share` of the way across, at a time that is picked from the allowed ones. */
  function tryPlace(share: number, pick: (best: number, times: [number, number]) => number) {
    const index = Math.round(share * (spots.length - 1));
    const known = solve(index);
    const { best, others, solver } = known.solution;
    if (!best) return undefined;
    effort.closest ??= launcher.shot(best);
    if (!anyTime) {
      let arrival = attempt(solver, index, best.arc);
      for (const arc of others) arrival ??= attempt(solver, index, arc);
      return arrival;
    }
    known.times ??= allowedTimes(solver, best.n);
    const n = Math.min(pick(best.n, known.times), known.times[1]);
    const whole = Math.round(n);
    return attempt(
      solver,
      index,
      solver.arcAt(whole >= known.times[0] && whole <= known.times[1] ? whole : n),
    );
  }

  let arrival: Arrival<B> | undefined;
  for (let i = 0; i < 2 * FIRST_TIMES && !arrival; i++) {
    arrival = tryPlace(i % 2 ? NEAR_END : 0.5, (best) => best * FIRST_RATIO ** (i >> 1));
  }
  for (let i = 0; i < MAX_DRAWS && flown.size < MAX_FLIGHTS && !arrival; i++) {
    arrival = tryPlace(evenly(i), (_, [low, high]) => low * (high / low) ** evenly(i, 3));
  }

  if (arrival) {
    const { n } = arrival;
    return launcher.confirm(arrival, (fly, stretch) => !!stays(fly, n, stretch));
  }
  if (!flown.size) {
    const solutions = [...solved.values()].map(({ solution }) => solution);
    const gap = ({ closest }: Solution<B>) => closest?.miss ?? Infinity;
    return solutions.reduce((a, b) => (gap(b) < gap(a) ? b : a)).miss();
  }
  const { hit, closest } = effort;
  const cause = slid
    ? `Those that land on it slide, roll or bounce off${launcher.ruled ? ", or a rule takes them away" : ""}.`
    : hit
      ? whereStopped(hit)
      : "";
  const message = `No shot was found that lands on the target and stays. ${cause}`.trim();
  return { ...missed("not-found", message, closest), ...(hit && !slid && { hit }) };
}
