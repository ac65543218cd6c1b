// What a run does to its simulation at the start, at the launch and at the end.

import { blankKinematics } from "../../flight/track.js";
import { waitingLaunches } from "../../input/launch.js";
import type { Outcome, PathBuffer } from "../path.js";
import type { Request } from "../request.js";
import { influencesOfGame } from "../simulation/influences.js";
import type { SimulationOwner } from "../simulation/owner.js";
import { Simulation } from "../simulation/simulation.js";
import type { RunOwner } from "./owner.js";
import type { RecordedFuture } from "./recorded-future.js";
import { ShortForms } from "./short-forms.js";

/** The launches that the game has asked for with a delay, but for one that this request's own replaces. */
export function launchesAhead<B>({ game, path, launch }: Request<B>) {
  return [...waitingLaunches<B>(game.binding.world)].filter(
    ({ body }) => !launch || body !== path.body,
  );
}

export function openRun<B>(
  request: Request<B>,
  attempt: { movers: Set<B>; late: unknown; onOpen?(simulation: Simulation<B>): void },
  owner: SimulationOwner<B>,
): Simulation<B> {
  const { game, conditions, path } = request;
  const movers = attempt.late ? new Set([path.body]) : attempt.movers;
  const { externalForce, release, contactRule } = conditions;
  const simulation = new Simulation(game, movers, owner, (opening) => {
    const own = externalForce || release || contactRule ? [new ShortForms(request, opening)] : [];
    return [...own, ...influencesOfGame(opening)];
  });
  simulation.launches = launchesAhead(request).filter(({ body }) => movers.has(body));
  if (externalForce) simulation.controls.clearForce?.(simulation.held(path.body));
  attempt.onOpen?.(simulation);
  return simulation;
}

/** Launches the predicted body's copy. `paths` are those that have to start anew from where the wait has left them. */
export function launchSubject<B>(
  { game, conditions, path, launch, steps }: Request<B>,
  simulation: Simulation<B>,
  paths: readonly PathBuffer<B>[],
): void {
  if (conditions.release) simulation.controls.release(simulation.held(path.body), true);
  for (const each of paths) {
    const own = each.body === path.body ? launch : undefined;
    const { body, track } = each;
    if (simulation.hasRemoved(body)) track.put(0, simulation.read(body, blankKinematics()));
    else
      each.begin(body, game.binding.stepper(simulation.held(body), own, game.view.timestep), steps);
  }
  if (launch) simulation.launch(path.body, launch);
}

/** What the rules have done by the end of a path. Whether a far body is simulated is a matter of cost, so its removal is left out. */
export function outcomeOf<B>(
  { game, origin }: Request<B>,
  run: {
    simulation?: Simulation<B>;
    owner: RunOwner<B>;
    attempt: { recordings?: RecordedFuture<B> };
  },
  steps: number,
): Outcome<B> | undefined {
  const { simulation, owner, attempt } = run;
  if (!game.rules.length && !simulation?.removed.length) return undefined;
  const recorded = attempt.recordings?.dataAt(game, origin + steps);
  return {
    removed: (simulation?.removed ?? [])
      .map(({ step, body }) => ({ step: Math.max(0, step - origin), body }))
      .filter(({ step, body }) => step <= steps && owner.concerns(body)),
    dataOf: (body) =>
      (simulation?.movers.has(body) ? undefined : recorded?.(body)) ??
      simulation?.influences.at(-1)?.dataOf?.(body),
  };
}
