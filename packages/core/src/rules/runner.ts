import type { ContactChange, Locate } from "../adapter/contact-listener.js";
import { type Vec, withLength } from "../math/vector.js";
import type { RuleEvent } from "./body-access.js";
import { Caller } from "./caller.js";
import type { CheckedRule } from "./checked-rule.js";
import type { ContactLog, Touch } from "./contact-log.js";
import type { RuleContext } from "./context.js";
import { DirectAccess, type RuledWorld } from "./direct-access.js";
import { DoubleCheck } from "./double-check.js";
import { PairFlags } from "./pair-flags.js";

/** A normal this near to level belongs to an upright wall. */
const UPRIGHT = 1e-9;

/**
 * Runs rules through the steps of one world. The live world and every shadow use it, so they agree on
 * which callback runs when. An error in a rule is held until the step has ended, and the engine with it.
 */
export class RuleRunner<B> {
  readonly caller: Caller<B>;
  readonly access: DirectAccess<B>;
  private readonly doubleCheck: DoubleCheck<B>;
  private readonly passing: PairFlags<B>[] = [];
  private failure?: { error: unknown };

  constructor(
    public rules: readonly CheckedRule<B>[],
    private readonly world: RuledWorld<B>,
    private readonly log: ContactLog<B>,
    context: RuleContext<B>,
    private readonly live: boolean,
  ) {
    this.access = new DirectAccess(world);
    this.caller = new Caller(this.access, context, live);
    this.doubleCheck = new DoubleCheck(this.caller, world);
  }

  /** `steps` is the world's count of steps that have ended. */
  beforeStep(steps: number): void {
    const { world, rules } = this;
    const { controls } = world;
    this.caller.steps = steps;
    try {
      for (let slot = 0; slot < rules.length; slot++) {
        const rule = rules[slot];
        if (this.live) rule.refresh();
        if (!rule.beforeStep) continue;
        // A rule may add and remove bodies, so the world's own list is not walked.
        for (const body of rule.listed ?? controls.bodies().slice()) {
          const copy = world.copyOf(body);
          const dynamic = !!copy && controls.isDynamic(copy);
          if (!copy || !rule.covers(body, dynamic)) continue;
          if (controls.membership(copy) !== "in") continue;
          if (rule.isOwn || !dynamic || controls.isAwake(copy)) this.call(slot, body);
        }
      }
    } catch (error) {
      this.failure ??= { error };
    }
  }

  /** Whether any rule would hear of a contact that begins between two bodies. */
  hears(a: B, b: B): boolean {
    return this.rules.some((rule) => (rule.onHit || rule.onContact) && this.coversPair(rule, a, b));
  }

  /** Whether any rule would be asked about a contact between two bodies. */
  solves(a: B, b: B): boolean {
    return this.rules.some((rule) => rule.onContact && this.coversPair(rule, a, b));
  }

  solving(a: B, b: B, locate: Locate, isNew?: boolean): ContactChange | undefined {
    const { rules } = this;
    let total: ContactChange | undefined;
    let found: ReturnType<Locate>;
    for (let slot = 0; slot < rules.length; slot++) {
      if (!rules[slot].onContact) continue;
      for (let side = 0; side < 2; side++) {
        const [self, other] = side ? [b, a] : [a, b];
        if (!this.covers(rules[slot], self, other)) continue;
        found ??= locate();
        if (!found) return undefined;
        const flags = this.passingOf(slot);
        const first = isNew ?? this.log.between(a, b).length > 0;
        const change = this.call(slot, self, {
          kind: "contact",
          other,
          point: found.point,
          normal: withLength(found.normal, side ? 1 : -1),
          first,
          passing: !first && flags.get(self, other),
        });
        flags.set(self, other, !!change?.pass);
        if (!change) continue;
        total = { ...total, ...change, pass: change.pass || !!total?.pass };
        if (change.surfaceSpeed !== undefined) {
          const carried = this.isDynamic(other) ? other : self;
          total.surfaceSpeed =
            change.surfaceSpeed * alongX(found.normal) * (carried === b ? 1 : -1);
        }
      }
    }
    if (total?.pass) for (const touch of this.log.between(a, b)) touch.solid = false;
    return total;
  }

  /** Makes the changes that have waited, tells of the step's hits, and throws what a rule threw. */
  afterStep(steps: number, touches: readonly Touch<B>[]): void {
    const { rules } = this;
    this.caller.steps = steps;
    try {
      this.access.endStep();
    } catch (error) {
      this.failure ??= { error };
    }
    for (const touch of touches) {
      for (let slot = 0; slot < rules.length; slot++) {
        if (!rules[slot].onHit) continue;
        this.tell(slot, touch, touch.a, touch.b, -1);
        this.tell(slot, touch, touch.b, touch.a, 1);
      }
    }
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure.error;
  }

  private tell(slot: number, touch: Touch<B>, self: B, other: B, sign: number): void {
    const copy = this.world.copyOf(self);
    if (!copy || this.world.controls.membership(copy) !== "in") return;
    if (!this.covers(this.rules[slot], self, other)) return;
    this.call(slot, self, { ...touch, kind: "hit", other, normal: withLength(touch.normal, sign) });
  }

  private call(slot: number, self: B, event?: RuleEvent<B>): ContactChange | undefined {
    try {
      const rule = this.rules[slot];
      const asker = !this.live && !rule.isOwn ? this.doubleCheck : this.caller;
      return asker.call(rule, slot, self, event);
    } catch (error) {
      this.failure ??= { error };
      return undefined;
    }
  }

  private coversPair(rule: CheckedRule<B>, a: B, b: B): boolean {
    return this.covers(rule, a, b) || this.covers(rule, b, a);
  }

  private covers(rule: CheckedRule<B>, self: B, other: B): boolean {
    try {
      return rule.covers(self, rule.byDefault && this.isDynamic(self)) && rule.meets(other);
    } catch (error) {
      this.failure ??= { error };
      return false;
    }
  }

  private isDynamic(body: B): boolean {
    const copy = this.world.copyOf(body);
    return !!copy && this.world.controls.isDynamic(copy);
  }

  private passingOf(slot: number): PairFlags<B> {
    const { passing } = this.rules[slot];
    if (this.live) return passing;
    this.passing[slot] ??= new PairFlags(passing);
    return this.passing[slot];
  }
}

/** 1 if a contact's tangent, (normal.y, -normal.x), points toward +x or on a wall +y. Otherwise -1. */
function alongX(normal: Vec): number {
  return Math.sign(Math.abs(normal.y) > UPRIGHT ? normal.y : -normal.x);
}
