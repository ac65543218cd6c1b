import { listenerRuns, type Reason, type ShadowHost } from "truearc/adapter";
import {
  type Body,
  hasCallback,
  isBody,
  isTile,
  type Pair,
  type Part,
  yields,
} from "../engine/internals.js";
import { whyFramesMatter } from "../live/doubts.js";
import type { Hook } from "../live/hook.js";

const decides = (what: string): Reason => ({
  cause: "listener",
  message: `${what} decides whether these two meet, and a prediction does not run it. They are taken to. Say what it does in an onContact rule or a contactRule.`,
  barsShots: true,
  decides: true,
});

/** An overlap has no effect but its callback, so that is taken to stand in the way. */
const barring = (what: string): Reason => ({ ...listenerRuns(what), barsShots: true });

const PROCESS = decides("A collider's process callback");
const TILE = decides("A tile's callback");
const CUSTOM = decides("A body with customSeparateX or customSeparateY");
const OVERLAP_PROCESS = decides("An overlap's process callback");
const COLLIDED = listenerRuns("A collider's callback");
const OVERLAPPED = barring("An overlap's callback");
const OVERLAPPED_TILE = barring("A tile's callback");

/** Whether the game separates this body itself, in a callback. */
const isCustom = (part: Part) => isBody(part) && (part.customSeparateX || part.customSeparateY);

/** Whether a body has a say of its own in whether the game's code runs for its contacts. */
export const callsGame = (body: Body): boolean =>
  isCustom(body) || body.onCollide || body.onOverlap || body.onWorldBounds;

/** The game's code that runs as soon as a pair finds two parts in each other. */
function firstToRun(pair: Pair, a: Body, b: Part): Reason | undefined {
  if (pair.processCallback) return pair.overlapOnly ? OVERLAP_PROCESS : PROCESS;
  if (isTile(b) && hasCallback(b)) return pair.overlapOnly ? OVERLAPPED_TILE : TILE;
  return !pair.overlapOnly && (isCustom(a) || isCustom(b)) ? CUSTOM : undefined;
}

/** An overlap with a layer reports its empty cells too, in each step. A game can only be passing over those. */
const isEmpty = (part: Part) => isTile(part) && part.index === -1;

/** Tells a shadow's host where the game's own code would run for a contact. All bodies are live ones. */
export class Listeners {
  /** The coming steps that are sure to be alone in their frames. */
  private evenSteps: number;

  constructor(
    private readonly hook: Hook,
    private readonly host: ShadowHost<Part>,
  ) {
    this.evenSteps = hook.world.fixedStep ? hook.foreseeable() : Infinity;
  }

  advance(steps: number): void {
    this.evenSteps -= steps;
  }

  /** A pair has brought the mover `a` into `b`, and has yet to separate them. */
  meet(pair: Pair, a: Body, b: Part): void {
    const { host } = this;
    const reason = firstToRun(pair, a, b);
    if (reason && !isEmpty(b)) host.listened(a, b, reason);
    // Two steps in a frame change most paths by a rounding, but a push by far more.
    if (this.evenSteps >= 0 || pair.overlapOnly || !yields(a) || !yields(b)) return;
    if ((a === host.subject && b.pushable) || (b === host.subject && a.pushable)) {
      const pushes = whyFramesMatter(this.hook, "The body pushes another, and");
      host.doubt({ ...pushes, barsShots: true });
    }
  }

  /** A pair that has a callback has found that they collide, or overlap. */
  collided({ overlapOnly }: Pair, a: Body, b: Part): void {
    if (!isEmpty(b)) this.host.listened(a, b, overlapOnly ? OVERLAPPED : COLLIDED);
  }

  /** One of the two has asked for an event of the world's. */
  emitted(event: string, a: Body, b: Part): void {
    if (this.hook.world.listenerCount(event) && !isEmpty(b))
      this.host.listened(a, b, listenerRuns(`The game's "${event}" listener`));
  }
}
