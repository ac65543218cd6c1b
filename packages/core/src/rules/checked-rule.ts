import type { Reason } from "../flight/doubt.js";
import { fail } from "../input/error.js";
import { checkOptions, type Keys, optional, readFunction } from "../input/read.js";
import { BodyList } from "./body-list.js";
import type { RuleContext } from "./context.js";
import { READS_MOTION, readsMotion } from "./motion-probe.js";
import { PairFlags } from "./pair-flags.js";
import type { Rule } from "./rule.js";

type Choice<B> = BodyList<B> | ((body: B) => boolean) | undefined;

const KEYS: Keys<Rule> = {
  bodies: true,
  others: true,
  beforeStep: true,
  onContact: true,
  onHit: true,
};

/** A rule that has been checked, and knows which bodies it covers. */
export class CheckedRule<B> {
  readonly beforeStep: Rule<B, unknown>["beforeStep"];
  readonly onContact: Rule<B, unknown>["onContact"];
  readonly onHit: Rule<B, unknown>["onHit"];
  /** The contacts that it is letting pass in the live world. */
  readonly passing = new PairFlags<B>();
  /** Why no path under it is exact, once a prediction has found a slip that spoils them all. */
  slip?: Reason;
  private readonly bodies: Choice<B>;
  private readonly others: Choice<B>;
  /** The bodies on which its tests have been probed. */
  private readonly probed = new WeakSet<object>();

  constructor(
    readonly source: Rule<B, unknown>,
    private readonly context: RuleContext<B>,
    /** The world's step count from which the rule's own counts. */
    readonly origin: number,
    /** True for a rule of truearc's own, which makes no slips, and whose `beforeStep` is for sleeping bodies too. */
    readonly isOwn = false,
  ) {
    checkOptions("A rule", source, KEYS);
    this.beforeStep = optional(readFunction, "beforeStep", source.beforeStep);
    this.onContact = optional(readFunction, "onContact", source.onContact);
    this.onHit = optional(readFunction, "onHit", source.onHit);
    if (!this.onContact && !this.onHit) {
      if (!this.beforeStep) fail("bad-input", "A rule needs beforeStep, onContact or onHit.");
      if (source.others) fail("conflict", "A rule with others needs onContact or onHit.");
    }
    [this.bodies, this.others] = (["bodies", "others"] as const).map((name) => {
      const given = source[name];
      if (given === undefined || typeof given === "function") return given as Choice<B>;
      return new BodyList(name, given, context.adapter);
    });
  }

  /** Takes in any change that the game has made to its lists. */
  refresh(): void {
    if (this.bodies instanceof BodyList) this.bodies.refresh();
    if (this.others instanceof BodyList) this.others.refresh();
  }

  /** Its bodies, if it has a list of them. */
  get listed(): ReadonlySet<B> | undefined {
    return this.bodies instanceof BodyList ? this.bodies.bodies : undefined;
  }

  /** True if it names no bodies, and so covers the dynamic ones. */
  get byDefault(): boolean {
    return !this.bodies;
  }

  /** Whether a body may be `self`. */
  covers(body: B, dynamic: boolean): boolean {
    return this.bodies ? this.chooses(this.bodies, body) : dynamic;
  }

  /** Whether a body may be `other`. */
  meets(body: B): boolean {
    return !this.others || this.chooses(this.others, body);
  }

  private chooses(choice: NonNullable<Choice<B>>, body: B): boolean {
    if (choice instanceof BodyList) return choice.bodies.has(body);
    const { context } = this;
    const { testing } = context;
    context.testing = true;
    try {
      if (context.running.paths && !this.probed.has(body as object)) this.probe(body);
      return !!choice(body);
    } finally {
      context.testing = testing;
    }
  }

  private probe(body: B): void {
    this.probed.add(body as object);
    const controls = this.context.adapter.live?.controls;
    if (this.isOwn || controls?.membership(body) !== "in" || !controls.isDynamic(body)) return;
    for (const test of [this.bodies, this.others])
      if (typeof test === "function" && readsMotion(test, body)) this.slip = READS_MOTION;
  }
}
