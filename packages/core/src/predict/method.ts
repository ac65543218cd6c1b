import type { Binding } from "../binding/binding.js";
import type { Method } from "./prediction.js";
import type { RecordedFuture } from "./recorded-future.js";
import type { Request } from "./request.js";
import { launchesAhead } from "./run-stages.js";

/** What earlier previews of a body say about the cheapest way to make the next. It changes no result. */
export interface Advice<B> extends Pick<Method<B>, "onOpen" | "stopsAtMovers"> {
  /** Whether simulating all that moves is cheaper than using recordings. */
  atOnce?(request: Request<B>): boolean;
  /** True if even a body that meets no other mover is best read from its recording. */
  readonly playsBack?: boolean;
}

const recordingsOf = new WeakMap<object, unknown>();

/** Lets a predictor's forecasts use recordings. Without them, all that moves is simulated. */
export function giveRecordings<B>(binding: Binding<B>, recordings: RecordedFuture<B>): void {
  recordingsOf.set(binding, recordings);
}

/**
 * Chooses the bodies that a prediction starts with, and how the others are to be known.
 *
 * - Where nothing is near the body, the stepper works alone.
 * - For the rest, a shadow starts with the body and whatever it touches.
 * - A fixed body joins when the engine's broadphase reaches it, as it has no history to catch up on.
 * - When a sleeper is reached, or a body's recording is met, the run starts again with its island in it.
 *
 * While `guessing`, other bodies do not count. `usualTimestep` is false if recordings step by another.
 */
export function methodFor<B>(
  request: Request<B>,
  guessing: boolean,
  usualTimestep: boolean,
  advice: Advice<B> | undefined,
): Omit<Method<B>, "recent"> {
  const { game, conditions, path } = request;
  const { binding, view } = game;
  const { prune, collide, rules, also, delay } = conditions;
  const launched = launchesAhead(request).map(({ body }) => body);
  const subjects = [path.body, ...also, ...launched];
  if (!prune || view.coupling === "all") return { movers: new Set([...view.bodies, ...subjects]) };

  const movers = game.connect(new Set(), subjects);
  const passesAll = !collide && !delay && movers.size === 1 && !rules.length;
  if (guessing || passesAll) return { movers };
  if (view.coupling === "links") {
    // A rule that runs for any other body may reach out to these.
    const contained = rules.every(
      ({ listed }) => listed && [...listed].every((each) => movers.has(each)),
    );
    // Links lead only to bodies that the engine moves, and not to static ones that the game does.
    const steered = [...game.habits.keys()].filter((each) => view.activity(each) === "fixed");
    return { movers: game.connect(movers, contained ? steered : game.active) };
  }
  const recordings = recordingsOf.get(binding) as RecordedFuture<B> | undefined;
  const midStep = binding.midStep();
  if (!recordings || !view.fingerprints || recordings.busy || midStep) {
    // No path from mid-step is exact, so there it does no harm to trust that a pile is still at rest.
    const moving = game.active.filter((each) => !midStep || !recordings?.wasResting(each));
    return { movers: game.connect(movers, moving) };
  }

  const leftAlone = usualTimestep && !launched.length && leavesAlone(request);
  if (advice?.atOnce?.(request))
    return { movers: game.connect(movers, game.active), mayTakeAll: true };
  const playBackFrom = advice?.playsBack ? 1 : 2;
  return {
    movers: new Set(subjects),
    recordings,
    playBackFrom: leftAlone ? playBackFrom : undefined,
    mayTakeAll: !!advice?.atOnce,
  };
}

/** Whether the path is just what its bodies will do anyway. */
function leavesAlone<B>({ game, conditions, path, launch }: Request<B>): boolean {
  const { collide, ignores, externalForce, release, contactRule, also, moved, delay } = conditions;
  if (launch || !collide || ignores || externalForce || release || contactRule || moved || delay)
    return false;
  return [path.body, ...also].every((each) => !game.isFixed(each));
}
