import type { Binding } from "../binding/binding.js";
import { forceAlong, type Stepper } from "../flight/stepper.js";
import type { Kinematics } from "../flight/track.js";
import type { Launched } from "../input/launch.js";
import { type Outline, reachOf } from "../math/outline.js";
import type { Conditions, Stop } from "./conditions.js";
import { addDoubt, BY_SCHEME, MID_STEP, type Raised, VARYING_TIMESTEP } from "./doubts.js";
import { GameView } from "./game-view.js";
import { limitPaths } from "./limits.js";
import { PathBuffer } from "./path.js";
import { PathWriter } from "./path-writer.js";
import { RecentMovers } from "./recent-movers.js";
import type { Recordings } from "./recordings/recordings.js";
import { runWithRestarts } from "./restarts.js";
import type { Ending } from "./run.js";

const recordingsOf = new WeakMap<object, unknown>();

/** Lets a predictor's forecasts use recordings. Without them, all that moves is simulated. */
export function giveRecordings<B>(binding: Binding<B>, recordings: Recordings<B>): void {
  recordingsOf.set(binding, recordings);
}

/**
 * Predicts one body in the world as it is now, for any number of launches. It decides what to simulate:
 *
 * - Where nothing is near the body, the stepper works alone.
 * - For the rest, a shadow starts with the body and whatever it touches.
 * - A fixed body joins when the engine's broadphase reaches it, as it has no history to catch up on.
 * - When a sleeper is reached, or a body's recording is met, the run starts again with its island in it.
 */
export class Forecast<B> {
  /** Steps simulated so far, times the bodies that moved in them. Bodies that no path met do not count. */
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
  alongside(body: B, changes: Partial<Omit<Conditions<B>, "rules">>): Forecast<B> {
    return new Forecast(
      this.binding,
      body,
      { ...this.conditions, ...changes },
      this.parent ?? this,
    );
  }

  /** A cheap forecast for guessing with: flight through everything, under the rules that steer this body. */
  inOpenAir(): Forecast<B> {
    const { conditions, body } = this;
    if (!conditions.collide && !conditions.rules.length) return this;
    const rules = conditions.rules.filter((rule) => rule.beforeStep && rule.covers(body, true));
    return new Forecast(
      this.binding,
      body,
      { ...conditions, collide: false, rules },
      this.parent ?? this,
      true,
    );
  }

  /** Whether a rule acts on the body before each step, so that no closed form or stepper can fly it. */
  get ruledEachStep(): boolean {
    const { rules } = this.conditions;
    return (
      rules.length > 0 && rules.some((rule) => rule.beforeStep && rule.covers(this.body, true))
    );
  }

  get game(): GameView<B> {
    const { binding, conditions, parent } = this;
    this.own ??=
      parent && conditions.timestep === parent.conditions.timestep
        ? parent.game
        : new GameView(binding, conditions.rules, conditions.timestep ?? binding.timestep());
    return this.own;
  }

  /** The body as the launch leaves it. */
  describe(launch: Launched | undefined): Stepper {
    return this.binding.stepper(this.body, launch, this.conditions.timestep);
  }

  /** Any body's state at the moment of the launch. */
  read(body: B): Kinematics {
    return this.binding.copy.read(body);
  }

  /** Any body's solid shapes at that moment, or with `sensors` all of them. */
  outlines(body: B, sensors?: boolean): Outline[] {
    return this.binding.copy.outlines(body, sensors);
  }

  /** How far the body's shapes reach from its centre of mass. */
  get radius(): number {
    const { copy } = this.binding;
    this.knownRadius ??= reachOf(copy.outlines(this.body, true), copy.read(this.body));
    return this.knownRadius;
  }

  /** Fills `path` with the body's next `steps` steps after a launch. */
  run(path: PathBuffer<B>, launch: Launched | undefined, steps: number, stop?: Stop<B>): void {
    const { running } = this.binding.world;
    running.paths++;
    try {
      this.fill(path, launch, steps, stop);
    } finally {
      running.paths--;
    }
  }

