import type { Context } from "../context.js";
import type { Scene, Shadow } from "../engine.js";
import { judgeOf } from "./judge.js";

/** A census is good for at least this many steps, and then for powers of two. */
const MIN_HORIZON = 256;

/** Sorts the live bodies into those that have to be simulated and those that can wait. */
export class Census<B> {
  readonly scene: Scene<B>;
  /** The bodies that may move within the horizon, with all that they touch. */
  readonly restless = new Set<B>();
  /** For how many steps the census is good. */
  readonly horizon: number;

  constructor(
    readonly context: Context<B>,
    /** Bodies that are simulated whatever they are doing. */
    private readonly wanted: readonly B[],
    steps: number,
    /** False if every body will be simulated anyway, so that no pile needs judging. */
    prune: boolean,
  ) {
    this.horizon = 2 ** Math.ceil(Math.log2(Math.max(steps, MIN_HORIZON)));
    const scene = context.adapter.survey();
    this.scene = scene;
    const awake: B[] = [];
    const seeds = [...wanted, ...context.drivers().map(([body]) => body)];
    for (const body of scene.bodies) {
      const activity = scene.activity(body);
      if (activity === "awake") awake.push(body);
      else if (activity === "restless") seeds.push(body);
    }
    this.gather(this.restless, seeds);
    if (!awake.length || !prune || scene.coupled) return;

    const judge = judgeOf(this);
    const settled = new Set<B>();
    for (const body of awake) {
      if (this.restless.has(body) || settled.has(body) || judge.knownFirm(body)) continue;
      const pile = [...this.gather(new Set(), [body])];
      const into = judge.isSettled(pile) ? settled : this.restless;
      for (const member of pile) into.add(member);
    }
  }

  /** Whether a body can join a shadow at any step, because it never changes. */
  isFixed(body: B): boolean {
    return (
      this.scene.activity(body) === "fixed" &&
      !this.context.clock.drivers.has(body) &&
      !this.wanted.includes(body)
    );
  }

  /** Makes the `meet` of a shadow that holds `movers`: fixed bodies join it, and others are reported once. */
  meeter(shadow: Shadow<B>, movers: Iterable<B>, onMovable: (body: B) => void): (body: B) => void {
    const held = new Set(movers);
    return (body) => {
      if (held.has(body)) return;
      held.add(body);
      if (this.isFixed(body)) shadow.add(body);
      else onMovable(body);
    };
  }

  /** Adds `seeds` to a set, and every movable body that touches or is joined to one of them. */
  gather(pile: Set<B>, seeds: readonly B[]): Set<B> {
    const queue = seeds.filter((seed) => !pile.has(seed) && pile.add(seed));
    const visit = (body: B) => {
      if (pile.has(body) || this.isFixed(body)) return;
      pile.add(body);
      queue.push(body);
    };
    for (const body of queue) {
      this.scene.near(this.scene.bounds(body), visit);
      this.scene.links(body, visit);
    }
    return pile;
  }
}
