import type { Binding } from "../../binding/binding.js";
import { checkOptions, type Keys, readCount, readLimit } from "../../input/read.js";
import { MAX_WORK } from "../effort.js";
import { dueOf, handOver, stepsUntil } from "../hand-over.js";
import { questionOf } from "../question.js";
import type { AdvanceOptions, Found, Search, SearchMiss, SearchOptions } from "./options.js";
import { MAX_ASKED_WORK, Searcher } from "./searcher.js";

type Answer<B> = Found<B> | SearchMiss<B>;

const ADVANCE_KEYS: Keys<AdvanceOptions> = { tries: true, budget: true };

/** For each predictor, the last search that a budget cut short, and what it was asked. */
const unfinished = new WeakMap<object, { searcher: unknown; question: string }>();

/** Runs a search to its end, or as far as its budget and a limit on work allow. */
function finish<B>(searcher: Searcher<B>, maxWork: number): Answer<B> {
  const { choice, options } = searcher;
  const stopped = searcher.advance(Infinity, maxWork);
  if (stopped === "work") searcher.conclude(true);
  const limit =
    stopped === "budget" ? `budget of ${options.budget} ms` : `limit of ${maxWork} body steps`;
  const answer = searcher.answer(
    stopped &&
      `The search reached its ${limit} after ${choice.tried} tries. startSearch spreads one over frames.`,
  );
  if (!answer.ok && stopped === "budget") answer.endedBy = "budget";
  return answer;
}

function handedOver<B>(
  binding: Binding<B>,
  { body, options, due }: Searcher<B>,
  answer: Answer<B>,
): Answer<B> {
  const launchAt = options.delay ? due : dueOf(binding, options);
  // A budget is for one frame's share, and a launch has to have the whole answer.
  return handOver(
    binding,
    body,
    answer,
    { ...options, budget: undefined },
    launchAt,
    (asked, _, onlyHint) =>
      finish(new Searcher(binding, body, onlyHint ? { ...asked, tries: 1 } : asked), MAX_WORK),
  );
}

export function search<B>(
  binding: Binding<B>,
  body: unknown,
  options: SearchOptions<B, unknown>,
): Answer<B> {
  let searcher = new Searcher(binding, body, { ...options });
  const question =
    options.budget === undefined ? "" : questionOf(options, options.delay && searcher.due);
  const earlier = question ? unfinished.get(binding) : undefined;
  if (earlier) {
    const cut = earlier.searcher as Searcher<B>;
    unfinished.delete(binding);
    if (
      earlier.question === question &&
      cut.body === searcher.body &&
      cut.goesOnWith(searcher.options)
    ) {
      searcher = cut;
      searcher.look(options.budget);
    } else cut.drop();
  }
  const answer = finish(searcher, options.tries === undefined ? MAX_WORK : MAX_ASKED_WORK);
  if (searcher.ask && !answer.ok) unfinished.set(binding, { searcher, question });
  else searcher.drop();
  return handedOver(binding, searcher, answer);
}

export function startSearch<B>(
  binding: Binding<B>,
  body: unknown,
  options: SearchOptions<B, unknown>,
): Search<B> {
  const searcher = new Searcher(binding, body, { ...options });
  const { world } = binding;
  let result: Answer<B> | undefined;
  let lastCall = world.steps;

  /** Ends a search with a delay, if its launch comes before `steps` more have been taken. */
  function settle(steps: number): Answer<B> | undefined {
    const isDue = !!searcher.ask && !!options.delay && stepsUntil(binding, searcher.due) < steps;
    if (isDue) {
      searcher.look(undefined);
      searcher.conclude(false);
    }
    const message = isDue
      ? `The moment of the launch came after ${searcher.choice.tried} tries.`
      : undefined;
    if (!searcher.ask) result ??= handedOver(binding, searcher, searcher.answer(message));
    return result;
  }

  return {
    get progress() {
      return result ? 1 : searcher.choice.tried / searcher.tries;
    },
    get result() {
      return settle(1);
    },
    advance(amount = {}) {
      const given = typeof amount === "number" ? { tries: amount } : amount;
      checkOptions("advance", given, ADVANCE_KEYS);
      const budget = readLimit("budget", given.budget ?? options.budget);
      const { tries = budget < Infinity ? searcher.tries : 1 } = given;
      searcher.look(budget);
      searcher.advance(readCount("tries", tries, 1, Infinity), MAX_ASKED_WORK);
      // The next call is likely to be as many steps away as the last one was.
      const frame = Math.max(1, world.steps - lastCall);
      lastCall = world.steps;
      return settle(frame);
    },
  };
}
