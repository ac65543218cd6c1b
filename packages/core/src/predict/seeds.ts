import type { Request } from "./request.js";
import { launchesAhead } from "./run/stages.js";

/** The bodies that a prediction starts from. */
export interface Seeds<B> {
  /** They grow as it finds that it needs more. */
  readonly movers: Set<B>;
  /** Given in their place if any active body could come to matter: the bodies whose paths are wanted. */
  readonly subjects?: readonly B[];
}

/** While `guessing`, other bodies do not count. */
export function seedsFor<B>(request: Request<B>, guessing: boolean): Seeds<B> {
  const { game, conditions, path } = request;
  const { view } = game;
  const { prune, collide, rules, also, delay } = conditions;
  const subjects = [path.body, ...also, ...launchesAhead(request).map(({ body }) => body)];
  if (!prune || view.coupling === "all") return { movers: new Set([...view.bodies, ...subjects]) };

  const mayPassAll = !collide && !delay && !rules.length;
  if (!guessing && !mayPassAll && view.coupling !== "links") return { movers: new Set(), subjects };
  const movers = game.connect(new Set(), subjects);
  if (guessing || (mayPassAll && movers.size === 1)) return { movers };
  if (view.coupling !== "links") return { movers: new Set(), subjects };

  // A rule that runs for any other body may reach out to these.
  const contained = rules.every(
    ({ listed }) => listed && [...listed].every((each) => movers.has(each)),
  );
  // Links lead only to bodies that the engine moves, and not to static ones that the game does.
  const steered = [...game.habits.keys()].filter((each) => view.activity(each) === "fixed");
  return { movers: game.connect(movers, contained ? steered : game.active) };
}
