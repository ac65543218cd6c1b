import type { Context } from "../context.js";
import type { Shadow } from "../engine.js";
import { type Stepper, toPush, type Wind } from "../flight/stepper.js";
import type { State } from "../flight/track.js";
import { grown } from "../kit/box.js";
import type { Launched } from "../launch.js";
import { type Hit, Recording } from "../path.js";
import { norm } from "../vector.js";
import { Census } from "./census.js";
import { ContactLog, type ContactRule } from "./contacts.js";
import { isClear } from "./corridor.js";
import { reachOf } from "./outline.js";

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

/** The step at which a shadow first tries to hand back to the stepper. It doubles with each try. */
const FIRST_HANDBACK = 16;

/**
 * Predicts one body in the world as it is now, for any number of launches. This is the pruning
 * policy:
 *
 * - If nothing else moves and nothing is near the rest of the flight, the stepper does it alone.
 * - Otherwise a shadow starts with the body and whatever is restless.
 * - A fixed body joins when the engine's broadphase reaches it, as it has no history to catch up on.
 * - When a sleeping or settled pile is reached, the run starts again with the pile in it.
 */
export class Forecast<B> {
  private known?: Census<B>;
  private reach?: number;

  constructor(
    readonly context: Context<B>,
    readonly body: B,
    readonly conditions: Conditions<B>,
  ) {}

  census(steps: number): Census<B> {
    if (!this.known || this.known.horizon < steps) {
      this.known = new Census(this.context, [this.body, ...this.conditions.also], steps);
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
    const { also, collide, prune, wind } = this.conditions;
    const stepper = adapter.stepper(this.body, launch);
    path.begin(this.body, stepper, steps);
    path.wind = wind;
    path.launchedByForce = !!launch?.force;
    if (also.length || path.others.length) {
      path.others = also.map((body, i) => {
        const other = path.others[i] ?? new Recording<B>();
        other.begin(body, adapter.stepper(body, body === this.body ? launch : undefined), steps);
        return other;
      });
    }
    // In mid-step the state is half made, and a varying timestep cannot be foreseen.
    const trusted = adapter.midStep() || clock.varies ? 0 : steps;
    const free = !stepper.tied && !also.length && (launch || !clock.drivers.has(this.body));
    if (free && !collide) {
      path.end(
        steps,
        Math.min(trusted, stepper.run(path.track, 0, steps, toPush(wind, stepper, path.track))),
      );
      return;
    }

    const census = this.census(steps);
    const { scene } = census;
    const whole = !prune || scene.coupled;
    const alone = !whole && !!free && census.restless.size === 1;
    let last: number | B[] = alone && this.fliesFree(path, stepper, 0, steps) ? steps : [];
    const movers = new Set(whole ? [...scene.bodies, ...census.restless] : census.restless);
    for (let restarts = -1; typeof last !== "number"; restarts++) {
      // Each restart takes in a wider neighbourhood, so that scattered bodies cost few of them.
      for (const met of last) {
        const box = scene.bounds(met);
        const seeds = [met];
        const margin = (2 ** restarts - 1) * (box[2] - box[0] + box[3] - box[1]);
        scene.near(grown(box, margin), (body) => census.isFixed(body) || seeds.push(body));
        census.gather(movers, seeds);
      }
      const solo = !whole && !stepper.tied && !!free && movers.size === 1;
      last = this.context.withShadow((shadow) =>
        this.simulate(shadow, census, movers, path, launch, steps, solo, stop),
      );
    }
    for (const each of [path, ...path.others]) each.end(last, trusted);
  }

  /** Steps the rest of the flight with no solver, and says whether that was all it needed. */
  private fliesFree(path: Recording<B>, stepper: Stepper, from: number, to: number): boolean {
    const { track } = path;
    const { scene } = this.census(to);
    const { ignores, wind } = this.conditions;
    const { centre } = stepper;
    const reach = this.radius + scene.slack + (centre ? norm(centre.x, centre.y) : 0);
    const blocks = (body: B) => body !== this.body && !ignores?.(body);
    const clear = (last: number) => isClear(scene, track.xy, from, last, reach, blocks);
    return (
      clear(from) && stepper.run(track, from, to, toPush(wind, stepper, track)) === to && clear(to)
    );
  }

  /** Runs a shadow. Returns the last step, or the movable bodies that it met and did not hold. */
  private simulate(
    shadow: Shadow<B>,
    census: Census<B>,
    movers: Set<B>,
    path: Recording<B>,
    launch: Launched | undefined,
    steps: number,
    solo: boolean,
    stop?: Stop<B>,
  ): number | B[] {
    const { body, context } = this;
    const { collide, rule, everyContact } = this.conditions;
    const ignores = collide ? this.conditions.ignores : () => true;
    const paths = [path, ...path.others];
    const log = new ContactLog(paths, rule);
    const held = new Set(movers);
    const met: B[] = [];
    const drivers = new Map(
      [...context.clock.drivers]
        .filter(([driven]) => !launch || driven !== body)
        .map(([driven, driver]) => [driven, driver.fork()]),
    );
    shadow.open(census.scene, [...movers], {
      subject: body,
      ignores,
      meet(other) {
        if (held.has(other)) return;
        held.add(other);
        if (census.isFixed(other)) shadow.add(other);
        else met.push(other);
      },
      beforeStep(seconds) {
        for (const [driven, driver] of drivers)
          driver.steer(shadow, shadow.copyOf(driven), seconds);
      },
      began: (a, b, sensor, spot) => log.began(a, b, sensor, spot),
      beganSilently: everyContact ? (a, b, spot) => log.began(a, b, false, spot) : undefined,
      passes: rule && ((a, b, spot) => log.passes(a, b, spot)),
    });
    const copies = paths.map((each) => shadow.copyOf(each.body));
    const [copy] = copies;
    const push = toPush(path.wind, path.stepper, path.track);
    let { release } = this.conditions;
    if (release) shadow.release(copy, true);
    if (launch) shadow.launch(copy, launch);

    let handback = FIRST_HANDBACK;
    for (let step = 1; step <= steps; step++) {
      if (release?.(path.state(step - 1))) {
        shadow.release(copy, false);
        release = undefined;
      }
      if (push) shadow.push(copy, push(step - 1));
      log.step = step;
      shadow.step();
      if (met.length) return met;
      for (const [driven, driver] of drivers) {
        if (driver.finish(shadow, shadow.copyOf(driven))) drivers.delete(driven);
      }
      for (let i = 0; i < paths.length; i++) paths[i].track.put(step, shadow.read(copies[i]));
      log.endStep();

      if (log.fresh.length) {
        const ending = stop && log.fresh.find((hit) => stop(hit, path.hits));
        if (ending) {
          path.hits.length = path.hits.indexOf(ending) + 1;
          return step;
        }
        log.fresh = [];
      }
      for (const doomed of log.doomed) {
        shadow.remove(shadow.copyOf(doomed));
        drivers.delete(doomed);
        log.doomed.delete(doomed);
      }
      if (solo && step === handback && step < steps) {
        if (this.fliesFree(path, context.adapter.stepper(copy), step, steps)) break;
        handback *= 2;
      }
    }
    return steps;
  }
}
