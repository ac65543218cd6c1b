import type { Attempt } from "./attempt.js";
import { FreeFlight } from "./free-flight.js";
import { playBack } from "./playback.js";
import type { RecentMovers } from "./recent-movers.js";
import { type Ending, Run } from "./run.js";

/** What the first try at a path starts from. */
export interface Start<B> extends Omit<Attempt<B>, "freeFlight" | "late" | "stillOnly"> {
  /** How far the body's shapes reach from its centre of mass. Given only if the stepper can fly it. */
  radius: (() => number) | undefined;
  /** True if the paths are just what their bodies will do anyway. */
  leftAlone: boolean;
  recent: RecentMovers<B>;
}

/** Runs with more and more movers until no body is missing. Also gives the work that the runs took. */
export function runWithRestarts<B>(start: Start<B>): Ending<B> & { work: number } {
  const { game, conditions, writer, launch, movers, recordings, radius, leftAlone, recent } = start;
  const { body } = writer.path;
  let work = 0;
  const { deadline, ignores, collide, externalForce } = conditions;
  const blocks = (other: B) =>
    collide &&
    other !== body &&
    !ignores?.(other) &&
    !recordings?.accountsFor(other) &&
    (game.view.coupling !== "links" || game.isFixed(other));
  // What an earlier run had verified is still the start of the path if time runs out in a later one.
  let best = { steps: 0, hits: writer.paths.map(({ hits }) => hits) };

  // The steps for which the body is known to meet no other mover.
  let loneSteps = 0;

  for (let restarts = 0; ; restarts++) {
    if (leftAlone && recordings && movers.size > 1) {
      const insist = 2 * movers.size > game.active.length;
      const ending = playBack(recordings, writer, game.now, insist);
      if (ending) return { ...ending, work };
    }
    const late = loneSteps
      ? recordings?.lateJoin(
          [...movers].filter((each) => each !== body),
          loneSteps,
        )
      : undefined;
    const lone = (movers.size === 1 || !!late) && game.view.coupling !== "all";
    const run = new Run({
      game,
      conditions,
      writer,
      launch,
      movers,
      late,
      stillOnly: !!recordings,
      recordings: recordings?.holdsMoreThan(movers) ? recordings : undefined,
      freeFlight:
        lone && radius
          ? new FreeFlight(
              game.view,
              (recordings && game.view.still) || game.view,
              body,
              radius(),
              blocks,
              externalForce,
            )
          : undefined,
    });
    const ending = run.fly();
    work += run.work;
    if (run.openingTime) recordings?.pace.timeRun(movers.size, run.openingTime);
    if (ending && restarts) recent.keep(movers);
    if (ending && (ending.endedBy !== "budget" || ending.steps >= best.steps))
      return { ...ending, work };
    if (movers.size === 1) loneSteps = run.verified;
    if (run.refused) loneSteps = 0;
    if (!ending && run.verified >= best.steps) {
      best = { steps: run.verified, hits: writer.paths.map(({ hits }) => hits) };
    }
    if (!ending && !deadline.passed()) {
      const { missing } = run.footprint;
      const likely = [...recent.along(missing)].filter(
        (each) => game.binding.membership(each) === "in" && !game.isFixed(each),
      );
      game.connect(
        movers,
        [...game.widen(missing, restarts, () => true), ...likely],
        recordings?.islandOf,
      );
      if (recordings?.pace.claimRun(movers.size) ?? true) continue;
    }
    for (const [i, each] of writer.paths.entries()) each.hits = best.hits[i];
    return {
      steps: best.steps,
      doubts: run.footprint.doubts,
      endedBy: "budget",
      work,
    };
  }
}
