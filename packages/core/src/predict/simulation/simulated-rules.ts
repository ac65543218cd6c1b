import type { Controls } from "../../adapter/controls.js";
import { oneForEach } from "../../adapter/one-for-each.js";
import type { Reason } from "../../flight/doubt.js";
import { boxAround } from "../../math/box.js";
import { boxTree } from "../../math/box-tree.js";
import type { Vec } from "../../math/vector.js";
import type { CheckedRule } from "../../rules/checked-rule.js";
import type { Touch } from "../../rules/contact-log.js";
import type { DataStore } from "../../rules/data.js";
import type { RuledWorld, Use } from "../../rules/direct-access.js";
import type { Driver } from "../../rules/driver.js";
import type { RuleData } from "../../rules/rule.js";
import type { RuleRunner } from "../../rules/runner.js";
import { TapedAccess } from "../../rules/tape.js";
import type { GameView } from "../game-view.js";
import type { ContactInfluence, Influence, Simulation } from "./simulation.js";

/** Finds the live bodies whose centres are in a box. */
const centresOf = oneForEach(({ view, binding }: GameView<unknown>) =>
  boxTree(view.bodies, (body) => boxAround(binding.copy.read(body), 0)),
);

/** The rules and the follows that act in one simulation, and the world as they see it there. */
export class SimulatedRules<B> implements Influence<B>, RuledWorld<B> {
  data!: DataStore<B>;
  readonly runner?: RuleRunner<B>;
  readonly contacts?: ContactInfluence<B>;
  readonly drivers = new Map<B, Driver<B>>();
  /** The mover whose rule is running. */
  focused!: B;

  constructor(private readonly simulation: Simulation<B>) {
    const { game, movers, log } = simulation;
    const { binding, rules } = game;
    for (const [body, driver] of binding.world.drivers) {
      if (movers.has(body) && binding.membership(body) === "in")
        this.drivers.set(body, driver.fork());
    }
    if (!rules.length) return;
    this.data = binding.rulebook.forkData();
    const runner = binding.rulebook.runnerIn(this, rules, log);
    this.runner = runner;
    this.contacts = {
      changesAny: rules.some((rule) => rule.onContact),
      hears: (a, b) => runner.hears(a, b),
      solves: (a, b) => runner.solves(a, b),
      solving: (a, b, locate, first) => runner.solving(a, b, locate, first),
    };
  }

  /** Those for a simulation that is opening, if any act in it. */
  static for<B>(simulation: Simulation<B>): SimulatedRules<B> | undefined {
    const rules = new SimulatedRules(simulation);
    return rules.runner || rules.drivers.size ? rules : undefined;
  }

  /** Those of an open one. */
  static in<B>({ influences }: Simulation<B>): SimulatedRules<B> | undefined {
    return influences.find((each) => each instanceof SimulatedRules);
  }

  beforeStep(): void {
    const { simulation, drivers } = this;
    this.runner?.beforeStep(simulation.steps);
    if (!drivers.size) return;
    const { shadow, game } = simulation;
    const seconds = shadow.simulatedSeconds?.() ?? game.binding.seconds(game.view.timestep);
    for (const [body, driver] of drivers)
      driver.steer(this.controls, simulation.held(body), seconds);
  }

  afterStep(touches: readonly Touch<B>[]): void {
    const { simulation, drivers } = this;
    this.runner?.afterStep(simulation.steps, touches);
    if (!drivers.size) return;
    for (const [body, driver] of drivers)
      if (driver.finish(this.controls, simulation.held(body))) drivers.delete(body);
  }

  letGo(body: B): void {
    this.drivers.delete(body);
  }

  dataOf(body: B): RuleData | undefined {
    return this.data?.get(body);
  }

  /** Has the rules' calls written on a tape, each filed under what `owner` gives. There have to be rules. */
  tape(owner: () => unknown): TapedAccess<B> {
    const { caller, access } = this.runner as RuleRunner<B>;
    const taped = new TapedAccess(this, access, owner);
    caller.access = taped;
    return taped;
  }

  /** Goes on with a later call's rules, which have been seen to do the same so far, and their data. */
  takeOver(rules: readonly CheckedRule<B>[], data = this.data): void {
    this.data = data;
    if (this.runner) this.runner.rules = rules;
  }

  get controls(): Controls<B> {
    return this.simulation.controls;
  }

  get liveControls(): Controls<B> {
    return this.simulation.game.binding.live("A rule that names a body").controls;
  }

  copyOf(body: B): B | undefined {
    return this.simulation.copies.get(body);
  }

  use(body: B, use: Use): B | undefined {
    return this.simulation.use(body, use, this.focused);
  }

  focus(self: B, other?: B): void {
    this.focused = other && !this.simulation.movers.has(self) ? other : self;
  }

  candidates(point: Vec, radius: number): B[] {
    const { movers, owner, game } = this.simulation;
    const box = boxAround(point, radius);
    const bodies = [...movers];
    owner.probes(box, this.focused);
    centresOf(game as GameView<unknown>)(box, (body) => {
      if (!movers.has(body as B) && !owner.isElsewhere(body as B)) bodies.push(body as B);
    });
    return bodies;
  }

  doubt(reason: Reason, body?: B): void {
    this.simulation.owner.doubt(reason, body);
  }

  unfollow(body: B): void {
    this.simulation.displace(body);
  }
}
