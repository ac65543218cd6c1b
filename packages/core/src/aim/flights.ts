import type { Launched } from "../input/launch.js";
import { MAX_STEPS } from "../input/span.js";
import type { Stop } from "../predict/conditions.js";
import type { Forecast } from "../predict/forecast.js";
import type { Hit, PathBuffer } from "../predict/path.js";
import { type Effort, GaveUp } from "./effort.js";
import type { Miss, Shot } from "./shot.js";
import { checkTimestep } from "./timestep.js";

/** A step of a flight that opens no shadow counts as this share of a body step, with the solving around it. */
const SOLVING_WORK = 1 / 32;

/** Flies one launch. `other` is a body whose path is wanted too. */
export type Fly<B> = (steps: number, stop?: Stop<B>, other?: B) => PathBuffer<B>;

/** The flights of one call. Each overwrites the last one's path, and none is ever given back cut short. */
export class Flights<B> {
  /** Flight through everything, under all that acts on the body there. */
  private readonly open: Forecast<B>;

  constructor(
    /** Predicts in the live world, or through everything if `collide` is false. */
    private readonly world: Forecast<B>,
    private readonly path: PathBuffer<B>,
    private readonly effort: Effort<B>,
  ) {
    const { body, conditions } = world;
    // Another body's rule may act on this one from afar, as a planet's does.
    const fromAfar = conditions.rules.some((rule) => rule.beforeStep && !rule.covers(body, true));
    this.open = fromAfar ? world.alongside(body, { collide: false }) : world.inOpenAir();
  }

  inOpenAir(launch: Launched, steps: number): PathBuffer<B> {
    return this.run(this.open, launch, steps);
  }

  /** The same, where the stepper alone flies it a few times, which is too little to count or to refuse. */
  byStepper(launch: Launched, steps: number): PathBuffer<B> {
    this.open.run(this.path, launch, Math.ceil(steps));
    return this.path;
  }

  inWorld(launch: Launched, world = this.world): Fly<B> {
    return (steps, stop, other) =>
      this.run(other ? world.alongside(world.body, { also: [other] }) : world, launch, steps, stop);
  }

  /** The solid contacts of a flight, step by step. Unlike hits, they may have begun before the launch. */
  contacts(launch: Launched, steps: number): Hit<B>[] {
    const { world } = this;
    const found: Hit<B>[] = [];
    // An adapter with no hand in the engine's steps tells only of contacts that begin.
    if (!world.binding.adapter.live)
      return this.inWorld(launch)(steps).hits.filter((hit) => hit.solid);
    const watching = world.alongside(world.body, {
      contactRule(contact) {
        const answer = world.conditions.contactRule?.(contact);
        const { first: _first, passing: _passing, ...touch } = contact;
        if (answer !== "pass")
          found.push({ ...touch, sensor: false, solid: true, impulse: 0, approachSpeed: 0 });
        return answer;
      },
    });
    const passed = this.run(watching, launch, steps).hits.filter(
      (hit) => !hit.solid && !hit.sensor,
    );
    return found.filter(({ body }) => !passed.some((hit) => hit.body === body));
  }

  /** The shot, or the Miss if it does not get there under the game's real timesteps. */
  underRealTimesteps(
    shot: Shot<B>,
    launch: () => Launched,
    arrives: (fly: Fly<B>, stretch: number) => boolean,
  ): Shot<B> | Miss<B> {
    const check = (other: Forecast<B>, stretch: number) =>
      arrives(this.inWorld(launch(), other), stretch);
    return checkTimestep(this.world, shot, check) ?? shot;
  }

  private run(forecast: Forecast<B>, launch: Launched, steps: number, stop?: Stop<B>) {
    const { path, effort } = this;
    const before = forecast.work;
    effort.begin();
    forecast.run(path, launch, Math.min(Math.ceil(steps), MAX_STEPS), stop);
    effort.spend(forecast.work - before || SOLVING_WORK * steps);
    effort.flightDoubt ??= path.bar?.reason.message;
    if (path.endedBy === "budget") throw new GaveUp();
    return path;
  }
}
