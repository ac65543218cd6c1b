import { withLength } from "../math/vector.js";
import type { Touch } from "../rules/contact-log.js";
import type { Conditions, Stop } from "./conditions.js";
import type { Raised } from "./doubts.js";
import type { EndedBy, Hit, PathBuffer } from "./path.js";

/** Gives a path and its `others` their hits, and says where they end. */
export class PathWriter<B> {
  /** The predicted body's path first. */
  readonly paths: PathBuffer<B>[];
  private readonly byBody = new Map<B, PathBuffer<B>[]>();

  constructor(
    readonly path: PathBuffer<B>,
    /** The steps that were asked for. */
    readonly steps: number,
    private readonly stop: Stop<B> | undefined,
    readonly until: Conditions<B>["until"],
  ) {
    this.paths = [path, ...path.others];
    for (const each of this.paths) {
      if (!this.byBody.get(each.body)?.push(each)) this.byBody.set(each.body, [each]);
    }
  }

  /** Whether the path has all its steps unless time runs out. */
  get endless(): boolean {
    return !this.stop && !this.until;
  }

  follows(body: B): boolean {
    return this.byBody.has(body);
  }

  /** Starts again from step 0. */
  rewind(): void {
    for (const each of this.paths) {
      if (each.hits.length) each.hits = [];
      each.lastTaken = Infinity;
    }
  }

  /** Ends a step whose states the paths now hold. Says why, if they end with it. */
  endStep(step: number, touches: readonly Touch<B>[]): EndedBy | undefined {
    const { path, stop } = this;
    let stopped = false;
    for (const touch of touches) {
      for (const body of [touch.a, touch.b]) {
        for (const each of this.byBody.get(body) ?? []) {
          if (each === path && stopped) continue;
          const hit = hitOf(each, touch, step);
          each.hits.push(hit);
          if (each === path && stop?.(hit, path.hits)) stopped = true;
        }
      }
    }
    if (stopped) return "hit";
    return this.until?.(path, step) ? "until" : undefined;
  }

  end(steps: number, doubts: readonly Raised<B>[], endedBy: EndedBy): void {
    for (const each of this.paths) {
      const { hits } = each;
      while (hits.length && hits[hits.length - 1].step > steps) hits.pop();
      each.end(steps, doubts, endedBy);
    }
  }
}

/** A contact from the side of a path's body. Sensors give no geometry, so its motion stands in. */
function hitOf<B>(path: PathBuffer<B>, touch: Touch<B>, step: number): Hit<B> {
  const { sensor, solid, impulse, approachSpeed, located } = touch;
  const first = path.body === touch.a;
  const before = located ? undefined : path.state(step - 1);
  return {
    step,
    body: first ? touch.b : touch.a,
    point: before ? before.position : { ...touch.point },
    normal: before ? withLength(before.velocity, -1) : withLength(touch.normal, first ? -1 : 1),
    sensor,
    solid,
    impulse,
    approachSpeed,
    state: path.state(step),
  };
}
