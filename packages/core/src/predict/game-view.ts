import type { Activity, WorldView } from "../adapter/world-view.js";
import type { Binding } from "../binding/binding.js";
import { type Outlooks, steers } from "../habits/outlooks.js";
import { grown } from "../math/box.js";
import type { CheckedRule } from "../rules/checked-rule.js";
import type { Conditions } from "./conditions.js";
import { wholeView } from "./whole-view.js";

let views = 0;

/** One call's look at the live world: the adapter's world view, and what rules, habits and follows add to it. */
export class GameView<B> {
  /** Tells it from other views, for what must not keep it alive. */
  readonly id = ++views;
  readonly view: WorldView<B>;
  /** The live world's step count, from which all steps of shadows are counted on. */
  readonly now: number;
  readonly rules: readonly CheckedRule<B>[];
  readonly habits: Outlooks<B>;
  /** The body on which a rule or a habit stands for `forceEachStep`, and so for any force that the engine keeps. */
  readonly forced?: B;
  /** The same call's view at the predictor's own timestep. */
  readonly root: GameView<B>;
  /** Rules that may call `beforeStep` on a body that never moves. */
  private readonly naming: readonly CheckedRule<B>[];
  private activeBodies?: B[];

  constructor(
    readonly binding: Binding<B>,
    { rules, habits, forced, timestep = binding.timestep() }: Conditions<B>,
    subject: B,
    root?: GameView<B>,
  ) {
    this.rules = rules;
    this.habits = habits;
    this.forced = forced ? subject : undefined;
    this.root = root ?? this;
    this.view =
      binding.adapter.islands?.view(timestep, subject) ?? wholeView(binding.copy, timestep);
    this.now = binding.world.steps;
    this.naming = rules.filter((rule) => rule.beforeStep && !rule.byDefault);
  }

  activity(body: B): Activity {
    const activity = this.view.activity(body);
    if (activity === "active") return activity;
    const { drivers } = this.binding.world;
    const acts =
      (drivers.size && drivers.has(body)) ||
      (this.naming.length + this.habits.size && this.isCalledAtRest(body, activity));
    return acts && this.binding.membership(body) === "in" ? "active" : activity;
  }

  /** Whether a rule, a habit or a follow may make a body active that the world view takes to be still. */
  get movesStillBodies(): boolean {
    const { binding, naming, habits, view } = this;
    if (binding.world.drivers.size || naming.length) return true;
    return [...habits.keys()].some((body) => view.activity(body) !== "active");
  }

  /** A dynamic body that sleeps stays so, as a rule's `beforeStep` is not called for it, and steering has not woken it. */
  private isCalledAtRest(body: B, activity: Activity): boolean {
    if (activity === "asleep" && this.binding.adapter.live?.controls.isDynamic(body)) return false;
    return steers(this.habits.get(body)) || this.naming.some((rule) => rule.covers(body, false));
  }

  /** Whether a body can join a shadow at any step, because it never changes. */
  isFixed(body: B): boolean {
    return this.activity(body) === "fixed";
  }

  readonly sleeps = (body: B): boolean => this.activity(body) === "asleep";

  /** Whether a body is in the world, and not fixed. */
  canMove(body: B): boolean {
    return this.binding.membership(body) === "in" && !this.isFixed(body);
  }

  /** What takes a speed to the distance that it makes in a step. */
  get perStep(): number {
    const { binding, view } = this;
    return binding.seconds(view.timestep) * (binding.adapter.live?.speedUnit ?? 1);
  }

  /** The bodies that do something even if they are left alone. */
  get active(): readonly B[] {
    this.activeBodies ??= this.view.bodies.filter((body) => this.activity(body) === "active");
    return this.activeBodies;
  }

  /**
   * Adds `seeds` to a set, with every movable body that touches or is joined to one of them.
   * `islandOf` gives the bodies that a recording shows one to depend on, if it is recorded.
   */
  connect(
    into: Set<B>,
    seeds: Iterable<B>,
    islandOf?: (body: B) => Iterable<B> | undefined,
  ): Set<B> {
    const { view } = this;
    const queue: B[] = [];
    const expanded = new Set<Iterable<B>>();
    const add = (body: B) => {
      if (!into.has(body)) queue.push(body);
      into.add(body);
    };
    const visit = (body: B) => {
      if (!into.has(body) && !this.isFixed(body)) add(body);
    };
    for (const seed of seeds) add(seed);
    for (const body of queue) {
      const island = islandOf?.(body);
      if (island && !expanded.has(island)) {
        expanded.add(island);
        for (const each of island) add(each);
      }
      if (!island && view.coupling === "contact" && this.binding.membership(body) !== "out")
        view.near(view.bounds(body), visit);
      view.links(body, visit);
    }
    return into;
  }

  /**
   * Bodies that a shadow lacked, and the movable ones around them. Each restart takes in twice as wide a
   * neighbourhood, so that scattered bodies cost few of them.
   */
  widen(missing: Iterable<B>, restarts: number, wanted: (body: B) => boolean): Set<B> {
    const bodies = new Set(missing);
    if (!restarts || this.view.coupling !== "contact") return bodies;
    for (const body of [...bodies]) {
      if (this.isFixed(body)) continue;
      const box = this.view.bounds(body);
      const margin = (2 ** restarts - 1) * (box[2] - box[0] + box[3] - box[1]);
      this.view.near(grown(box, margin), (other) => {
        if (!bodies.has(other) && !this.isFixed(other) && wanted(other)) bodies.add(other);
      });
    }
    return bodies;
  }
}
