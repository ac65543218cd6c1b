// A Shot in the game's hands: its JSON, its wait, and its launch in a later step.
import type { Binding } from "../binding/binding.js";
import type { Doubt } from "../flight/doubt.js";
import { fail, reject, TruearcError } from "../input/error.js";
import {
  givenFields,
  type Launch,
  type Launched,
  RENEW,
  type Renew,
  readDelay,
  readLaunch,
  vectorOf,
} from "../input/launch.js";
import { readVec } from "../input/read.js";
import { type Hit, hitData, type Path } from "../predict/path.js";
import type { Closest, Miss, Shot } from "./shot.js";

type Answer<B> = Shot<B> | Miss<B>;

/** Answers a call's question, `elapsed` steps after it. With `onlyHint` it need only say whether the hint still arrives. */
export type Solve<O, B> = (options: O, elapsed: number, onlyHint: boolean) => Answer<B>;

/** The launch that a `hint` holds, if any. */
export function readHint(hint: unknown): Partial<Shot> | undefined {
  if (hint === undefined || hint === null) return undefined;
  if (typeof hint !== "object" || !("ok" in hint)) reject("hint", "an earlier Shot or Miss", hint);
  return ("reason" in hint ? (hint as Miss).closest : hint) as Partial<Shot>;
}

/** The steps from now until the world's step count is `due`. A step that is under way does not count. */
export function stepsUntil<B>({ world, adapter }: Binding<B>, due: number): number {
  return Math.max(0, due - world.steps - (adapter.live?.midStep() ? 1 : 0));
}

/** The world's step count at the launch that a call made now is for. */
export function dueOf<B>({ world, adapter }: Binding<B>, options: Pick<Launch, "delay">): number {
  return world.steps + readDelay(options) + (adapter.live?.midStep() ? 1 : 0);
}

/** Solves a call, and hands its answer over. */
export function answerFor<B, O extends Launch>(
  binding: Binding<B>,
  body: unknown,
  options: O,
  solve: Solve<O, B>,
): Answer<B> {
  // The game may go on to change the object that it passed, and the vectors in it.
  const asked = { ...options, ...givenFields(readLaunch(options)) };
  return handOver(binding, body, solve(asked, 0, false), asked, dueOf(binding, asked), solve);
}

function toData(answer: object): object {
  const data: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(answer)) {
    if (value === undefined || typeof value === "function") continue;
    if (key === "ignore" || key === "rules") continue;
    if (key === "hit") data[key] = hitData(value as Hit);
    else if (key === "doubts") data[key] = (value as Doubt[]).map(({ body: _, ...rest }) => rest);
    else if (key === "path") data[key] = (value as Path).toJSON();
    else if (key === "closest") data[key] = toData(value);
    else if (key === "forceEachStep") data[key] = readVec(key, value);
    else data[key] = value;
  }
  return data;
}

/**
 * Makes an answer ready for the game. A Shot holds for one moment of the world, so it keeps the way to
 * check it and solve it again: for a launch after more steps, and for one from a collision callback,
 * where the body is still to be bounced and moved before `launch` takes effect.
 */
export function handOver<B, O extends Launch, A extends Answer<B>>(
  binding: Binding<B>,
  value: unknown,
  answer: A,
  options: O,
  due: number,
  solve: Solve<O, B>,
): A {
  const { adapter, world } = binding;
  const shot: Shot<B> | Closest<B> | undefined = answer.ok ? answer : answer.closest;
  const called = Math.min(world.steps, due - (options.delay ?? 0));
  let provisional = answer.ok && !!adapter.live?.midStep();
  /** The world's step count when it was last flown, and the launch that was. */
  let checked = called;
  let launch = shot && readLaunch(shot);

  function update(delay: number): Launched | undefined {
    const again = (hint?: Answer<B>) => {
      try {
        const changes = hint && { hint, spread: undefined };
        return solve({ ...options, delay, ...changes }, world.steps - called, !!hint);
      } catch (error) {
        // The question may have lost its meaning, as when the target has been destroyed.
        if (error instanceof TruearcError) return undefined;
        throw error;
      }
    };
    // A Shot from mid-step is no guide to the final one.
    let latest: Answer<B> | Closest<B> | undefined = provisional ? undefined : again(answer);
    if (!latest?.ok) latest = again();
    if (latest && "reason" in latest) latest = provisional ? latest.closest : undefined;
    provisional = false;
    checked = world.steps;
    if (!latest) return undefined;
    Reflect.deleteProperty(answer, "hit");
    // A Shot that the game has frozen keeps its old numbers.
    for (const [key, field] of Object.entries(latest))
      if (key !== "tries") Reflect.set(answer, key, field);
    mark(latest);
    launch = readLaunch(latest);
    return launch;
  }

  const renew: Renew = (given, body) => {
    const isLate = body !== undefined && (world.steps !== checked || world.steps < due);
    const isOwn =
      (body === undefined || body === adapter.toBody(value)) &&
      JSON.stringify(given) === JSON.stringify(launch);
    return (provisional || isLate) && isOwn ? update(0) : undefined;
  };
  const mark = (launch: Launch) =>
    Object.defineProperty(vectorOf(launch), RENEW, { value: renew, configurable: true });
  if (answer.ok) mark(answer);

  function toJSON(this: object): object {
    if (provisional && adapter.live?.midStep())
      fail(
        "conflict",
        "This Shot was solved inside a collision callback, so its numbers are not final. Pass the Shot itself to launch, and take its JSON when the step has ended.",
      );
    if (provisional) update(stepsUntil(binding, due));
    return toData(this);
  }
  // It is not enumerable, so that a Shot stays a set of options, and one with no bodies can be cloned.
  const method = { value: toJSON, configurable: true, writable: true };
  if (shot && options.delay)
    Object.defineProperty(shot, "delay", { get: () => stepsUntil(binding, due), enumerable: true });
  if (shot && !answer.ok) Object.defineProperty(shot, "toJSON", method);
  return Object.defineProperty(answer, "toJSON", method);
}
