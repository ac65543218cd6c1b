import type { Binding } from "../binding/binding.js";
import { type ExternalForce, readExternalForce } from "../flight/stepper.js";
import type { State } from "../flight/track.js";
import type { Outlooks } from "../habits/outlooks.js";
import { readDelay } from "../input/launch.js";
import { optional, readCount, readFlag, readFunction, readLimit } from "../input/read.js";
import { readBodies } from "../rules/body-list.js";
import type { CheckedRule } from "../rules/checked-rule.js";
import type { ContactRule } from "./contact-rule.js";
import { Deadline, NO_DEADLINE } from "./deadline.js";
import type { PathOptions } from "./options.js";
import type { Hit, PathBuffer } from "./path.js";

/** What a prediction assumes, apart from the launch. */
export interface Conditions<B> {
  collide: boolean;
  prune: boolean;
  also: readonly B[];
  /** True for `also: "moved"`. */
  moved: boolean;
  /** The steps from now until the launch. */
  delay: number;
  /** True if a run that the budget cuts short may go on in a world that has changed. */
  persistent: boolean;
  /** The live world's rules, then the what-ifs. */
  rules: readonly CheckedRule<B>[];
  /** What the game is expected to do to bodies by hand. */
  habits: Outlooks<B>;
  /** True if one of those two stands for `forceEachStep`. */
  forced?: boolean;
  deadline: Deadline;
  externalForce?: ExternalForce;
  ignores?: (body: B) => boolean;
  release?: (state: State) => boolean;
  contactRule?: ContactRule<B>;
  /** Says whether the path ends at a step that it now holds. It sees each run's steps from the first. */
  until?: (path: PathBuffer<B>, step: number) => boolean;
  /** Another timestep than the predictor's, in the engine's unit. */
  timestep?: number;
}

/** Says whether a path ends at this hit. It sees each run's hits from the first. */
export type Stop<B> = (hit: Hit<B>, hits: readonly Hit<B>[]) => boolean;

const NONE: never[] = [];

export function readConditions<B>(
  binding: Binding<B>,
  options: PathOptions<B, unknown> & { delay?: number; approximate?: boolean },
  /** The body that the call is about, and whether it launches it. */
  body: B,
  launched: boolean,
): Conditions<B> {
  const { collide = true, prune = true, ignore, also, budget } = options;
  const deadline = budget === undefined ? NO_DEADLINE : new Deadline(readLimit("budget", budget));
  const delay = readDelay(options);
  const moved = also === "moved";
  let ignores = ignore as ((body: B) => boolean) | undefined;
  if (ignore !== undefined && typeof ignore !== "function") {
    const ignored = new Set(readBodies(binding.adapter, "ignore", ignore));
    ignores = (body) => ignored.has(body);
  }
  const { world } = binding;
  const rules =
    options.rules === undefined && !world.rulebook
      ? NONE
      : binding.rulebook.rulesFor(world.rules, options.rules, world.steps + delay);
  return {
    collide: readFlag("collide", collide),
    prune: readFlag("prune", prune),
    also:
      also === undefined || moved
        ? NONE
        : readBodies(binding.adapter, "also", also).map((b) =>
            readOther(binding, b, rules.length > 0),
          ),
    moved,
    delay,
    persistent: optional(readFlag, "approximate", options.approximate) === true && deadline.limited,
    rules,
    habits: world.habits.outlooks({ body, launched, forced: !!options.forceEachStep, delay }),
    deadline,
    externalForce: readExternalForce(options.forceEachStep),
    ignores,
    release: optional(readFunction, "release", options.release),
    contactRule: optional(readFunction, "contactRule", options.contactRule),
    until: undefined,
    timestep: undefined,
  };
}

/** A body of `also`. One that is not in the world yet has a path too, if a rule may launch it. */
function readOther<B>(binding: Binding<B>, body: B, ruled: boolean): B {
  return binding.body("also[]", body, ruled && binding.membership(body) === "out" ? {} : undefined);
}

export function readStop<B>(maxHits: number | undefined): Stop<B> | undefined {
  if (maxHits === undefined || maxHits === Infinity) return undefined;
  readCount("maxHits", maxHits, 1, Infinity);
  return (hit, hits) =>
    hits.length >= maxHits && hit === hits.filter((each) => each.solid)[maxHits - 1];
}
