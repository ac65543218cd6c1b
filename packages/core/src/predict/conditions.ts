import type { Binding } from "../binding/binding.js";
import { type ExternalForce, readExternalForce } from "../flight/stepper.js";
import type { State } from "../flight/track.js";
import { fail, reject } from "../input/error.js";
import { readDelay, stillProvisional } from "../input/launch.js";
import { optional, readCount, readFlag, readFunction, readLimit } from "../input/read.js";
import { BodyList } from "../rules/body-list.js";
import type { Boundary } from "../rules/boundary.js";
import { CheckedRule } from "../rules/checked-rule.js";
import type { ContactRule } from "./contact-rule.js";
import { Deadline, NO_DEADLINE } from "./deadline.js";
import { launchIn, type PathOptions } from "./options.js";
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
    const ignored = new Set(readBodies(binding, "ignore", ignore));
    ignores = (body) => ignored.has(body);
  }
  const written = readRules(binding, options.rules, delay);
  const subject = { body, launched, forced: !!options.forceEachStep, delay };
  const habits = binding.world.habits.rule(subject);
  // Recordings know rules by their places, so the first is kept for habits even while there are none.
  const first =
    habits ??
    (written.length
      ? new CheckedRule({ bodies: [], onHit() {} }, boundaryOf(binding), 0)
      : undefined);
  const rules = first ? [first, ...written] : written;
  return {
    collide: readFlag("collide", collide),
    prune: readFlag("prune", prune),
    also:
      also === undefined || moved
        ? NONE
        : readBodies(binding, "also", also).map((b) => readOther(binding, b, written.length > 0)),
    moved,
    delay,
    persistent: optional(readFlag, "approximate", options.approximate) === true && deadline.limited,
    rules,
    deadline,
    externalForce: readExternalForce(options.forceEachStep),
    ignores,
    release: optional(readFunction, "release", options.release),
    contactRule: optional(readFunction, "contactRule", options.contactRule),
    until: undefined,
    timestep: undefined,
  };
}

function readRules<B>(
  binding: Binding<B>,
  whatIfs: PathOptions<B, unknown>["rules"],
  delay: number,
): readonly CheckedRule<B>[] {
  const { rules, steps, running } = binding.world;
  // One level is a callback that looks ahead. A second means that it meets itself there.
  if (running.depth > 1) {
    fail(
      "bad-input",
      "A rule predicts from inside its own prediction, without end. Put that call under if (world.live).",
    );
  }
  for (const rule of rules) rule.refresh();
  if (whatIfs === undefined) return rules;
  if (!Array.isArray(whatIfs)) reject("rules", "a list of rules", whatIfs);
  const boundary = boundaryOf(binding);
  return [...rules, ...whatIfs.map((rule) => new CheckedRule(rule, boundary, steps + delay))];
}

/** A body of `also`. One that is not in the world yet has a path too, if a rule may launch it. */
function readOther<B>(binding: Binding<B>, body: B, ruled: boolean): B {
  return binding.body("also[]", body, ruled && binding.membership(body) === "out" ? {} : undefined);
}

/** The present members of a list, a Set or one of the engine's own collections. */
export function readBodies<B>(binding: Binding<B>, name: string, value: unknown): B[] {
  return [...new BodyList(name, value, boundaryOf(binding)).bodies];
}

export function readStop<B>(maxHits: number | undefined): Stop<B> | undefined {
  if (maxHits === undefined || maxHits === Infinity) return undefined;
  readCount("maxHits", maxHits, 1, Infinity);
  return (hit, hits) =>
    hits.length >= maxHits && hit === hits.filter((each) => each.solid)[maxHits - 1];
}

/** A rule may outlast the predictor that added the world's first, so this does not ask whether that is disposed. */
export function boundaryOf<B>({ adapter, world }: Binding<B>): Boundary<B> {
  return {
    running: world.running,
    live: adapter.live,
    body: (name, value) =>
      adapter.toBody(value) ?? reject(name, "a body of this engine", value, "not-a-body"),
    isBody: (value) => adapter.toBody(value) !== undefined,
    members: (value) => adapter.membersOf?.(value),
    gameObject: (body) => adapter.gameObjectOf?.(body),
    launch(body, options) {
      const launch = launchIn("launch", options);
      if (adapter.membership?.(body) !== "foreign") adapter.check?.(body, launch);
      // A prediction cannot solve a shot again, as that would go by the live world.
      return launch && !world.running.paths ? stillProvisional(launch, options) : launch;
    },
  };
}
