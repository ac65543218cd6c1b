import { engineClass } from "truearc/adapter";
import type { StepArguments, World } from "./internals/index.js";
import { Overrides } from "./overrides.js";
import { ProbeWorld } from "./probe-world.js";
import { SettingsProbe } from "./settings-probe.js";

/** The iteration counts that the game has named, if it has. */
export type Iterations = Partial<Omit<StepArguments, "dt">>;

/** The game's own copy of planck, as far as it can be known from a live world. */
export class Engine {
  /** The engine's class, even if the live world is of a game's subclass. */
  readonly World: new () => World;
  readonly probe: ProbeWorld;
  readonly overrides: Overrides;
  readonly settings: SettingsProbe;

  constructor(
    readonly live: World,
    private readonly given: Iterations,
  ) {
    this.World = engineClass(live, "updateContacts");
    this.probe = new ProbeWorld(new this.World());
    this.overrides = new Overrides(live, this.probe.body);
    this.settings = new SettingsProbe(live, new this.World(), this.probe, this.overrides);
  }

  nextStep(dt: number): StepArguments {
    const { live, given } = this;
    const { velocityIterations, positionIterations } = live.s_step;
    return {
      dt,
      velocityIterations:
        given.velocityIterations ?? (velocityIterations || live.m_velocityIterations),
      positionIterations:
        given.positionIterations ?? (positionIterations || live.m_positionIterations),
    };
  }

  /** False if the world's last step took other iteration counts than these. */
  keeps(step: StepArguments): boolean {
    const last = this.live.s_step;
    return (
      !last.dt ||
      (last.velocityIterations === step.velocityIterations &&
        last.positionIterations === step.positionIterations)
    );
  }
}
