import { engineClass, type Reason } from "truearc/adapter";
import { ContactProbe } from "./contact-probe.js";
import type { StepArguments, World } from "./internals.js";
import { Overrides } from "./overrides.js";
import { ProbeWorld } from "./probe-world.js";

/** The iteration counts that the game has named, if it has. */
export type Iterations = Partial<Omit<StepArguments, "dt">>;

const UNKNOWN_ITERATIONS: Reason = {
  cause: "timestep",
  message:
    "The world has not stepped yet, so the solver's iteration counts are a guess. Pass velocityIterations and positionIterations to createPredictor (8 and 3 if world.step is given none), or predict after the first step.",
};

const OTHER_ITERATIONS: Reason = {
  cause: "timestep",
  message:
    "The world's last step took other iteration counts than createPredictor was given. Give it the same as world.step, or none.",
};

/** The game's own copy of planck, as far as it can be known from a live world. */
export class Planck {
  /** The engine's class, even if the live world is of a game's subclass. */
  readonly World: new () => World;
  readonly probe: ProbeWorld;
  readonly overrides: Overrides;
  readonly pair: ContactProbe;

  constructor(
    readonly live: World,
    private readonly given: Iterations,
  ) {
    this.World = engineClass(live, "updateContacts");
    this.probe = new ProbeWorld(new this.World());
    this.overrides = new Overrides(live, this.probe.body);
    this.pair = new ContactProbe(live, new this.World(), this.overrides);
  }

  nextStep(dt: number): StepArguments {
    const { live } = this;
    return {
      dt,
      velocityIterations: this.count("velocityIterations") ?? live.m_velocityIterations,
      positionIterations: this.count("positionIterations") ?? live.m_positionIterations,
    };
  }

  /** Why the game may solve contacts and joints with other iteration counts than `nextStep` gives. */
  iterationsDoubt(): Reason | undefined {
    for (const name of ["velocityIterations", "positionIterations"] as const) {
      const [count, last] = [this.count(name), this.live.s_step[name]];
      if (!count) return UNKNOWN_ITERATIONS;
      if (last && last !== count) return OTHER_ITERATIONS;
    }
    return undefined;
  }

  private count(name: keyof Iterations): number | undefined {
    return this.given[name] ?? (this.live.s_step[name] || this.live[name]);
  }
}
