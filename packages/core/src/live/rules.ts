import type { LiveTier } from "../adapter/adapter.js";
import type { Binding } from "../binding/binding.js";
import type { LiveRules } from "../binding/live-world.js";
import { fail } from "../input/error.js";
import { launchIn } from "../predict/options.js";
import { CheckedRule } from "../rules/checked-rule.js";
import { ContactLog } from "../rules/contact-log.js";
import type { RuledWorld } from "../rules/direct-access.js";
import type { Rule, RuleData } from "../rules/rule.js";
import { Rulebook } from "../rules/rulebook.js";
import { RuleRunner } from "../rules/runner.js";

/** Lets a predictor's world have rules. */
export function allowRules<B>({ adapter, world }: Binding<B>): void {
  world.rulebook ??= new Rulebook(adapter, world.running, launchIn);
}

/** The `addRule` call. */
export function addRule<B>(binding: Binding<B>, given: Rule<B, unknown>): () => void {
  binding.checkOpen();
  binding.checkLive("addRule");
  const live = binding.live("addRule");
  const { world } = binding;
  // A rule that is added inside a step starts with the next one.
  const origin = world.steps + (world.stepping ? 1 : 0);
  const rule = new CheckedRule(given, binding.rulebook, origin);
  if ((rule.onContact || rule.onHit) && !live.listen) {
    fail(
      "unsupported",
      "This adapter does not report live contacts, so a rule has only beforeStep.",
    );
  }
  world.runner ??= runLive(binding, live);
  world.rules = [...world.rules, rule];
  const stop = binding.untilDisposed(() => {
    world.rules = world.rules.filter((each) => each !== rule);
    if (!world.stepping) world.runner?.update();
  });
  return () => {
    binding.checkLive("The function that removes a rule");
    stop();
  };
}

/** The `dataOf` call. Inside a prediction's callback it gives that prediction's copy, as an Actor does. */
export function dataOf<B>(binding: Binding<B>, value: unknown): RuleData {
  const body = binding.anyBody("body", value);
  const { running, testing, access, data } = binding.rulebook;
  if (testing) {
    fail(
      "bad-input",
      "A rule's bodies test called dataOf, but data may change along a path, and the test is not asked again. Cover every body that it may apply to, and test self.data in the callback.",
    );
  }
  if (access) return access.dataOf(body);
  if (running.paths) {
    fail(
      "bad-input",
      "dataOf was called from an option such as until, score or accept, which would see the live data and not the path's. In score and accept, use path.dataOf(body). Elsewhere, write that logic as a rule, or read the data before the call.",
    );
  }
  return data.get(body);
}

/** Runs whatever rules the world has at the start of each step. */
function runLive<B>(binding: Binding<B>, live: LiveTier<B>): LiveRules {
  const { world } = binding;
  const { controls } = live;
  const ruled: RuledWorld<B> = {
    controls,
    liveControls: controls,
    data: binding.rulebook.data,
    copyOf: (body) => body,
    use: (body) => body,
    focus() {},
    candidates: () => controls.bodies(),
    unfollow: (body) => world.drivers.get(body)?.end?.(false),
  };
  const log = new ContactLog<B>((body) => controls.read(body));
  const runner = new RuleRunner([], ruled, log, binding.rulebook, true);
  let unlisten: (() => void) | undefined;

  /** Listens to just the contact events that the rules need. */
  function update(): void {
    if (runner.rules === world.rules) return;
    const { rules } = world;
    runner.rules = rules;
    unlisten?.();
    unlisten = undefined;
    if (!rules.some((rule) => rule.onContact || rule.onHit)) return;
    unlisten = live.listen?.({
      began: (a, b, sensor, locate) =>
        runner.hears(a, b) ? log.add(a, b, sensor, locate) : undefined,
      solving: rules.some((rule) => rule.onContact)
        ? (a, b, locate, first) => runner.solving(a, b, locate, first)
        : undefined,
      solves: (a, b) => runner.solves(a, b),
    });
  }

  return {
    update,
    before() {
      update();
      runner.beforeStep(world.steps);
    },
    after() {
      try {
        runner.afterStep(world.steps, log.endStep());
      } finally {
        update();
      }
    },
  };
}
