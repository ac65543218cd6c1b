import type { Binding } from "../binding/binding.js";
import { forceAlong } from "../flight/stepper.js";
import { meetings, steers } from "../habits/outlooks.js";
import { type Launched, waitingLaunches } from "../input/launch.js";
import { reachOf } from "../math/outline.js";
import type { Conditions, Stop } from "./conditions.js";
import { addDoubt, BY_SCHEME, doubtsFromStart, type Raised } from "./doubts.js";
import { GameView } from "./game-view.js";
import type { PathBuffer } from "./path.js";
import { type Method, Prediction } from "./prediction.js";
import { RecentMovers } from "./recent-movers.js";
import type { Advice } from "./recordings/recorded-prediction.js";
import type { Request } from "./request.js";
import { seedsFor } from "./seeds.js";

const NONE: never[] = [];

type Planner<B> = (request: Request<B>, method: Method<B>, advice?: Advice<B>) => Prediction<B>;

const planners = new WeakMap<object, unknown>();

/** Has a predictor's forecasts make another kind of prediction than one that simulates all that moves. */
export function planWith<B>(binding: Binding<B>, planner: Planner<B>): void {
  planners.set(binding, planner);
}

/** Predicts one body in the world as it is now, for any number of launches. */
export class Forecast<B> {
  /** Steps simulated so far, times the bodies that moved in them and their contacts. Bodies that no path met do not count. */
  work = 0;
  /** `predict` puts the body's own here. Other calls start afresh, so that their work is the same every time. */
  recent?: RecentMovers<B>;
  private own?: GameView<B>;
  private knownRadius?: number;

  constructor(
    readonly binding: Binding<B>,
    readonly body: B,
    readonly conditions: Conditions<B>,
    /** A forecast of the same call, whose look at the world this one shares. */
    private readonly parent?: Forecast<B>,
    /** True if other bodies do not count, and nor do rules that act only through them. */
    private readonly guessing = false,
  ) {}

  /** A forecast for another body or under other conditions, within the same call. Its rules are the same. */
  alongside(body: B, changes: Partial<Omit<Conditions<B>, "rules" | "habits">>): Forecast<B> {
    return new Forecast(
      this.binding,
      body,
      { ...this.conditions, ...changes },
      this.parent ?? this,
    );
  }

  /** Whether the game is expected to act on the body by hand. */
  get steered(): boolean {
    return steers(this.conditions.habits.get(this.body));
  }

  /** Whether that or a rule acts on it before each step, so that no closed form or stepper can fly it. */
  get ruledEachStep(): boolean {
    const { rules } = this.conditions;
    return this.steered || rules.some((rule) => rule.beforeStep && rule.covers(this.body, true));
  }

  get game(): GameView<B> {
    const { binding, conditions, parent } = this;
    this.own ??=
      parent && conditions.timestep === parent.conditions.timestep
        ? parent.game
        : new GameView(binding, conditions, this.body, parent?.game);
    return this.own;
  }

  /** How far the body's shapes reach from its centre of mass. */
  get radius(): number {
    const { copy } = this.binding;
    this.knownRadius ??= reachOf(copy.outlines(this.body, true), copy.read(this.body));
    return this.knownRadius;
  }

  /** Fills `path` with the body's next `steps` steps after a launch, as far as the budget allows. */
  run(path: PathBuffer<B>, launch: Launched | undefined, steps: number, stop?: Stop<B>): void {
    this.start(path, launch, steps, stop)?.close();
  }

  /**
   * The same, but it gives the prediction, unless the stepper alone has filled the path. One that the budget
   * has cut short holds a shadow until it is closed, and a later call can go on with it.
   */
  start(
    path: PathBuffer<B>,
    launch: Launched | undefined,
    steps: number,
    stop?: Stop<B>,
    advice?: Advice<B>,
  ): Prediction<B> | undefined {
    const prediction = this.binding.predicting(() => this.plan(path, launch, steps, stop, advice));
    if (prediction) this.advance(prediction);
    return prediction;
  }

