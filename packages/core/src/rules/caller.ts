import type { ContactChange } from "../adapter/contact-listener.js";
import { fail } from "../input/error.js";
import { readNumber, readVec } from "../input/read.js";
import { CheckedActor, type Scope } from "./actor.js";
import type { BodyAccess, RuleEvent } from "./body-access.js";
import { readBody } from "./body-list.js";
import type { CheckedRule } from "./checked-rule.js";
import type { RuleContext } from "./context.js";
import { LiveGuard } from "./live-guard.js";
import type { Actor, RuleWorld } from "./rule.js";

/** Calls rules' callbacks with the Actors and the world that they expect. */
export class Caller<B> implements Scope<B> {
  /** The world's count of steps that have ended. */
  steps = 0;
  /** False if the bodies of the coming `beforeStep` calls are known to be guarded already. */
  guardsSteps = true;
  private calls = 0;
  /** The number of the callback that is running, or 0. */
  private current = 0;
  /** Given while a callback of the game's is running in a prediction. */
  private guard?: LiveGuard<B>;
  private readonly world: { -readonly [K in keyof RuleWorld]: RuleWorld<B, unknown>[K] };

  constructor(
    public access: BodyAccess<B>,
    readonly context: RuleContext<B>,
    live: boolean,
  ) {
    this.world = {
      step: 0,
      live,
      actor: (value) => {
        const access = this.accessOf(this.current);
        const body =
          value instanceof CheckedActor
            ? value.body
            : readBody(context.adapter, "actor()'s body", value);
        // A shadow has to know that the rule depends on this body.
        access.isRemoved(body);
        return this.actor(body);
      },
      near: (point, radius) =>
        this.accessOf(this.current)
          .near(readVec("point", point), readNumber("radius", radius, 0))
          .map((body) => this.actor(body)),
    };
  }

  accessOf(call: number): BodyAccess<B> {
    if (call && call === this.current) return this.access;
    return fail(
      "bad-input",
      "An Actor, contact or world was used after its callback had ended. Keep actor.body, and ask world.actor(body) for it again.",
    );
  }

  /** Calls `beforeStep`, or with an event its callback. Gives the change that it asked of a contact. */
  call(
    rule: CheckedRule<B>,
    slot: number,
    body: B,
    event?: RuleEvent<B>,
  ): ContactChange | undefined {
    const { access, world } = this;
    let change: ContactChange | undefined;
    const { context } = this;
    const { live } = context.adapter;
    const outer = context.access;
    const deeper = world.live ? 0 : 1;
    this.current = ++this.calls;
    context.depth += deeper;
    if (deeper) context.access = access;
    world.step = this.steps - rule.origin;
    if (live && context.running.paths) context.guard ??= new LiveGuard(live, context.calls);
    this.guard = rule.isOwn || !(event || this.guardsSteps) ? undefined : context.guard;
    access.enter(slot, body, event);
    try {
      // A what-if starts with its launch, which may be delayed. A hit belongs to the step that has ended.
      if (!world.live && world.step < (event?.kind === "hit" ? 1 : 0)) return undefined;
      if (event) change = this.meet(rule, body, event);
      else rule.beforeStep?.call(rule.source, this.actor(body), world);
    } finally {
      this.current = 0;
      context.depth -= deeper;
      context.access = outer;
      access.leave(change);
    }
    return change;
  }

  private actor(body: B): Actor<B> {
    this.guard?.save(body);
    return new CheckedActor(body, this, this.current);
  }

  private meet(rule: CheckedRule<B>, body: B, event: RuleEvent<B>): ContactChange | undefined {
    const [self, other] = [this.actor(body), this.actor(event.other)];
    const point = { x: event.point.x, y: event.point.y };
    const normal = { x: event.normal.x, y: event.normal.y };
    if (event.kind === "hit") {
      const { sensor, solid, impulse, approachSpeed } = event;
      const hit = { self, other, point, normal, sensor, solid, impulse, approachSpeed };
      rule.onHit?.call(rule.source, hit, this.world);
      return undefined;
    }

    const call = this.current;
    let change: ContactChange | undefined;
    const changed = () => {
      this.accessOf(call);
      change ??= { pass: false };
      return change;
    };
    const contact = {
      self,
      other,
      point,
      normal,
      first: event.first,
      passing: event.passing,
      pass() {
        changed().pass = true;
      },
      setFriction(friction: number) {
        changed().friction = readNumber("friction", friction, 0);
      },
      setRestitution(restitution: number) {
        changed().restitution = readNumber("restitution", restitution, 0);
      },
      setSurfaceSpeed(speed: number) {
        changed().surfaceSpeed = readNumber("speed", speed);
      },
    };
    rule.onContact?.call(rule.source, contact, this.world);
    return change;
  }
}
