import type { ShadowHost } from "truearc/adapter";
import { yields } from "./contact-change.js";
import { hasCallback } from "./copy.js";
import { type Body, isBody, isMover, isTile, type Pair, type Part, STATIC } from "./internals.js";
import type { Observer } from "./observer.js";
import { whyBodyIsUnforeseeable, whyWorldIsUnforeseeable } from "./unforeseeable.js";

const decides = (what: string) =>
  `${what} decides a collision on the way. Say what it does in an onContact rule or a contactRule.`;

const PROCESS = decides("A collider's process callback");
const TILE = decides("A tile's callback");
const CUSTOM = decides("A body with customSeparateX or customSeparateY");
const OVERLAP =
  "An overlap's process callback decides whether a rule hears of a hit on the way. Move that test into the rule.";
const PUSH = "The body pushes another, and the outcome turns on how steps fall into frames.";
const SYNC = `${PUSH} Pass syncEachStep: true to createPredictor.`;
const SYNC_BY_HAND = `${PUSH} Use colliders in place of physics.collide, and pass syncEachStep: true to createPredictor.`;

/** Whether the game separates this body itself, in a callback. */
const isCustom = (part: Part) => isBody(part) && (part.customSeparateX || part.customSeparateY);

/** The game's code that has a say in whether two collide. */
function deciderOf(pair: Pair, a: Body, b: Part): string | undefined {
  if (pair.processCallback) return PROCESS;
  if (isTile(b) && hasCallback(b)) return TILE;
  return isCustom(a) || isCustom(b) ? CUSTOM : undefined;
}

/**
 * Tells a shadow's host where the game may do otherwise. That ends the exact steps whichever body it befalls,
 * but the cause is given only once it reaches the subject, from one body to the next. All bodies are live ones.
 */
export class Doubts {
  /** The movers that may be somewhere else altogether, and why. */
  private readonly causes = new Map<Part, string>();
  /** The coming steps that are sure to be alone in their frames. */
  private evenSteps: number;

  constructor(
    private readonly observer: Observer,
    private readonly host: ShadowHost<Part>,
    movers: readonly Body[],
  ) {
    this.evenSteps = observer.world.fixedStep ? observer.foreseeable() : Infinity;
    const everywhere = whyWorldIsUnforeseeable(observer);
    if (everywhere) host.inexact(everywhere);
    for (const body of movers) this.befall(body, whyBodyIsUnforeseeable(observer.systems, body));
  }

  beginStep(): void {
    this.evenSteps--;
  }

  /** A pair has brought the mover `a` into `b`. They are taken to collide or overlap, unless a rule says otherwise. */
  meet(pair: Pair, a: Body, b: Part): void {
    const { host } = this;
    if (pair.overlapOnly) {
      if (!isTile(b) || b.index !== -1) this.overlap(pair, a, b);
      return;
    }
    const decider = deciderOf(pair, a, b);
    const undecided = decider && !host.solves?.(a, b) ? decider : undefined;
    const [ofA, ofB] = [this.causes.get(a), this.causeOf(b)];
    this.push(a, undecided ?? ofB);
    if (!isMover(b)) return;
    this.push(b, undecided ?? ofA);
    const other = a === host.subject ? b : b === host.subject ? a : undefined;
    if (this.evenSteps < 0 && other?.pushable && yields(a) && yields(b))
      host.inexact(this.observer.collidesByHand() ? SYNC_BY_HAND : SYNC);
  }

  /** An overlap is a hit, but it moves nothing unless there are rules to hear of it. */
  private overlap({ processCallback }: Pair, a: Body, b: Part): void {
    const { host } = this;
    if (processCallback) host.inexact();
    if (!host.solves) return;
    const undecided = processCallback ? OVERLAP : undefined;
    const [ofA, ofB] = [this.causes.get(a), this.causeOf(b)];
    this.befall(a, undecided ?? ofB);
    if (isMover(b)) this.befall(b, undecided ?? ofA);
  }

  /** Static bodies are too many to look at before they are met. */
  private causeOf(part: Part): string | undefined {
    if (isBody(part) && part.physicsType === STATIC)
      return whyBodyIsUnforeseeable(this.observer.systems, part);
    return this.causes.get(part);
  }

  /** An immovable body stays on its course whatever runs into it. */
  private push(body: Body, cause: string | undefined): void {
    if (body === this.host.subject || !body.immovable) this.befall(body, cause);
    else if (cause) this.host.inexact();
  }

  private befall(body: Body, cause: string | undefined): void {
    if (!cause) return;
    if (!this.causes.has(body)) this.causes.set(body, cause);
    this.host.inexact(body === this.host.subject ? cause : undefined);
  }
}