  /** Works on a prediction of this call until its path ends or time runs out. */
  advance(prediction: Prediction<B>): void {
    const { binding, conditions } = this;
    const { request, work } = prediction;
    try {
      const ending = binding.predicting(() => prediction.advance());
      const doubts = doubtsFromStart(
        binding,
        request.path.stepper,
        request.game.view.timestep,
        conditions.delay,
      );
      for (const { slip } of conditions.rules)
        if (slip) addDoubt(doubts, { step: 1, reason: slip });
      for (const doubt of ending.doubts) addDoubt(doubts, doubt);
      for (const doubt of this.swerves(request, ending.steps)) addDoubt(doubts, doubt);
      ending.writer.end({ ...ending, doubts }, () => this.radius);
      request.path.progress = ending.steps + prediction.work + (prediction.run?.solved ?? 0);
      this.work += prediction.work - work + ending.steps;
    } catch (error) {
      prediction.close();
      throw error;
    }
  }

  /** Where a body that the game steers this way and that could get in the path's way, whatever it was simulated to do. */
  private swerves({ game, path }: Request<B>, steps: number): Raised<B>[] {
    const { habits, collide, ignores, delay } = this.conditions;
    if (!collide || !habits.size) return NONE;
    const flight = { body: this.body, xy: path.track.xy, steps, radius: this.radius, delay };
    return meetings(habits, game.view, flight).filter(
      ({ body }: Raised<B>) => !ignores?.(body as B),
    );
  }

  /** Starts a path, and fills it if the stepper alone can. */
  private plan(
    path: PathBuffer<B>,
    launch: Launched | undefined,
    steps: number,
    stop?: Stop<B>,
    advice?: Advice<B>,
  ): Prediction<B> | undefined {
    const { binding, body, conditions, guessing } = this;
    const { also, collide, delay, rules } = conditions;
    const { world } = binding;
    const stepper = binding.stepper(body, launch, conditions.timestep);
    path.begin(body, stepper, steps);
    path.source = binding;
    path.externalForce = conditions.externalForce;
    path.collides = collide;
    path.leeway = rules.length || this.steered ? this.radius : Infinity;
    const isLed =
      !launch &&
      (world.drivers.has(body) ||
        [...waitingLaunches<B>(world)].some((each) => each.body === body));
    const free = !stepper.constrained && !also.length && !isLed && !this.steered;
    if (free && !collide && !rules.length && (guessing || !delay)) {
      this.flyThrough(path, steps);
      return undefined;
    }
    const { game } = this;
    const request: Request<B> = {
      game,
      conditions,
      origin: game.now + delay,
      path,
      launch,
      steps,
      stop,
    };
    this.recent ??= new RecentMovers();
    const method = {
      seeds: seedsFor(request, guessing),
      recent: this.recent,
      radius: free && !this.ruledEachStep ? () => this.radius : undefined,
    };
    const planner = planners.get(binding) as Planner<B> | undefined;
    return planner?.(request, method, advice) ?? new Prediction(request, method);
  }

  /** Fills a path with free flight through everything. */
  private flyThrough(path: PathBuffer<B>, steps: number): void {
    const { binding, conditions } = this;
    const { externalForce, until, deadline } = conditions;
    const { stepper, track } = path;
    const exact = stepper.run(track, 0, steps, forceAlong(externalForce, stepper, track));
    let last = until ? 0 : steps;
    let reached = false;
    while (last < steps && !reached && !deadline.passed()) reached = !!until?.(path, ++last);
    const doubts = doubtsFromStart(binding, stepper, conditions.timestep ?? binding.timestep(), 0);
    if (exact < steps)
      addDoubt(doubts, {
        step: exact + 1,
        reason: stepper.whyInexact ?? stepper.doubt ?? BY_SCHEME,
      });
    const otherwise = last < steps ? "budget" : "steps";
    path.others = path.hits = NONE;
    path.end(last, doubts, reached ? "until" : otherwise);
  }
}
