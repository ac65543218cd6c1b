import { withLength } from "../math/vector.js";
import type { Touch } from "../rules/contact-log.js";
import type { Raised } from "./doubts.js";
import type { EndedBy, Hit, Outcome, PathBuffer } from "./path.js";
import type { Request } from "./request.js";

/** Where some paths end, and why. */
export interface Ending<B> {
  writer: PathWriter<B>;
  steps: number;
  endedBy: EndedBy;
  doubts: readonly Raised<B>[];
  outcome?: Outcome<B>;
  /** For `also: "moved"`: which of the writer's bodies the shot has disturbed. */
  stirred?: ReadonlySet<B>;
}

/** A disturbed body has moved if it has gone this share of the predicted body's radius, or turned this many radians. */
const MOVED = 0.05;

/** Gives a path and the other paths that go with it their hits, from step 0 on, and says where they end. */
export class PathWriter<B> {
  /** Each path's hits. They may run past the step at which a budget has ended it for now. */
  private readonly hits: Hit<B>[][];
  private readonly byBody = new Map<B, PathBuffer<B>[]>();

  constructor(
    private readonly request: Request<B>,
    /** The predicted body's path first. */
    readonly paths: readonly PathBuffer<B>[],
  ) {
    this.hits = paths.map(() => []);
    for (const each of paths) {
      each.lastTaken = Infinity;
      if (!this.byBody.get(each.body)?.push(each)) this.byBody.set(each.body, [each]);
    }
    this.reopen();
  }

  follows(body: B): boolean {
    return this.byBody.has(body);
  }

  /** Goes on writing after `end`. */
  reopen(): void {
    for (const [i, each] of this.paths.entries()) each.hits = this.hits[i];
  }

  /** Ends a step whose states the paths now hold. Says why, if they end with it. */
  endStep(step: number, touches: readonly Touch<B>[]): EndedBy | undefined {
    const { path, stop, conditions, steps } = this.request;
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
    if (conditions.until?.(path, step)) return "until";
    return step === steps ? "steps" : undefined;
  }

  /** `radius` is the predicted body's. */
  end({ steps, doubts, endedBy, outcome, stirred }: Ending<B>, radius: () => number): void {
    const [path, ...others] = this.paths;
    for (const [i, each] of this.paths.entries()) {
      each.hits = this.hits[i].filter((hit) => hit.step <= steps);
      each.end(steps, doubts, endedBy, outcome);
    }
    path.others = stirred
      ? others.filter((each) => stirred.has(each.body) && hasMoved(each, MOVED * radius()))
      : others;
  }
}

function hasMoved({ track, steps }: PathBuffer<unknown>, least: number): boolean {
  const start = track.get(0);
  for (let step = steps; step > 0; step--) {
    const { x, y, angle } = track.get(step);
    if (Math.hypot(x - start.x, y - start.y) > least || Math.abs(angle - start.angle) > MOVED)
      return true;
  }
  return false;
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
