import type { Context } from "../context.js";
import { toPush, type Wind } from "../flight/stepper.js";
import type { State } from "../flight/track.js";
import { grown } from "../kit/box.js";
import type { Launched } from "../launch.js";
import { type Hit, Recording } from "../path.js";
import { Census } from "./census.js";
import type { ContactRule } from "./contacts.js";
import { corridorOf } from "./corridor.js";
import { reachOf } from "./outline.js";
import { simulate } from "./simulate.js";

/** What a prediction assumes, apart from the launch. */
export interface Conditions<B> {
  wind?: Wind;
  collide: boolean;
  prune: boolean;
  also: readonly B[];
  ignores?: (body: B) => boolean;
  release?: (state: State) => boolean;
  rule?: ContactRule<B>;
  /** Count as hits even the contacts for which the engine fires no event. */
  everyContact?: boolean;
}

/** Says whether a path ends at this hit. It sees each run's hits from the first. */
export type Stop<B> = (hit: Hit<B>, hits: readonly Hit<B>[]) => boolean;

/**
 * Predicts one body in the world as it is now, for any number of launches. This is the pruning
 * policy:
 *
 * - Where nothing else moves and nothing is near, the stepper works alone.
 * - For the rest, a shadow starts with the body and whatever is restless.
 * - A fixed body joins when the engine's broadphase reaches it, as it has no history to catch up on.
 * - When a sleeping or settled pile is reached, the run starts again with the pile in it.
 */
export class Forecast<B> {
  /** Steps taken in the world so far, times the bodies that moved in them. Searches are limited by it. */
  work = 0;
  private known?: Census<B>;
  private reach?: number;

  constructor(
    readonly context: Context<B>,
    readonly body: B,
    readonly conditions: Conditions<B>,
  ) {}

  census(steps: number): Census<B> {
    if (!this.known || this.known.horizon < steps) {
      const { also, prune } = this.conditions;
      this.known = new Census(this.context, [this.body, ...also], steps, prune);
    }
    return this.known;
  }

  /** How far the body's shapes reach from its centre of mass. */
  get radius(): number {
    const { adapter } = this.context;
    this.reach ??= reachOf(adapter.outlines(this.body, true), adapter.read(this.body));
    return this.reach;
  }

  /** Fills `path` with the body's next `steps` steps after a launch. */
  run(path: Recording<B>, launch: Launched | undefined, steps: number, stop?: Stop<B>): void {
    const { adapter, clock } = this.context;
    const { also, collide, ignores, prune, wind } = this.conditions;
    const stepper = adapter.stepper(this.body, launch);
    path.begin(this.body, stepper, steps);
    path.wind = wind;
    path.collides = collide;
    if (also.length || path.others.length) {
      path.others = also.map((body, i) => {
        const other = path.others[i] ?? new Recording<B>();
        other.begin(body, adapter.stepper(body, body === this.body ? launch : undefined), steps);
        return other;
      });
    }
    // In mid-step the state is half made, and a varying timestep cannot be foreseen.
    const trusted = adapter.midStep() || !clock.keeps(stepper.scheme.timestep) ? 0 : steps;
    const free = !stepper.tied && !also.length && (launch || !clock.drivers.has(this.body));
    if (free && !collide) {
      const exact = stepper.run(path.track, 0, steps, toPush(wind, stepper, path.track));
      path.end(steps, Math.min(trusted, exact));
      return;
    }

    const census = this.census(steps);
    const { scene } = census;
    const whole = !prune || scene.coupled;
    const blocks = (body: B) => body !== this.body && !ignores?.(body);
    const corridor =
      !whole && free && census.restless.size === 1
        ? corridorOf(scene, this.radius, blocks, wind)
        : undefined;
    const clear = corridor ? corridor(path.track, () => stepper, 0, steps) : 0;
    const movers = new Set(whole ? [...scene.bodies, ...census.restless] : census.restless);
    const run = { forecast: this, census, movers, path, launch, steps, stop, corridor, clear };
    let last: number | B[] = steps;
    for (let restarts = 0; clear < steps; restarts++) {
      last = this.context.withShadow((shadow) => simulate(shadow, run));
      if (typeof last === "number") break;
      // Each restart takes in a wider neighbourhood, so that scattered bodies cost few of them.
      for (const met of last) {
        const box = scene.bounds(met);
        const seeds = [met];
        const margin = (2 ** restarts - 1) * (box[2] - box[0] + box[3] - box[1]);
        scene.near(grown(box, margin), (body) => census.isFixed(body) || seeds.push(body));
        census.gather(movers, seeds);
      }
      run.corridor = undefined;
      run.clear = 0;
    }
    this.work += last as number;
    for (const each of [path, ...path.others]) each.end(last as number, trusted);
  }
}