  private fill(
    path: PathBuffer<B>,
    launch: Launched | undefined,
    steps: number,
    stop?: Stop<B>,
  ): void {
    const { binding, body, conditions } = this;
    const { also, collide, externalForce, rules, until } = conditions;
    const timestep = conditions.timestep ?? binding.timestep();
    const stepper = binding.stepper(body, launch, timestep);
    if (also.length) limitPaths(1 + also.length, steps);
    path.begin(body, stepper, steps);
    path.externalForce = externalForce;
    path.collides = collide;
    path.leeway = rules.length ? this.radius : Infinity;
    if (also.length || path.others.length) {
      path.others = also.map((each, i) => {
        const other = path.others[i] ?? new PathBuffer<B>();
        other.begin(
          each,
          binding.stepper(each, each === body ? launch : undefined, timestep),
          steps,
        );
        other.leeway = path.leeway;
        return other;
      });
    }
    const doubts = this.doubtsFromStart(stepper, timestep);
    const free =
      !stepper.constrained && !also.length && (!!launch || !binding.world.drivers.has(body));

    if (free && !collide && !rules.length) {
      const exact = stepper.run(
        path.track,
        0,
        steps,
        forceAlong(externalForce, stepper, path.track),
      );
      let last = until ? 0 : steps;
      let reached = false;
      while (last < steps && !reached && !conditions.deadline.passed())
        reached = !!until?.(path, ++last);
      const otherwise = last < steps ? "budget" : "steps";
      if (exact < steps)
        addDoubt(doubts, {
          step: exact + 1,
          reason: stepper.whyInexact ?? stepper.doubt ?? BY_SCHEME,
        });
      path.end(last, doubts, reached ? "until" : otherwise);
      return;
    }
    const writer = new PathWriter(path, steps, stop, until);
    const ending = this.simulate(writer, launch, free && !this.ruledEachStep);
    this.work += ending.work + ending.steps;
    for (const doubt of ending.doubts) addDoubt(doubts, doubt);
    writer.end(ending.steps, doubts, ending.endedBy);
  }

  /** The doubts that hold whatever the path meets. */
  private doubtsFromStart({ doubt }: Stepper, timestep: number): Raised<B>[] {
    const { binding } = this;
    const doubts: Raised<B>[] = [];
    if (binding.midStep()) doubts.push({ step: 1, reason: MID_STEP });
    if (!binding.world.timesteps.keeps(timestep))
      doubts.push({ step: 1, reason: VARYING_TIMESTEP });
    if (doubt) doubts.push({ step: 1, reason: doubt });
    const ahead = binding.adapter.live?.doubtAhead?.();
    if (ahead) addDoubt(doubts, ahead);
    return doubts;
  }

  /** Chooses how the bodies that the path does not start with are to be known. */
  private simulate(
    writer: PathWriter<B>,
    launch: Launched | undefined,
    free: boolean,
  ): Ending<B> & { work: number } {
    const { binding, body, conditions, game } = this;
    const { view } = game;
    const subjects = [body, ...conditions.also];
    this.recent ??= new RecentMovers();
    const { recent } = this;
    const settle = (movers: Set<B>, recordings?: Recordings<B>) =>
      runWithRestarts({
        game,
        conditions,
        writer,
        launch,
        movers,
        recordings,
        radius: free ? () => this.radius : undefined,
        leftAlone: !!recordings && this.leavesAlone(launch),
        recent,
      });
    if (!conditions.prune || view.coupling === "all")
      return settle(new Set([...view.bodies, ...subjects]));

    const start = game.connect(new Set(), subjects);
    const passesAll = !conditions.collide && start.size === 1 && !conditions.rules.length;
    if (this.guessing || passesAll) return settle(start);
    if (view.coupling === "links") {
      // A rule that runs for any other body may reach out to these.
      const contained = conditions.rules.every(
        ({ listed }) => listed && [...listed].every((each) => start.has(each)),
      );
      return settle(contained ? start : game.connect(start, game.active));
    }
    const recordings = recordingsOf.get(binding) as Recordings<B> | undefined;
    const midStep = binding.midStep();
    if (!recordings || !view.fingerprints || recordings.busy || midStep) {
      // No path from mid-step is exact, so there it does no harm to trust that a pile is still at rest.
      const moving = game.active.filter((each) => !midStep || !recordings?.wasResting(each));
      return settle(game.connect(start, moving));
    }
    return recordings.use((this.parent ?? this).game, conditions.deadline, () =>
      settle(game.connect(new Set(), subjects, recordings.islandOf), recordings),
    );
  }

  /** Whether the path is just what its bodies will do anyway. */
  private leavesAlone(launch: Launched | undefined): boolean {
    const { collide, ignores, externalForce, release, contactRule, also } = this.conditions;
    if (launch || !collide || ignores || externalForce || release || contactRule) return false;
    const { game } = this;
    return (
      game === (this.parent ?? this).game &&
      [this.body, ...also].every((each) => !game.isFixed(each))
    );
  }
}
